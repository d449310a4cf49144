/** Calls of builtin functions and operators, once their arguments are checked. */

import type { Severity } from '../../../base/diagnostics.ts';
import type { Span } from '../../../base/source.ts';
import type { Stage } from '../../../ir/module.ts';
import { matchBitcast } from '../builtins/irregular.ts';
import type { Signature } from '../builtins/overloads.ts';
import { type Builtin, type BuiltinKind, findBuiltin } from '../builtins/table.ts';
import { textureAmong, textureRoles } from '../builtins/textures.ts';
import { evaluate } from '../constant/evaluate.ts';
import { fail } from '../errors.ts';
import { CONST, type Expression, READ, RUNTIME, WRITE } from '../tree.ts';
import type { Type } from '../types.ts';
import type { Context } from './context.ts';
import { convert, describeTypes, fold, latestPhase, recordAccess, requirePhase, typesOf } from './values.ts';

/** Notes that the function being checked can only be part of the `allowed` stages. */
export function restrictStages(context: Context, allowed: readonly Stage[], what: string, span: Span): void {
  for (const stage of ['compute', 'vertex', 'fragment'] as const) {
    if (!allowed.includes(stage)) context.facts.barred[stage] ??= { what, span };
  }
}

/** Applies the rules of collective operations, and gives the severity of calling one where control flow may diverge. */
function checkCollective(context: Context, name: string, kind: BuiltinKind, span: Span): Severity | undefined {
  if (kind !== 'barrier' && kind !== 'derivative' && kind !== 'subgroup') return undefined;
  if (kind === 'subgroup') context.requireExtension('subgroups', `'${name}'`, span);
  const stages = { barrier: ['compute'], derivative: ['fragment'], subgroup: ['compute', 'fragment'] } as const;
  restrictStages(context, stages[kind], `'${name}'`, span);
  const severity = kind === 'barrier' ? 'error' : (context.filters.get(`${kind}_uniformity`) ?? 'error');
  if (severity === 'off') return undefined;
  context.facts.needsUniformity = true;
  return severity;
}

function checkConstantRange(argument: Expression, what: string, low: number, high: number): void {
  const components = [evaluate(requirePhase(argument, CONST, what))].flat() as number[];
  if (components.some((value) => value < low || value > high))
    fail(`${what} must be from ${low} to ${high}`, argument.span);
}

function checkRuntimeArguments(context: Context, name: string, args: readonly Expression[]): void {
  const texture = textureAmong(typesOf(args));
  if (texture) {
    const roles = textureRoles(name, texture);
    if (roles[0] === 'component') checkConstantRange(args[0], 'the component', 0, 3);
    if (roles[args.length - 1] === 'offset') checkConstantRange(args[args.length - 1], 'a texture offset', -8, 7);
  } else if (name === 'subgroupBroadcast' || name === 'quadBroadcast') {
    requirePhase(args[1], CONST, `the second argument of '${name}'`);
  } else if (name === 'atomicLoad' || name === 'workgroupUniformLoad') {
    recordAccess(context, args[0], READ);
  } else if (name.startsWith('atomic')) {
    recordAccess(context, args[0], name === 'atomicStore' ? WRITE : READ | WRITE);
  }
}

function apply(
  context: Context,
  name: string,
  kind: BuiltinKind,
  signature: Signature,
  given: readonly Expression[],
  span: Span,
): Expression {
  const { parameters, result: type, leaf } = signature;
  const args = given.map((argument, i) => convert(context, argument, parameters[i]));
  if (kind === 'const')
    return fold(context, { kind: 'builtin', type, phase: latestPhase(args), span, args, name, leaf });
  checkRuntimeArguments(context, name, args);
  const severity = checkCollective(context, name, kind, span);
  return fold(context, { kind: 'builtin', type, phase: RUNTIME, span, args, name, leaf, severity });
}

/** `name` must be in the table of builtins. */
export function callBuiltin(context: Context, name: string, args: readonly Expression[], span: Span): Expression {
  const { kind, match } = findBuiltin(name) as Builtin;
  const signature = match(name, typesOf(args), kind === 'const' && latestPhase(args) === CONST);
  if (!signature) fail(`'${name.replace('unary', '')}' cannot be applied to ${describeTypes(args)}`, span);
  return apply(context, name, kind, signature, args, span);
}

export function callBitcast(context: Context, target: Type, args: readonly Expression[], span: Span): Expression {
  const signature = matchBitcast(target, typesOf(args));
  if (!signature) fail(`'bitcast<${target.name}>' cannot be applied to ${describeTypes(args)}`, span);
  return apply(context, 'bitcast', 'const', signature, args, span);
}
