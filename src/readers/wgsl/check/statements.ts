/** Statements, with the specification's behavior analysis. */

import { checkLimit } from '../../../base/limits.ts';
import type { Span } from '../../../base/source.ts';
import { evaluate } from '../constant/evaluate.ts';
import { fail } from '../errors.ts';
import type * as ast from '../syntax/ast.ts';
import {
  behaviorOf,
  type Block,
  BREAK,
  CONST,
  type Expression,
  type If,
  type Loop,
  NEXT,
  READ,
  RETURN,
  RUNTIME,
  type Statement,
  type Switch,
  WRITE,
} from '../tree.ts';
import { ABSTRACT_INT, commonLeaf, CONSTRUCTIBLE, I32, isIn, isInteger, type Type, U32, VOID } from '../types.ts';
import { underAttributes } from './attributes.ts';
import { callBuiltin, restrictStages } from './builtin-calls.ts';
import type { Construct, Context } from './context.ts';
import { checkAssertion, checkConst, checkLet, checkVariable } from './declarations.ts';
import { checkCall, checkCondition, checkExpression, checkValue, mayIgnoreResult } from './expressions.ts';
import { coerce, constant, NO_ARGUMENTS, recordAccess, requirePhase } from './values.ts';

function block(statements: readonly Statement[]): Block {
  let behavior = NEXT;
  for (const statement of statements) {
    if (behavior & NEXT) behavior = (behavior & ~NEXT) | behaviorOf(statement);
  }
  return { kind: 'block', statements, behavior };
}

function checkSequence(context: Context, statements: readonly (ast.Statement | undefined)[]): Statement[] {
  const checked: Statement[] = [];
  for (const statement of statements) {
    const result = statement && checkStatement(context, statement);
    if (result) checked.push(result);
  }
  return checked;
}

export function checkBlock(context: Context, { attributes, statements }: ast.Block): Block {
  return underAttributes(context, attributes, () => block(checkSequence(context, statements)));
}

/** Gives nothing for a statement that does nothing when it runs. */
function checkStatement(context: Context, statement: ast.Statement): Statement | undefined {
  const { span } = statement;
  switch (statement.kind) {
    case 'block':
      return checkBlock(context, statement);
    case 'if':
      return underAttributes(context, statement.attributes, () => checkIf(context, statement));
    case 'switch':
      return underAttributes(context, statement.attributes, () => checkSwitch(context, statement));
    case 'loop':
      return underAttributes(context, statement.attributes, () => checkLoop(context, statement));
    case 'for':
      return underAttributes(context, statement.attributes, () => checkFor(context, statement));
    case 'assignment':
      return checkAssignment(context, statement);
    case 'increment':
      return checkIncrement(context, statement.target, statement.operator, span);
    case 'phony':
      return { kind: 'evaluate', span, value: checkValue(context, statement.value) };
    case 'call':
      return checkCallStatement(context, statement);
    case 'return':
      return checkReturn(context, statement.value, span);
    case 'break':
      return checkBreak(context, span);
    case 'continue':
      return checkContinue(context, span);
    case 'discard':
      restrictStages(context, ['fragment'], "'discard'", span);
      return { kind: 'discard', span };
    case 'assertion':
      checkAssertion(context, statement);
      return undefined;
    default:
      return checkLocal(context, statement);
  }
}

function checkLocal(context: Context, declaration: ast.ValueDeclaration): Statement | undefined {
  if (declaration.kind === 'const') {
    context.locals.set(declaration, checkConst(context, declaration));
    return undefined;
  }
  const local = declaration.kind === 'let' ? checkLet(context, declaration) : checkVariable(context, declaration, true);
  context.locals.set(declaration, local);
  return local;
}

function checkCallStatement(context: Context, call: ast.Call): Statement {
  const value = checkCall(context, call);
  if (!mayIgnoreResult(context, call, value)) fail(`the result of '${call.callee.name}' must be used`, call.span);
  return { kind: 'evaluate', span: call.span, value };
}

/** The target of an assignment, and a stand-in for what it holds beforehand. */
function checkTarget(context: Context, expression: ast.Expression, access: number): [Expression, Expression] {
  const target = checkExpression(context, expression);
  const { type, span } = target;
  if (type.kind !== 'reference') fail('only a variable or a part of one can be assigned to', span);
  if (type.access === 'read') fail(`'${type.name}' is read-only`, span);
  if (!isIn(type.store, CONSTRUCTIBLE)) fail(`a value of type '${type.store.name}' cannot be assigned`, span);
  recordAccess(context, target, access);
  return [target, { kind: 'previous', type: type.store, phase: RUNTIME, span, args: NO_ARGUMENTS }];
}

function checkAssignment(context: Context, assignment: ast.Assignment): Statement {
  const { operator, span } = assignment;
  const [target, previous] = checkTarget(context, assignment.target, operator ? READ | WRITE : WRITE);
  const given = checkValue(context, assignment.value);
  const value = operator ? callBuiltin(context, operator, [previous, given], span) : given;
  return { kind: 'assign', span, target, value: coerce(context, value, previous.type, 'the assigned value') };
}

function checkIncrement(context: Context, expression: ast.Expression, operator: string, span: Span): Statement {
  const [target, previous] = checkTarget(context, expression, READ | WRITE);
  if (!isInteger(previous.type)) fail(`'${operator}${operator}' needs an integer, not '${previous.type.name}'`, span);
  const value = callBuiltin(context, operator, [previous, constant(ABSTRACT_INT, 1n, span)], span);
  return { kind: 'assign', span, target, value };
}

