/** Type expressions. */

import { checkLimit } from '../../../base/limits.ts';
import type { Span } from '../../../base/source.ts';
import { evaluate } from '../constant/evaluate.ts';
import { fail } from '../errors.ts';
import type * as ast from '../syntax/ast.ts';
import { CONST, type Expression, OVERRIDE } from '../tree.ts';
import {
  array,
  atomic,
  COMPARISON_SAMPLER,
  CREATION_FIXED_FOOTPRINT,
  F16,
  F32,
  I32,
  isFloat,
  isIn,
  isInteger,
  matrix,
  SAMPLER,
  SCALARS,
  type ScalarType,
  type Type,
  U32,
  vector,
  view,
} from '../types.ts';
import { checkPlacement, checkStoreType } from './address-spaces.ts';
import { type Context, templateArguments } from './context.ts';
import { checkTextureType, isTextureName } from './texture-types.ts';
import { requirePhase } from './values.ts';

/** A predeclared vector or matrix name. `rows` is absent for a vector, and `leaf` unless the name has a suffix. */
export interface Shape {
  readonly count: number;
  readonly rows?: number;
  readonly leaf?: ScalarType;
}

const SHAPE_NAME = /^(?:vec([234])([iufh]?)|mat([234])x([234])([fh]?))$/;
const SUFFIXES: Record<string, ScalarType | undefined> = { i: I32, u: U32, f: F32, h: F16 };

export function shapeNamed(name: string): Shape | undefined {
  const match = SHAPE_NAME.exec(name);
  if (!match) return undefined;
  if (match[1]) return { count: Number(match[1]), leaf: SUFFIXES[match[2]] };
  return { count: Number(match[3]), rows: Number(match[4]), leaf: SUFFIXES[match[5]] };
}

export function typeOfShape({ count, rows }: Shape, leaf: ScalarType): Type {
  return rows ? matrix(leaf, count, rows) : vector(leaf, count);
}

const memberCounts = new WeakMap<Type, number>();

/** With the members of members, and those of an array's element once. */
function memberCount(type: Type): number {
  if (type.kind === 'array') return memberCount(type.element);
  if (type.kind !== 'struct') return 0;
  const count = memberCounts.get(type) ?? type.members.reduce((sum, member) => sum + 1 + memberCount(member.type), 0);
  memberCounts.set(type, count);
  return count;
}

export function checkTypeLimits<Checked extends Type>(type: Checked, span: Span): Checked {
  checkLimit('depth of nested types', type.depth, span);
  checkLimit('number of members in a whole type', memberCount(type), span);
  checkLimit('size of a type in bytes', type.size, span);
  return type;
}

function checkScalar(
  context: Context,
  argument: ast.Expression,
  fits: (type: Type) => boolean,
  rule: string,
): ScalarType {
  const type = checkType(context, argument);
  return type.kind === 'scalar' && fits(type) ? type : fail(`${rule}, not '${type.name}'`, argument.span);
}

function checkShape(context: Context, identifier: ast.Identifier, shape: Shape): Type {
  const [argument] = templateArguments(identifier, shape.leaf ? 0 : 1);
  if (shape.leaf === F16) context.requireExtension('f16', `'${identifier.name}'`, identifier.span);
  if (shape.leaf) return typeOfShape(shape, shape.leaf);
  const rule = shape.rows ? 'a matrix holds f32 or f16' : 'a vector holds scalars';
  return typeOfShape(shape, checkScalar(context, argument, shape.rows ? isFloat : () => true, rule));
}

function checkElementCount(context: Context, argument: ast.Expression): number | Expression {
  const count = requirePhase(context.checkValue(context, argument), OVERRIDE, 'the length of an array');
  if (!isInteger(count.type)) fail(`the length of an array must be an integer, not '${count.type.name}'`, count.span);
  if (count.phase !== CONST) return count;
  const value = Number(evaluate(count));
  return value > 0 ? value : fail(`the length of an array must be positive, not ${value}`, count.span);
}

function checkArray(context: Context, identifier: ast.Identifier): Type {
  const args = templateArguments(identifier, 1, 2);
  const element = checkType(context, args[0]);
  if (!isIn(element, CREATION_FIXED_FOOTPRINT)) fail(`'${element.name}' cannot be an array's element`, args[0].span);
  return checkTypeLimits(array(element, args[1] && checkElementCount(context, args[1])), identifier.span);
}

function checkPointer(context: Context, identifier: ast.Identifier): Type {
  const args = templateArguments(identifier, 2, 3);
  const placement = checkPlacement(context, args[0], args[2]);
  const store = checkType(context, args[1]);
  checkStoreType(context, store, placement, args[1].span);
  return view('pointer', placement.space, store, placement.access);
}

export function predeclaredType(context: Context, identifier: ast.Identifier): Type | undefined {
  const { name } = identifier;
  const simple =
    SCALARS.find((type) => type.name === name) ?? [SAMPLER, COMPARISON_SAMPLER].find((type) => type.name === name);
  if (simple) {
    templateArguments(identifier, 0);
    if (simple === F16) context.requireExtension('f16', "'f16'", identifier.span);
    return simple;
  }
  if (name === 'array') return checkArray(context, identifier);
  if (name === 'ptr') return checkPointer(context, identifier);
  if (name === 'atomic') {
    return atomic(checkScalar(context, templateArguments(identifier, 1)[0], isInteger, 'an atomic holds i32 or u32'));
  }
  if (isTextureName(name)) return checkTextureType(context, identifier, (argument) => checkType(context, argument));
  const shape = shapeNamed(name);
  return shape && checkShape(context, identifier, shape);
}

export function checkType(context: Context, expression: ast.Expression): Type {
  if (expression.kind !== 'identifier') fail('expected a type', expression.span);
  const { name, span } = expression;
  const meaning = context.lookUp(expression);
  if (!meaning) return predeclaredType(context, expression) ?? fail(`there is no type named '${name}'`, span);
  if (meaning.kind !== 'type') fail(`'${name}' is a ${meaning.kind}, not a type`, span);
  templateArguments(expression, 0);
  return meaning.type;
}
