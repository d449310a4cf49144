/** Ops that build composites and take them apart. At the machine level they move values between lanes. */
import type { Level } from '../nodes.ts';
import type { Type } from '../types.ts';
import { bool, isInteger, partCount, partType, sameType } from '../types.ts';
import type { OpDefinition, Signature } from './definition.ts';
import { BOOL, isOf } from './definition.ts';

const LEVELS: readonly Level[] = ['high', 'machine'];

const composite = (accepts: Signature, levels = LEVELS): OpDefinition => ({ levels, effect: 'none', accepts });

function hasPart(whole: Type, part: Type): boolean {
  if (whole.kind === 'struct') return whole.members.some((member) => sameType(member.type, part));
  return 'element' in whole && sameType(whole.element, part);
}

const across = composite((operands, result) => operands.length === 1 && isOf(operands[0], BOOL) && result === bool);

export const COMPOSITES = {
  /** One operand for each component, column, element or member. */
  construct: composite(
    (parts, result) =>
      parts.length === partCount(result) && parts.every((part, i) => sameType(part, partType(result, i))),
  ),
  /** A vector with the operand in every component. */
  splat: composite(
    (operands, result) => operands.length === 1 && result.kind === 'vector' && result.element === operands[0],
  ),
  /**
   * `(composite, index)`. The index is a constant for a struct, and always below the high level. Out of range, the
   * result is zero. Below the high level, it also takes apart the struct or array that `call` or `readRecord` gives.
   */
  extract: composite(
    ([whole, index], result) => hasPart(whole, result) && isInteger(index),
    ['high', 'lowered', 'machine'],
  ),
  /** One vector or two of one type, with the component to take for each of the result's as the attribute. */
  shuffle: composite(
    ([source, other = source, ...rest], result) =>
      rest.length === 0 &&
      other === source &&
      source.kind === 'vector' &&
      result.kind === 'vector' &&
      source.element === result.element,
  ),
  any: across,
  all: across,
} satisfies Record<string, OpDefinition>;
