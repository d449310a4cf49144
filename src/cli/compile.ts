import { translateShader } from '../api/translate.ts';
import type { TargetName } from '../compiler/targets.ts';
import { TARGET_NAMES } from '../compiler/targets.ts';
import { openClRefusal } from '../compiler/shader.ts';
import type { SettingOptions } from '../runtime/index.ts';
import type { Assignments } from './arguments.ts';
import { readSettings, UsageError } from './arguments.ts';
import type { DataSource } from './data.ts';
import { writeFile } from './files.ts';
import { openKernel } from './kernel.ts';
import type { PipelineOptions } from './shader-file.ts';
import { languageOf, readShaderFile } from './shader-file.ts';
import { uniformValues } from './uniforms.ts';

const MACHINE_FORMATS = ['wasm', 'llvm', 'ir'] as const;
const BINARY_FORMATS: Readonly<Record<string, string | undefined>> = { wasm: 'WebAssembly', spirv: 'SPIR-V' };

export const TARGETS = [...TARGET_NAMES, ...MACHINE_FORMATS];

type MachineFormat = (typeof MACHINE_FORMATS)[number];

export interface CompileOptions extends PipelineOptions, SettingOptions {
  readonly to: TargetName | MachineFormat;
  readonly output?: string;
  readonly bind?: Assignments<DataSource>;
  readonly boundsChecks?: boolean;
  readonly bindings?: string;
}

/** `heddle compile`. */
export async function compile(path: string, options: CompileOptions): Promise<void> {
  const { to, output } = options;
  const binary = BINARY_FORMATS[to];
  if (binary && output === undefined && process.stdout.isTTY)
    throw new UsageError(`${binary} is binary: add -o FILE, or redirect the output`);
  const code = await (isMachineFormat(to) ? emit(path, to, options) : translate(path, to, options));
  if (output === undefined) process.stdout.write(code);
  else writeFile(output, code);
}

function isMachineFormat(to: string): to is MachineFormat {
  return MACHINE_FORMATS.some((format) => format === to);
}

async function emit(path: string, to: MachineFormat, options: CompileOptions): Promise<string | Uint8Array> {
  if (options.bind ?? options.boundsChecks ?? options.bindings)
    throw new UsageError(`--bind, --bounds-checks and --bindings are for ${TARGET_NAMES.join(', ')}`);
  const [kernel] = await openKernel(path, options, readSettings(options));
  return kernel.emit(to);
}

async function translate(path: string, to: TargetName, options: CompileOptions): Promise<string | Uint8Array> {
  const { entry, constant = [], bind, boundsChecks, bindings: report } = options;
  if (options.math) throw new UsageError(`--math is for ${MACHINE_FORMATS.join(', ')}`);
  if (languageOf(path, options) === 'opencl') throw openClRefusal('be translated');
  const { module } = await readShaderFile(path, options);
  return translateShader(module, {
    to,
    entry,
    constants: Object.fromEntries(constant),
    uniforms: uniformValues('compile', module, bind),
    boundsChecks,
    onBindings: (bindings, names) => {
      if (report !== undefined) writeFile(report, `${JSON.stringify({ bindings, ...names }, null, 2)}\n`);
    },
  });
}
