/** Expressions: from the syntax tree to the checked one. */
import { findBuiltin } from '../builtins/table.ts';
import { evaluatingAt } from '../constant/evaluate.ts';
import { parseLiteral } from '../constant/literals.ts';
import { fail } from '../errors.ts';
import type * as ast from '../syntax/ast.ts';
import type { Token } from '../syntax/lexer.ts';
import { CONST, type Expression, type FunctionCall, OVERRIDE, RUNTIME, type UserFunction } from '../tree.ts';
import { BOOL, F16, view, VOID } from '../types.ts';
import { addressOf, checkIndexing, checkMember, dereference } from './accesses.ts';
import { callBitcast, callBuiltin } from './builtin-calls.ts';
import { construct, inferArray, inferShape } from './constructors.ts';
import { type Context, templateArguments } from './context.ts';
import { checkType, predeclaredType, shapeNamed } from './type-names.ts';
import { coerce, constant, latestPhase, load, NO_ARGUMENTS } from './values.ts';

/** An expression whose value is wanted: a reference is loaded. */
export function checkValue(context: Context, expression: ast.Expression): Expression {
  return load(context, checkExpression(context, expression));
}

export function checkCondition(context: Context, expression: ast.Expression): Expression {
  return coerce(context, checkValue(context, expression), BOOL, 'a condition');
}

export function checkExpression(context: Context, expression: ast.Expression): Expression {
  const { span } = expression;
  switch (expression.kind) {
    case 'literal':
      return checkLiteral(context, expression.span);
    case 'identifier':
      return checkName(context, expression);
    case 'binary':
      return checkChain(context, expression);
    case 'index':
      return checkIndexing(
        context,
        checkExpression(context, expression.base),
        checkValue(context, expression.index),
        span,
      );
    case 'member':
      return checkMember(context, checkExpression(context, expression.base), expression.member, span);
    case 'call': {
      const result = checkCall(context, expression);
      return result.type === VOID ? fail(`'${expression.callee.name}' does not return a value`, span) : result;
    }
    case 'unary': {
      const { operator } = expression;
      const operand = checkExpression(context, expression.operand);
      if (operator === '&') return addressOf(operand, span);
      if (operator === '*') return dereference(operand, span);
      return callBuiltin(context, operator === '-' ? 'unary-' : operator, [load(context, operand)], span);
    }
  }
}

function checkLiteral(context: Context, token: Token): Expression {
  const { type, value } = evaluatingAt(token, 'invalid-shader', () => parseLiteral(token.text));
  if (type === F16) context.requireExtension('f16', 'an f16 literal', token);
  return constant(type, value, token);
}

function checkNotBypassed(context: Context, { name, span }: ast.ValueDeclaration): void {
  for (const { firstContinue, continuing } of context.constructs) {
    if (firstContinue && continuing && span.start > firstContinue.start && span.start < continuing.start) {
      fail(`this 'continue' skips the declaration of '${name}', which the 'continuing' block uses`, firstContinue);
    }
  }
}

function checkName(context: Context, identifier: ast.Identifier): Expression {
  const { name, span, local } = identifier;
  const symbol = context.lookUp(identifier);
  if (!symbol) fail(`there is no value named '${name}'`, span);
  if (symbol.kind === 'type' || symbol.kind === 'function') fail(`'${name}' is a ${symbol.kind}, not a value`, span);
  if (identifier.template) templateArguments(identifier, 0);
  if (local) checkNotBypassed(context, local);
  if (symbol.kind === 'const') return { ...symbol.initializer, span };
  const type = symbol.kind === 'var' ? view('reference', symbol.space, symbol.type, symbol.access) : symbol.type;
  return {
    kind: 'name',
    type,
    phase: symbol.kind === 'override' ? OVERRIDE : RUNTIME,
    span,
    args: NO_ARGUMENTS,
    symbol,
  };
}

/** A long sum is a deep tree, so the left operands are reached by iteration. */
function checkChain(context: Context, root: ast.Binary): Expression {
  const chain: ast.Binary[] = [];
  let innermost: ast.Expression = root;
  for (; innermost.kind === 'binary'; innermost = innermost.left) chain.push(innermost);
  let left = checkValue(context, innermost);
  for (const link of chain.reverse()) {
    const { operator, right, span } = link;
    if (operator === '&&' || operator === '||') left = checkShortCircuit(context, left, link);
    else left = callBuiltin(context, operator, [left, checkValue(context, right)], span);
  }
  return left;
}

function checkShortCircuit(context: Context, first: Expression, { operator, right, span }: ast.Binary): Expression {
  const what = `an operand of '${operator}'`;
  const left = coerce(context, first, BOOL, what);
  const isDecided = left.kind === 'constant' && left.value === (operator === '||');
  const { unevaluated } = context;
  context.unevaluated ||= isDecided;
  const args = [left, coerce(context, checkValue(context, right), BOOL, what)];
  context.unevaluated = unevaluated;
  const phase = latestPhase(args);
  if (phase === CONST && !unevaluated) return { ...args[isDecided ? 0 : 1], span };
  return { kind: operator === '&&' ? 'and' : 'or', type: BOOL, phase, span, args };
}

function callFunction(
  context: Context,
  callee: UserFunction,
  given: readonly Expression[],
  { span }: ast.Call,
): Expression {
  const { name, parameters } = callee;
  if (callee.stage) fail(`'${name}' is an entry point, so it cannot be called`, span);
  if (given.length !== parameters.length)
    fail(`'${name}' takes ${parameters.length} arguments, not ${given.length}`, span);
  const args = given.map((argument, i) =>
    coerce(context, argument, parameters[i].type, `argument ${i + 1} of '${name}'`),
  );
  const call: FunctionCall = { kind: 'call', type: callee.type, phase: RUNTIME, span, args, callee };
  context.facts.calls.push(call);
  return call;
}

function callPredeclared(context: Context, { callee, span }: ast.Call, args: readonly Expression[]): Expression {
  const { name, template } = callee;
  if (name === 'bitcast') return callBitcast(context, checkType(context, templateArguments(callee, 1)[0]), args, span);
  if (name === 'array' && !template) return construct(context, inferArray(args, span), args, span);
  const shape = template ? undefined : shapeNamed(name);
  const type = shape && !shape.leaf ? inferShape(name, shape, args, span) : predeclaredType(context, callee);
  if (type) return construct(context, type, args, span);
  if (!findBuiltin(name)) fail(`there is no function named '${name}'`, callee.span);
  templateArguments(callee, 0);
  return callBuiltin(context, name, args, span);
}

export function checkCall(context: Context, call: ast.Call): Expression {
  const { callee, span } = call;
  const args = call.args.map((argument) => checkValue(context, argument));
  const meaning = context.lookUp(callee);
  if (!meaning) return callPredeclared(context, call, args);
  templateArguments(callee, 0);
  if (meaning.kind === 'type') return construct(context, meaning.type, args, span);
  if (meaning.kind === 'function') return callFunction(context, meaning, args, call);
  return fail(`'${callee.name}' is a ${meaning.kind}, so it cannot be called`, callee.span);
}

/** Whether a checked call may stand as a statement. */
export function mayIgnoreResult(context: Context, { callee }: ast.Call, result: Expression): boolean {
  const meaning = context.lookUp(callee);
  if (meaning) return meaning.kind === 'function' && !meaning.mustUse;
  return result.type === VOID || findBuiltin(callee.name)?.kind === 'effect';
}
