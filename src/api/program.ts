import type { Diagnostic } from '../base/diagnostics.ts';
import { mapFunction } from '../compiler/map-function.ts';
import type { OverrideValues } from '../compiler/overrides.ts';
import type { Reflection } from '../compiler/reflection.ts';
import { reflect } from '../compiler/reflection.ts';
import type { Shader } from '../compiler/shader.ts';
import {
  checkPortable,
  createPipeline,
  findComputeEntryPoint,
  openClRefusal,
  resizeModule,
} from '../compiler/shader.ts';
import type { EntryPoint } from '../ir/module.ts';
import type { SettingOptions, Settings } from '../runtime/index.ts';
import { prepareRuntime, resolveSettings, SETTING_NAMES } from '../runtime/index.ts';
import { checkOptional, checkOptions, checkRecord } from './arguments.ts';
import { ShaderFunction } from './function.ts';
import { Kernel } from './kernel.ts';
import type { ShaderSource, SourceOptions } from './sources.ts';
import { readSource, SOURCE_OPTION_NAMES } from './sources.ts';

/** Values for overrides, by name or by decimal id. */
export type Constants = OverrideValues;

export interface CompileOptions extends SettingOptions, SourceOptions {
  readonly constants?: Constants | undefined;
}

const COMPILE_OPTIONS = [...SOURCE_OPTION_NAMES, 'constants', 'device', ...SETTING_NAMES];
const RUN_ON_GPU = "run on the 'gpu' back end";

/** A shader that has been read and checked. */
export class Program {
  readonly warnings: readonly Diagnostic[];
  readonly #shader: Shader;
  readonly #settings: Settings;
  readonly #constants: Constants;
  readonly #kernels = new Map<EntryPoint, Kernel>();
  readonly #functions = new Map<string | undefined, ShaderFunction>();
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
    checkOptional(name, "the entry point's name", 'string');
    const { module } = this.#shader;
    const entryPoint = findComputeEntryPoint(module, name);
    let kernel = this.#kernels.get(entryPoint);
    if (!kernel) {
      kernel = new Kernel(createPipeline(module, entryPoint, this.#constants), this.#settings);
      this.#kernels.set(entryPoint, kernel);
    }
    return kernel;
  }

  /** Any function, to call or to map. The name may be left out for a graph, and where there is only one. */
  function(name?: string): ShaderFunction {
    checkOptional(name, "the function's name", 'string');
    let found = this.#functions.get(name);
    if (!found) {
      found = new ShaderFunction(mapFunction(this.#shader.module, name, this.#constants), this.#settings);
      this.#functions.set(name, found);
    }
    return found;
  }
}

/** Reads and checks a shader. Machine code is made when a kernel or a function first runs. */
export async function compile(source: ShaderSource, options: CompileOptions = {}): Promise<Program> {
  checkRecord(options, 'the options of compile');
  const settings = resolveSettings(options);
  checkOptions(options, 'compile', COMPILE_OPTIONS);
  const { constants = {} }: CompileOptions = options;
  checkRecord(constants, "the option 'constants'");
  const kept = { ...constants };
  prepareRuntime(settings);
  const isOnGpu = settings.backend === 'gpu';
  if (isOnGpu && options.language === 'opencl') throw openClRefusal(RUN_ON_GPU);
  const shader = await readSource(source, options);
  if (isOnGpu) checkPortable(shader.module, RUN_ON_GPU);
  // A wrong constant is this call's fault, so it is reported now and not by `kernel()`.
  const module = resizeModule(shader.module, kept);
  return new Program({ ...shader, module }, settings, kept);
}
