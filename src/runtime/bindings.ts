/** What the bindings of a dispatch say before it runs. */
import type { DispatchFacts } from '../analysis/dispatch-facts.ts';
import { HeddleError } from '../base/diagnostics.ts';
import type { Kernel } from '../ir/module.ts';
import { Variable } from '../ir/values.ts';
import { functionsOf, memoriesOf } from '../ir/walk.ts';
import { heap } from './heap.ts';
import type { Binding, DispatchRequest } from './request.ts';
import { isHeapRange } from './request.ts';

const MOST_BINDING_BYTES = 2 ** 31 - 1;

/** What holds the binding. The heap has a new buffer each time that it grows, so it stands for them all. */
export function storeOf(binding: Binding): object {
  return isHeapRange(binding) || heap.owns(binding.buffer) ? heap : binding.buffer;
}

/** Where the binding starts in its store. */
export function startOf(binding: Binding): number {
  return isHeapRange(binding) ? binding.address : binding.byteOffset;
}

export function bytesOf(binding: Binding): Uint8Array {
  return isHeapRange(binding) ? heap.view(binding.address, binding.byteLength) : binding;
}

export function overlap(a: Binding, b: Binding): boolean {
  return startOf(a) < startOf(b) + b.byteLength && startOf(b) < startOf(a) + a.byteLength && storeOf(a) === storeOf(b);
}

/** Any C pointer may be written through. Those that the code only reads need no copying back, and may overlap freely. */
export function asUsed(variables: readonly Variable[], kernel: Kernel): Variable[] {
  const readOnly = [...memoriesOf(functionsOf(kernel))].filter(({ writable }) => !writable).map(({ slot }) => slot);
  return variables.map((variable, slot) =>
    readOnly.includes(slot) ? new Variable(variable.type, variable.name, false) : variable,
  );
}

/** Whether a writable binding overlaps another. */
export function areAliased(variables: readonly Variable[], bindings: readonly Binding[]): boolean {
  for (let slot = 0; slot < bindings.length; slot++) {
    if (!variables[slot].writable) continue;
    for (let other = 0; other < bindings.length; other++)
      if (other !== slot && overlap(bindings[slot], bindings[other])) return true;
  }
  return false;
}

export function isUniform({ type }: Variable): boolean {
  return type.kind === 'pointer' && type.space === 'uniform';
}

export function writesUniforms(variables: readonly Variable[], bindings: readonly Binding[]): boolean {
  const uniforms = bindings.filter((_, slot) => isUniform(variables[slot]));
  return bindings.some(
    (binding, slot) => variables[slot].writable && uniforms.some((other) => overlap(binding, other)),
  );
}

/** Generated code leaves out the checks that these limits make needless, so its safety rests on them. */
export function checkLengths(variables: readonly Variable[], bindings: readonly Binding[]): void {
  for (let slot = 0; slot < variables.length; slot++) {
    const { name, type } = variables[slot];
    const { byteLength } = bindings[slot];
    if (type.kind === 'pointer' && byteLength < type.layout.size) {
      const message = `'${name}' has ${byteLength} bytes, and its type needs at least ${type.layout.size}`;
      throw new HeddleError('invalid-binding', message);
    }
    if (byteLength > MOST_BINDING_BYTES)
      throw new HeddleError('limit-exceeded', `'${name}' has ${byteLength} bytes, and a binding must be below 2 GiB`);
  }
}

/** Reads the bindings as they are at the moment of each call. */
export class RequestFacts implements DispatchFacts {
  readonly workgroups: DispatchRequest['workgroups'];
  readonly #bindings: readonly Binding[];

  constructor({ workgroups, bindings }: DispatchRequest) {
    this.workgroups = workgroups;
    this.#bindings = bindings;
  }

  byteLength(slot: number): number {
    return this.#bindings[slot].byteLength;
  }

  /** Bytes past the end are zero. */
  word(slot: number, offset: number): number {
    const binding = this.#bindings[slot];
    const bytes = isHeapRange(binding) ? heap.bytes : binding;
    const start = isHeapRange(binding) ? binding.address : 0;
    let word = 0;
    for (let at = Math.min(offset + 4, binding.byteLength) - 1; at >= offset; at--)
      word = (word << 8) | bytes[start + at];
    return word >>> 0;
  }
}
