/** What `heddle run` does differently for an OpenCL kernel. */
import type { Bindings, BindingValue } from '../api/index.ts';
import { bindData } from '../api/opencl/arguments.ts';
import { HeddleError } from '../base/diagnostics.ts';
import type { KernelArgument, KernelSignature } from '../ir/module.ts';
import type { Variable } from '../ir/values.ts';
import { checkLengths } from '../runtime/bindings.ts';
import type { Assignments } from './arguments.ts';
import type { Buffers } from './buffers.ts';
import { valueOf } from './buffers.ts';
import type { DataSource, Loaded } from './data.ts';
import { jsonValueOf, loadBuffer, readDataSource } from './data.ts';
import { loadHandle, loadSampler } from './textures.ts';

export type ArgumentSource = DataSource | { readonly kind: 'local'; readonly localBytes: number };

export function readArgumentSource(text: string): ArgumentSource {
  const digits = /^local:(\d+)$/.exec(text)?.[1];
  return digits === undefined ? readDataSource(text) : { kind: 'local', localBytes: Number(digits) };
}

/** An unknown name, or a misplaced size, is passed on for `run` to refuse. */
export function loadArguments(signature: KernelSignature, bind: Assignments<ArgumentSource>): [Buffers, Bindings] {
  const buffers = new Map<Variable, Loaded>();
  const values = [...bind].map(([name, source]): [string, BindingValue] => {
    if (source.kind === 'local') return [name, { localBytes: source.localBytes }];
    const argument = signature.arguments.find((each) => each.name === name);
    if (!argument) return [name, source];
    const buffer = loadArgument(argument, source);
    buffers.set(argument.variable, buffer);
    return [name, valueOf(buffer)];
  });
  return [buffers, Object.fromEntries(values)];
}

function loadArgument(argument: KernelArgument, source: DataSource): Loaded {
  const { name, type } = argument.variable;
  if (argument.kind === 'local')
    throw new HeddleError('invalid-binding', `'${name}' is __local, and needs local:BYTES`);
  if (argument.kind === 'sampler') return loadSampler(name, source);
  if (type.kind === 'handle') return loadHandle(name, type, source);
  const value = jsonValueOf(source, name);
  if (value !== undefined) return bindData(argument, value);
  const buffer = loadBuffer(name, type.layout, source);
  // The library would take part of an element, but that could not be printed.
  if (argument.ragged) checkLengths([argument.variable], [buffer.bytes]);
  return buffer;
}
