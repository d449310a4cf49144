import { callType } from '../builder.ts';
import { partLayout } from '../layout.ts';
import type { StageVariable } from '../module.ts';
import type { Value } from '../nodes.ts';
import { Func } from '../nodes.ts';
import type { Attribute, OpName } from '../ops/index.ts';
import { isWellTyped } from '../ops/index.ts';
import type { Type } from '../types.ts';
import { bool, partType, pointer, u32, withScalar } from '../types.ts';

/**
 * The type of a named instruction whose text gives none: the first likely one that the op table accepts.
 * The printer leaves a type out exactly where this finds it again.
 */
export function impliedType(op: OpName, operands: readonly Value[], attribute: Attribute): Type | undefined {
  if (attribute instanceof Func) return callType(attribute);
  if (op === 'input') return (attribute as StageVariable).type;
  const types = operands.map((operand) => operand.type);
  return likelyTypes(op, operands).find((type) => isWellTyped(op, types, type));
}

/** Their operands say nothing about their result, so a reader needs to be told. */
const ALWAYS_TYPED: readonly OpName[] = ['convert', 'convertInRange', 'bitcast', 'repack', 'read', 'readUniformly'];

function likelyTypes(op: OpName, operands: readonly Value[]): Type[] {
  if (ALWAYS_TYPED.includes(op)) return [];
  if (operands.length === 0) return [u32];
  const first = operands[0].type;
  if (op === 'extract' || op === 'access') return typeOfPart(first, operands[1]);
  if (first.kind === 'pointer') return [first.layout.type, u32];
  return [first, operands[operands.length - 1].type, withScalar(first, bool), bool, u32];
}

function typeOfPart(whole: Type, index: Value | undefined): Type[] {
  const at = index?.kind === 'constant' ? index.value : 0;
  const composite = whole.kind === 'pointer' ? whole.layout.type : whole;
  if (composite.kind === 'struct' ? !(at in composite.members) : !('element' in composite)) return [];
  return [whole.kind === 'pointer' ? pointer(whole.space, partLayout(whole.layout, at).layout) : partType(whole, at)];
}
