/** Making checked expressions: folding, the load rule and automatic conversions. */

import type { Span } from '../../../base/source.ts';
import { evaluateNode } from '../constant/evaluate.ts';
import { fail } from '../errors.ts';
import { CONST, type Expression, READ, rootOf, RUNTIME, type Value } from '../tree.ts';
import { concretize, CONSTRUCTIBLE, converts, isIn, sameType, type Type } from '../types.ts';
import type { Context } from './context.ts';

export const NO_ARGUMENTS: readonly Expression[] = [];

export function constant(type: Type, value: Value, span: Span): Expression {
  return { kind: 'constant', type, phase: CONST, span, args: NO_ARGUMENTS, value };
}

export function latestPhase(args: readonly Expression[]): number {
  let phase = CONST;
  for (const argument of args) phase = Math.max(phase, argument.phase);
  return phase;
}

export function typesOf(args: readonly Expression[]): Type[] {
  return args.map((argument) => argument.type);
}

export function describeTypes(args: readonly Expression[]): string {
  return `(${args.map((argument) => argument.type.name).join(', ')})`;
}

/** Checks a new node against its constant operands, and folds it if it is a const-expression. */
export function fold(context: Context, node: Expression): Expression {
  if (context.unevaluated || !node.args.some((argument) => argument.kind === 'constant')) return node;
  const value = evaluateNode(
    node,
    node.args.map((argument) => (argument.kind === 'constant' ? argument.value : undefined)),
  );
  return value === undefined ? node : constant(node.type, value, node.span);
}

export function recordAccess({ facts: { accesses } }: Context, view: Expression, access: number): void {
  const root = rootOf(view);
  accesses.set(root, (accesses.get(root) ?? 0) | access);
}

/** The load rule: a reference stands for the value that it refers to. */
export function load(context: Context, expression: Expression): Expression {
  const { type, span } = expression;
  if (type.kind !== 'reference') return expression;
  if (type.space !== 'handle' && !isIn(type.store, CONSTRUCTIBLE)) {
    fail(`a value of type '${type.store.name}' cannot be loaded`, span);
  }
  recordAccess(context, expression, READ);
  return { kind: 'load', type: type.store, phase: RUNTIME, span, args: [expression] };
}

/** Changes the scalar type, whether or not WGSL would do so unasked. */
export function convert(context: Context, value: Expression, type: Type, span = value.span): Expression {
  if (sameType(value.type, type)) return value;
  return fold(context, { kind: 'convert', type, phase: value.phase, span, args: [value] });
}

/** Converts automatically. `what` names the value in the error. */
export function coerce(context: Context, value: Expression, type: Type, what: string): Expression {
  if (!converts(value.type, type)) fail(`${what} must be '${type.name}', not '${value.type.name}'`, value.span);
  return convert(context, value, type);
}

export function concretized(context: Context, value: Expression): Expression {
  return value.phase === CONST ? convert(context, value, concretize(value.type)) : value;
}

export function requirePhase(value: Expression, phase: number, what: string): Expression {
  if (value.phase <= phase) return value;
  return fail(`${what} must be a const-expression${phase === CONST ? '' : ' or an override-expression'}`, value.span);
}
