/** The code that would run, for people to read. */
import { withUsualStates } from '../compiler/bound-states.ts';
import { KernelCompiler } from '../compiler/kernel-compiler.ts';
import type { Pipeline } from '../compiler/shader.ts';
import { printKernel } from '../ir/text/printer.ts';
import { engineFor } from './engines.ts';
import type { Settings } from './settings.ts';

/** The optimised general code. `ir` is the machine-level kernel that the settings' back end would be given. */
export function emitCode(unbound: Pipeline, settings: Settings, format: 'wasm' | 'llvm' | 'ir'): Uint8Array | string {
  const pipeline = withUsualStates(unbound);
  const engine = engineFor(format === 'ir' ? settings : { ...settings, backend: format });
  const compiler = new KernelCompiler(pipeline, { math: settings.math, target: engine.target });
  const options = { effort: 'full', aliased: false } as const;
  return format === 'ir' ? printKernel(compiler.machine(options)) : engine.emit({ pipeline, compiler }, options);
}
