/** What the op `check` asks the sanitiser to look at, and what readers note for it. */
import type { AccessKind } from '../base/findings.ts';
import type { Value } from './nodes.ts';
import type { SharedMemory } from './ops/execution.ts';
import type { Memory } from './values.ts';
import { newId } from './values.ts';

/** Operands: whether all indices are in range, then each index and the length that it must be below. */
export interface IndexCheck {
  readonly kind: 'indices';
  readonly access: AccessKind;
  readonly variable: string;
  /** From the variable to what is accessed: a member's name, or `undefined` for the next index. */
  readonly path: readonly (string | undefined)[];
}

/** Operands: whether the texel exists, then each index and its extent. */
export interface TexelCheck {
  readonly kind: 'texel';
  readonly access: AccessKind;
  readonly variable: string;
  /** What each index is: a coordinate, or else a `layer`, a `level` or a `sample`. */
  readonly roles: readonly string[];
}

/** Operands: an address, then an index for each of `lengths`. Lowering turns it into a `PointerCheck`. */
export interface AddressCheck {
  readonly kind: 'address';
  readonly access: AccessKind;
  /** The bytes from the address on that are accessed, and what the address must be a multiple of. */
  readonly extent: number;
  readonly alignment: number;
  /** Of the arrays that were indexed on the way, the outermost first. */
  readonly lengths: readonly number[];
}

/**
 * Operands: whether all is well; an index for each of `lengths`; an index for each of `strides`; and for each of
 * `memories`, whether the steps start in it and at which offset.
 */
export interface PointerCheck extends Omit<AddressCheck, 'kind'> {
  readonly kind: 'pointer';
  readonly memories: readonly Memory[];
  readonly strides: readonly number[];
  readonly displacement: number;
}

export interface BarrierCheck {
  readonly kind: 'barrier';
  readonly name: string;
  readonly scope: 'workgroup' | 'subgroup';
  readonly orders: readonly SharedMemory[];
}

export interface FenceCheck {
  readonly kind: 'fence';
  readonly orders: SharedMemory;
}

/** Operands: the results of one of the author's operations, then its arguments. */
export interface NumberCheck {
  readonly kind: 'numbers';
  readonly name: string;
  readonly results: number;
  /** How many scalars each argument has. */
  readonly sizes: readonly number[];
}

/** Operands: whether the invocation counts, which a helper does not, and unless they stay as they are, two ids. */
export interface InvocationCheck {
  readonly kind: 'invocation';
}

/** Operands: the three numbers that OpenCL adds to every global id. */
export interface OffsetCheck {
  readonly kind: 'offset';
}

export type Check = (
  | IndexCheck
  | TexelCheck
  | AddressCheck
  | PointerCheck
  | BarrierCheck
  | FenceCheck
  | NumberCheck
  | InvocationCheck
  | OffsetCheck
) & {
  /** The function that it stands in, which is all that a shader without lines has to show. */
  readonly within?: string;
};

export interface BufferPick {
  readonly index: Value;
  readonly length: number;
}

/** What a language says of a high-level instruction that makes no difference to its result. */
export type Remark =
  | BarrierCheck
  /** On `advance`: the step indexes an array of this length. */
  | { readonly kind: 'element'; readonly length: number }
  /** On the position of a buffer in an array of buffers: the indices that it was made of. */
  | {
      readonly kind: 'buffer';
      readonly access: AccessKind;
      readonly variable: string;
      readonly picks: readonly BufferPick[];
    }
  /** On the result of a builtin that the reader wrote out: all of it came after the value numbered `after`. */
  | { readonly kind: 'builtin'; readonly name: string; readonly operands: readonly Value[]; readonly after: number };

const remarks = new WeakMap<Value, Remark>();

export function remark(value: Value, said: Remark): void {
  remarks.set(value, said);
}

/** Has `build` write out a builtin, whose steps are none of the author's business. */
export function asOneBuiltin(name: string, operands: readonly Value[], build: () => Value): Value {
  const after = newId();
  const result = build();
  if (result.kind !== 'constant' && result.id > after) remark(result, { kind: 'builtin', name, operands, after });
  return result;
}

export function remarkOn(value: Value): Remark | undefined {
  return remarks.get(value);
}
