/** From what a caller passes to `run`, to bytes and sizes for each argument of an OpenCL kernel. */
import { HeddleError } from '../../base/diagnostics.ts';
import { describe, kindOf } from '../../compiler/wording.ts';
import type { KernelArgument } from '../../ir/module.ts';
import { invalidArgument, isCount } from '../arguments.ts';
import type { Bound, BoundValue } from '../bindings.ts';
import { bindValue, bindVariable } from '../bindings.ts';
import { readKernelSampler } from '../samplers.ts';
import { withoutSigns } from './signless.ts';

const MOST_LOCAL_BYTES = 16 << 20;

/** One value for each argument, from an array or from an object that is keyed by name. */
export function orderArguments(kernel: string, declared: readonly KernelArgument[], given: unknown): unknown[] {
  const fault = (problem: string): HeddleError => {
    const list = declared.map(({ name, typeName }) => `${typeName} ${name}`).join(', ');
    return new HeddleError('invalid-binding', `${kernel}(${list}) ${problem}`);
  };
  let values: unknown[];
  if (Array.isArray(given)) {
    values = given;
    if (values.length !== declared.length)
      throw fault(`takes ${declared.length} argument${declared.length === 1 ? '' : 's'}, not ${values.length}`);
  } else if (kindOf(given) === 'Object') {
    const named = new Map(Object.entries(given as object));
    const unknown = [...named.keys()].find((key) => !declared.some(({ name }) => name === key));
    if (unknown !== undefined) throw fault(`has no argument '${unknown}'`);
    values = declared.map(({ name }): unknown => named.get(name));
  } else throw invalidArgument('the arguments', 'an array or an object', given);
  const missing = declared.find((_, position) => values[position] === undefined);
  if (missing) throw fault(`is missing its argument '${missing.name}'`);
  return values;
}

function argumentFault({ name, kind, typeName }: KernelArgument, problem: string): HeddleError {
  const space = kind === 'value' ? '' : `__${kind} `;
  return new HeddleError('invalid-binding', `the argument '${name}', of type ${space}${typeName}, ${problem}`);
}

function localBytesOf(value: unknown): unknown {
  return kindOf(value) === 'Object' ? (value as { localBytes?: unknown }).localBytes : undefined;
}

/** The length of a `__local` argument, in 32-bit words. */
export function localWords(argument: KernelArgument, value: unknown): number {
  const bytes = localBytesOf(value);
  if (bytes === undefined) throw argumentFault(argument, `needs { localBytes }, not ${describe(value)}`);
  if (isCount(bytes) && bytes >= 1 && bytes <= MOST_LOCAL_BYTES) return Math.ceil(bytes / 4);
  throw argumentFault(argument, `needs localBytes from 1 to ${MOST_LOCAL_BYTES}, not ${describe(bytes)}`);
}

export function bindArgument(argument: KernelArgument, given: unknown): Bound {
  const { name, kind, variable } = argument;
  if (kind === 'sampler') return bindValue(variable, readKernelSampler(name, given));
  return kind === 'image' ? bindVariable(variable, given) : bindData(argument, given);
}

/** For a pointer or a value. */
export function bindData(argument: KernelArgument, given: unknown): BoundValue {
  const { kind, variable, isVague } = argument;
  if (given === null && argument.isNull && variable.type.kind === 'pointer')
    return bindValue(variable, new Uint8Array(variable.type.layout.size));
  if (kind !== 'value' && (typeof given !== 'object' || localBytesOf(given) !== undefined))
    throw argumentFault(argument, `needs a typed array, an array or null, not ${describe(given)}`);
  const value =
    isVague && variable.type.kind === 'pointer' ? withoutSigns(variable.name, variable.type.layout, given) : given;
  const bound = bindValue(variable, value);
  if (bound.packed) return argument.isConst ? { ...bound, writes: false } : bound;
  return kind === 'value' ? copyOfValue(argument, bound) : bound;
}

/** An argument has the value that it had at the call. A vector of three may come with its padding or without. */
function copyOfValue(argument: KernelArgument, bound: BoundValue): BoundValue {
  const { layout } = bound;
  const { length } = bound.bytes;
  const unpadded = layout.kind === 'sequence' && layout.type.count === 3 ? 3 * layout.stride : layout.size;
  if (length !== layout.size && length !== unpadded)
    throw argumentFault(argument, `needs ${layout.size} bytes, not ${length}`);
  const bytes = new Uint8Array(layout.size);
  bytes.set(bound.bytes);
  return { ...bound, bytes, store: bytes, packed: true };
}
