import type { Diagnostic } from '../base/diagnostics.ts';
import { HeddleError } from '../base/diagnostics.ts';
import { givenOverrides } from '../compiler/overrides.ts';
import type { Reflection } from '../compiler/reflection.ts';
import { reflect } from '../compiler/reflection.ts';
import type { Shader } from '../compiler/shader.ts';
import { createPipeline, findComputeEntryPoint, readShader } from '../compiler/shader.ts';
import type { EntryPoint } from '../ir/module.ts';
import type { SettingOptions, Settings } from '../runtime/index.ts';
import { prepareRuntime, resolveSettings, SETTING_NAMES } from '../runtime/index.ts';
import { checkOptions, checkRecord, invalidArgument } from './arguments.ts';
import { Kernel } from './kernel.ts';

/** Values for overrides, by name or by decimal id. */
export type Constants = Readonly<Record<string, number | boolean>>;

export interface CompileOptions extends SettingOptions {
  readonly language?: 'wgsl' | undefined;
  /** What diagnostics call the source, such as its file's name. */
  readonly name?: string | undefined;
  readonly constants?: Constants | undefined;
}

const COMPILE_OPTIONS = ['language', 'name', 'constants', ...SETTING_NAMES];
const OTHER_LANGUAGES = ['spirv', 'glsl', 'opencl', 'graph'];

/** A shader that has been read and checked. */
export class Program {
  readonly warnings: readonly Diagnostic[];
  readonly #shader: Shader;
  readonly #settings: Settings;
  readonly #constants: Constants;
  readonly #kernels = new Map<EntryPoint, Kernel>();
  #reflection: Reflection | undefined;

  /** @internal */
  constructor(shader: Shader, settings: Settings, constants: Constants) {
    this.warnings = shader.warnings;
    this.#shader = shader;
    this.#settings = settings;
    this.#constants = constants;
  }

  get reflection(): Reflection {
    return (this.#reflection ??= reflect(this.#shader.module));
  }

  /** The name may be left out where there is one compute entry point. */
  kernel(name?: string): Kernel {
    if (name !== undefined && typeof name !== 'string')
      throw invalidArgument("the entry point's name", 'a string', name);
    const { module } = this.#shader;
    const entryPoint = findComputeEntryPoint(module, name);
    let kernel = this.#kernels.get(entryPoint);
    if (!kernel) {
      kernel = new Kernel(createPipeline(module, entryPoint, this.#constants), this.#settings);
      this.#kernels.set(entryPoint, kernel);
    }
    return kernel;
  }
}

/** Reads and checks a shader. Machine code is made when a kernel first runs. */
export function compile(source: string, options: CompileOptions = {}): Promise<Program> {
  return new Promise((resolve) => {
    resolve(compileNow(source, options));
  });
}

function compileNow(source: string, options: CompileOptions): Program {
  checkRecord(options, 'the options of compile');
  checkLanguage(source, options.language);
  const settings = resolveSettings(options);
  checkOptions(options, 'compile', COMPILE_OPTIONS);
  const { name, constants = {} }: CompileOptions = options;
  if (name !== undefined && typeof name !== 'string') throw invalidArgument("the option 'name'", 'a string', name);
  checkRecord(constants, "the option 'constants'");
  prepareRuntime(settings);
  const shader = readShader(source, { name });
  // A wrong constant is this call's fault, so it is reported now and not by `kernel()`.
  givenOverrides(shader.module, constants);
  return new Program(shader, settings, { ...constants });
}

export function checkLanguage(source: unknown, given: unknown): void {
  const language = given ?? (ArrayBuffer.isView(source) ? 'spirv' : 'wgsl');
  if (typeof language === 'string' && OTHER_LANGUAGES.includes(language))
    throw new HeddleError('unsupported', `the language '${language}' is not supported; give WGSL as a string`);
  if (language !== 'wgsl') throw invalidArgument("the option 'language'", "'wgsl'", language);
  if (typeof source !== 'string') throw invalidArgument('WGSL source', 'a string', source);
}