function checkReturn(context: Context, expression: ast.Expression | undefined, span: Span): Statement {
  const type = context.returnType as Type;
  if (context.constructs.some(({ continuing }) => continuing)) fail("a 'continuing' block cannot 'return'", span);
  if (!expression) return type === VOID ? { kind: 'return', span } : fail(`this must return a '${type.name}'`, span);
  if (type === VOID) fail('this function has no return type', expression.span);
  return { kind: 'return', span, value: coerce(context, checkValue(context, expression), type, 'the returned value') };
}

function checkBreak(context: Context, span: Span): Statement {
  const construct = context.constructs.at(-1);
  if (!construct) fail("'break' must be in a loop or a 'switch'", span);
  if (construct.continuing) fail("a 'continuing' block cannot 'break'; end it with 'break if'", span);
  return { kind: 'break', span };
}

function checkContinue(context: Context, span: Span): Statement {
  const loop = context.constructs.findLast(({ kind }) => kind === 'loop');
  if (!loop) fail("'continue' must be in a loop", span);
  if (loop.continuing) fail("a 'continuing' block cannot 'continue'", span);
  loop.firstContinue ??= span;
  return { kind: 'continue', span };
}

function ifStatement(clauses: If['clauses'], otherwise: Block, span: Span): If {
  const behavior = clauses.reduce((union, { body }) => union | body.behavior, otherwise.behavior);
  return { kind: 'if', span, clauses, otherwise, behavior };
}

function checkIf(context: Context, { clauses, otherwise, span }: ast.If): If {
  const checked = clauses.map(({ condition, body }) => ({
    condition: checkCondition(context, condition),
    body: checkBlock(context, body),
  }));
  return ifStatement(checked, otherwise ? checkBlock(context, otherwise) : block([]), span);
}

/** The selector, and for each clause its values, all in one type. */
function checkSelectors(context: Context, statement: ast.Switch): { selector: Expression; values: number[][] } {
  const selector = checkValue(context, statement.selector);
  if (!isInteger(selector.type)) fail(`a 'switch' needs an integer, not '${selector.type.name}'`, selector.span);
  const all = statement.clauses.flatMap(({ selectors }) => selectors);
  checkLimit('number of case selectors', all.length, statement.span);
  const defaults = all.filter(({ kind }) => kind === 'default');
  if (defaults.length !== 1) fail("a 'switch' needs exactly one 'default'", (defaults.at(1) ?? statement).span);
  const cases = statement.clauses.map(({ selectors }) =>
    selectors.flatMap((item) =>
      item.kind === 'default' ? [] : requirePhase(checkValue(context, item), CONST, 'a case'),
    ),
  );
  const type =
    commonLeaf(
      [selector, ...cases.flat()].map((item) => item.type),
      [I32, U32],
    ) ?? (selector.type === U32 ? U32 : I32);
  const seen = new Set<number>();
  const valueOf = (item: Expression) => {
    const value = evaluate(coerce(context, item, type, 'a case')) as number;
    if (seen.has(value)) fail(`the case ${value} appears twice`, item.span);
    seen.add(value);
    return value;
  };
  return {
    selector: coerce(context, selector, type, 'the selector'),
    values: cases.map((items) => items.map(valueOf)),
  };
}

function checkSwitch(context: Context, statement: ast.Switch): Switch {
  const { selector, values } = checkSelectors(context, statement);
  context.constructs.push({ kind: 'switch' });
  const clauses = underAttributes(context, statement.bodyAttributes, () =>
    statement.clauses.map(({ selectors, body }, i) => ({
      values: values[i],
      isDefault: selectors.length > values[i].length,
      body: checkBlock(context, body),
    })),
  );
  context.constructs.pop();
  const union = clauses.reduce((behavior, { body }) => behavior | body.behavior, 0);
  return {
    kind: 'switch',
    span: statement.span,
    selector,
    clauses,
    behavior: union & BREAK ? (union & ~BREAK) | NEXT : union,
  };
}

function loopStatement(span: Span, body: Block, continuing: Block, breakIf?: Expression): Loop {
  const union = body.behavior === RETURN ? RETURN : body.behavior | (breakIf ? BREAK : 0);
  const behavior = (union & RETURN) | (union & BREAK ? NEXT : 0);
  if (behavior === 0) fail('this loop never ends', span);
  return { kind: 'loop', span, body, continuing, breakIf, behavior };
}

function checkLoop(context: Context, { body, continuing, breakIf, span }: ast.Loop): Loop {
  const construct: Construct = { kind: 'loop' };
  context.constructs.push(construct);
  const loop = underAttributes(context, body.attributes, () => {
    const checkedBody = block(checkSequence(context, body.statements));
    if (!continuing) return loopStatement(span, checkedBody, block([]));
    construct.continuing = continuing.span;
    return underAttributes(context, continuing.attributes, () => {
      const statements = checkSequence(context, continuing.statements);
      return loopStatement(span, checkedBody, block(statements), breakIf && checkCondition(context, breakIf));
    });
  });
  context.constructs.pop();
  return loop;
}

function checkFor(context: Context, { initializer, condition, update, body, span }: ast.For): Block {
  const before = checkSequence(context, [initializer]);
  const test = condition && checkCondition(context, condition);
  const guard = test
    ? [ifStatement([{ condition: test, body: block([]) }], block([{ kind: 'break', span }]), test.span)]
    : [];
  const continuing = block(checkSequence(context, [update]));
  context.constructs.push({ kind: 'loop' });
  const loop = loopStatement(span, block([...guard, checkBlock(context, body)]), continuing);
  context.constructs.pop();
  return block([...before, loop]);
}
