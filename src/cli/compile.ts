import type { SettingOptions } from '../runtime/index.ts';
import { readSettings, UsageError } from './arguments.ts';
import { writeFile } from './files.ts';
import { openKernel } from './kernel.ts';
import type { PipelineOptions } from './shader-file.ts';

export const TARGETS = ['wasm', 'llvm', 'ir'] as const;

export interface CompileOptions extends PipelineOptions, SettingOptions {
  readonly to: (typeof TARGETS)[number];
  readonly output?: string;
}

/** `heddle compile`. */
export async function compile(path: string, options: CompileOptions): Promise<void> {
  const { to, output } = options;
  if (to === 'wasm' && output === undefined && process.stdout.isTTY) {
    throw new UsageError('WebAssembly is binary: add -o FILE, or redirect the output');
  }
  const [kernel] = await openKernel(path, options, readSettings(options));
  const code = kernel.emit(to);
  if (output === undefined) process.stdout.write(code);
  else writeFile(output, code);
}
