/** What `heddle run` does differently for an OpenCL kernel. */
import type { Bindings, BindingValue } from '../api/index.ts';
import { bindArgument } from '../api/opencl/arguments.ts';
import { HeddleError } from '../base/diagnostics.ts';
import type { KernelArgument, KernelSignature } from '../ir/module.ts';
import type { Variable } from '../ir/values.ts';
import type { Assignments } from './arguments.ts';
import type { Buffers } from './buffers.ts';
import type { BoundBuffer, DataSource } from './data.ts';
import { jsonValueOf, loadBuffer, readDataSource } from './data.ts';

export type ArgumentSource = DataSource | { readonly kind: 'local'; readonly localBytes: number };

export function readArgumentSource(text: string): ArgumentSource {
  const digits = /^local:(\d+)$/.exec(text)?.[1];
  return digits === undefined ? readDataSource(text) : { kind: 'local', localBytes: Number(digits) };
}

/** An unknown name, or a misplaced size, is passed on for `run` to refuse. */
export function loadArguments(signature: KernelSignature, bind: Assignments<ArgumentSource>): [Buffers, Bindings] {
  const buffers = new Map<Variable, BoundBuffer>();
  const values = [...bind].map(([name, source]): [string, BindingValue] => {
    if (source.kind === 'local') return [name, { localBytes: source.localBytes }];
    const argument = signature.arguments.find((each) => each.name === name);
    if (!argument) return [name, source];
    const buffer = loadArgument(argument, source);
    buffers.set(argument.variable, buffer);
    return [name, buffer.bytes];
  });
  return [buffers, Object.fromEntries(values)];
}

function loadArgument(argument: KernelArgument, source: DataSource): BoundBuffer {
  const { name, type } = argument.variable;
  if (argument.kind === 'local')
    throw new HeddleError('invalid-binding', `'${name}' is __local, and needs local:BYTES`);
  const value = jsonValueOf(source, name);
  if (value === undefined && type.kind === 'pointer') return loadBuffer(name, type.layout, source);
  return bindArgument(argument, value);
}
