/** Value constructors. */

import { checkLimit } from '../../../base/limits.ts';
import type { Span } from '../../../base/source.ts';
import { fail } from '../errors.ts';
import { type Expression, RUNTIME } from '../tree.ts';
import {
  ABSTRACT_FLOAT,
  array,
  commonLeaf,
  CONSTRUCTIBLE,
  F16,
  F32,
  isIn,
  leafOf,
  type MatrixType,
  partType,
  sameType,
  scalarOrVector,
  type ScalarType,
  type Type,
  type VectorType,
  withLeaf,
} from '../types.ts';
import type { Context } from './context.ts';
import { checkTypeLimits, type Shape, typeOfShape } from './type-names.ts';
import { coerce, constant, convert, describeTypes, fold, latestPhase, typesOf } from './values.ts';

function noConstructor(name: string, args: readonly Expression[], span: Span): never {
  return fail(`'${name}' cannot be constructed from ${describeTypes(args)}`, span);
}

function assemble(context: Context, type: Type, args: readonly Expression[], span: Span): Expression {
  const phase = latestPhase(args);
  if (phase !== RUNTIME) checkLimit('size of a constant in bytes', type.size, span);
  return fold(context, { kind: 'construct', type, phase, span, args });
}

function fromParts(context: Context, type: Type, count: number, args: readonly Expression[], span: Span): Expression {
  if (args.length !== count) fail(`'${type.name}' is constructed from ${count} values, not ${args.length}`, span);
  checkLimit('number of elements in a constructed array', count, span);
  const parts = args.map((part, i) => coerce(context, part, partType(type, i), `argument ${i + 1} of '${type.name}'`));
  return assemble(context, type, parts, span);
}

function constructVector(context: Context, type: VectorType, args: readonly Expression[], span: Span): Expression {
  const widths = args.map((part) => (part.type.kind === 'vector' ? part.type.count : 1));
  const total = widths.reduce((sum, width) => sum + width);
  if (total !== type.count && total !== 1) noConstructor(type.name, args, span);
  const parts = args.map((part, i) =>
    coerce(context, part, scalarOrVector(type.element, widths[i]), `argument ${i + 1} of '${type.name}'`),
  );
  return assemble(context, type, parts, span);
}

function constructMatrix(context: Context, type: MatrixType, args: readonly Expression[], span: Span): Expression {
  if (args[0].type.kind !== 'scalar') return fromParts(context, type, type.count, args, span);
  const rows = type.element.count;
  if (args.length !== type.count * rows) noConstructor(type.name, args, span);
  const columns = Array.from({ length: type.count }, (_, column) =>
    constructVector(context, type.element, args.slice(column * rows, (column + 1) * rows), span),
  );
  return assemble(context, type, columns, span);
}

function isConversion(type: Type, args: readonly Expression[]): boolean {
  const isConvertible = type.kind === 'scalar' || type.kind === 'vector' || type.kind === 'matrix';
  return isConvertible && args.length === 1 && sameType(withLeaf(args[0].type, leafOf(type) as ScalarType), type);
}

export function construct(context: Context, type: Type, args: readonly Expression[], span: Span): Expression {
  if (!isIn(type, CONSTRUCTIBLE)) fail(`a value of type '${type.name}' cannot be constructed`, span);
  if (args.length === 0) return constant(type, context.zeros.of(type, span), span);
  if (isConversion(type, args)) return convert(context, args[0], type, span);
  switch (type.kind) {
    case 'vector':
      return constructVector(context, type, args, span);
    case 'matrix':
      return constructMatrix(context, type, args, span);
    case 'array':
      return fromParts(context, type, type.count as number, args, span);
    case 'struct':
      return fromParts(context, type, type.members.length, args, span);
    default:
      return noConstructor(type.name, args, span);
  }
}

/** The type that `vec3(…)` or `mat2x2(…)` makes of these arguments. */
export function inferShape(name: string, shape: Shape, args: readonly Expression[], span: Span): Type {
  const leaf = commonLeaf(typesOf(args), shape.rows ? [ABSTRACT_FLOAT, F32, F16] : undefined);
  return leaf && (args.length > 0 || !shape.rows) ? typeOfShape(shape, leaf) : noConstructor(name, args, span);
}

/** The type that `array(…)` makes of these arguments. */
export function inferArray(args: readonly Expression[], span: Span): Type {
  if (args.length === 0) noConstructor('array', args, span);
  const leaf = commonLeaf(typesOf(args));
  return checkTypeLimits(array(leaf ? withLeaf(args[0].type, leaf) : args[0].type, args.length), span);
}
