/** What the op table says about an op, and the vocabulary that its rows are written in. */
import type { Bits } from '../bits.ts';
import type { Level } from '../nodes.ts';
import type { ScalarFamily, ScalarType, Type } from '../types.ts';

/** Whether an instruction with these types is well formed. */
export type Signature = (operands: readonly Type[], result: Type) => boolean;

export type Evaluator = (a: Bits, b: Bits, c: Bits) => Bits;

/**
 * - `none`: depends on its operands alone, and may be moved, merged or dropped.
 * - `read`: depends on memory or on the lanes that are running, and may be dropped.
 * - `write`: must run, in order.
 */
export type Effect = 'none' | 'read' | 'write';

export interface OpDefinition {
  readonly levels: readonly Level[];
  readonly effect: Effect;
  readonly accepts: Signature;
  /** On vectors, it works on each component alone. Its operands and result then all have the same length. */
  readonly componentWise?: boolean;
  /** The first two operands may trade places. */
  readonly commutative?: boolean;
  /** For exactly rounded primitives: the op on scalars, given its first operand's type and its result's. */
  readonly evaluate?: (operand: ScalarType, result: ScalarType) => Evaluator;
  /** Not a primitive: `builtins/` expands it during lowering. */
  readonly builtin?: boolean;
}

export function row(levels: readonly Level[], effect: Effect, accepts: Signature): OpDefinition {
  return { levels, effect, accepts };
}

export const EVERY_LEVEL: readonly Level[] = ['high', 'lowered', 'machine'];
export const HIGH: readonly Level[] = ['high'];
export const LOW: readonly Level[] = ['lowered', 'machine'];

export type Families = readonly ScalarFamily[];
export const FLOAT: Families = ['float'];
export const INTEGER: Families = ['signed', 'unsigned'];
export const NUMBER: Families = ['signed', 'unsigned', 'float'];
export const BITWISE: Families = ['signed', 'unsigned', 'bool'];
export const ANY: Families = ['signed', 'unsigned', 'float', 'bool'];
export const BOOL: Families = ['bool'];

/** Is it a scalar or a vector of one of the families? */
export function isOf(type: Type, families: Families): boolean {
  if (type.kind === 'vector') return families.includes(type.element.family);
  return type.kind === 'scalar' && families.includes(type.family);
}

export function lengthOf(type: Type): number {
  return type.kind === 'vector' ? type.count : 1;
}

/** `arity` operands and the result all have one type. */
export function alike(arity: number, families: Families): Signature {
  return (operands, result) =>
    operands.length === arity && isOf(result, families) && operands.every((type) => type === result);
}

/** One operand, of the result's length. */
export function conversion(from: Families, to: Families): Signature {
  return ([operand, ...rest], result) =>
    rest.length === 0 && isOf(operand, from) && isOf(result, to) && lengthOf(operand) === lengthOf(result);
}

export function exactly(wanted: readonly Type[], wantedResult: Type): Signature {
  return (operands, result) =>
    result === wantedResult && operands.length === wanted.length && operands.every((type, i) => type === wanted[i]);
}
