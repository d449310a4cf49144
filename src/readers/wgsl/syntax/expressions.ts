/** Parses expressions, template lists and attributes, by recursive descent. */
import { checkLimit } from '../../../base/limits.ts';
import { fail } from '../errors.ts';
import type { Attribute, Expression, Identifier } from './ast.ts';
import type { Cursor } from './cursor.ts';
import type { Token } from './lexer.ts';

type OperatorGroup = 'product' | 'sum' | 'shift' | 'comparison' | 'bitwise' | 'logical';

function groupOf({ kind, text }: Token): OperatorGroup | undefined {
  if (kind !== 'symbol') return undefined;
  switch (text) {
    case '*':
    case '/':
    case '%':
      return 'product';
    case '+':
    case '-':
    case '--':
      return 'sum';
    case '<<':
    case '>>':
      return 'shift';
    case '<':
    case '>':
    case '<=':
    case '>=':
    case '==':
    case '!=':
      return 'comparison';
    case '&':
    case '|':
    case '^':
      return 'bitwise';
    case '&&':
    case '||':
      return 'logical';
    default:
      return undefined;
  }
}

function descend(cursor: Cursor): void {
  checkLimit('depth of nested expressions', ++cursor.expressionDepth, cursor.token);
}

/** Each level of precedence takes its first unary expression ready parsed, since only what follows it tells them apart. */
type Level = (cursor: Cursor, first: Expression) => Expression;

const unaryLevel: Level = (_, first) => first;

function extend(cursor: Cursor, left: Expression, level: Level): Expression {
  const operator = cursor.at('--') ? cursor.nextCharacter() : cursor.next().text;
  descend(cursor);
  const right = level(cursor, parseUnary(cursor));
  cursor.expressionDepth--;
  return { kind: 'binary', span: cursor.spanFrom(left.span), operator, left, right };
}

function productLevel(cursor: Cursor, first: Expression): Expression {
  let left = first;
  while (groupOf(cursor.token) === 'product') left = extend(cursor, left, unaryLevel);
  return left;
}

function shiftLevel(cursor: Cursor, first: Expression): Expression {
  if (groupOf(cursor.token) === 'shift') return extend(cursor, first, unaryLevel);
  let left = productLevel(cursor, first);
  while (groupOf(cursor.token) === 'sum') left = extend(cursor, left, productLevel);
  return left;
}

function comparisonLevel(cursor: Cursor, first: Expression): Expression {
  const left = shiftLevel(cursor, first);
  return groupOf(cursor.token) === 'comparison' ? extend(cursor, left, shiftLevel) : left;
}

/** Bitwise and logical operators chain only with themselves. */
function repeatOperator(cursor: Cursor, first: Expression, level: Level): Expression {
  let left = first;
  for (const operator = cursor.token.text; cursor.at(operator);) left = extend(cursor, left, level);
  return left;
}

export function parseExpression(cursor: Cursor): Expression {
  let result = parseUnary(cursor);
  const group = groupOf(cursor.token);
  if (!group) return result;
  if (group === 'bitwise') {
    result = repeatOperator(cursor, result, unaryLevel);
  } else {
    result = comparisonLevel(cursor, result);
    if (groupOf(cursor.token) === 'logical') result = repeatOperator(cursor, result, comparisonLevel);
  }
  if (result.kind === 'binary' && groupOf(cursor.token)) {
    fail(`mixing '${result.operator}' and '${cursor.token.text}' needs parentheses`, cursor.token);
  }
  return result;
}

export function parseUnary(cursor: Cursor): Expression {
  const { token: first, expressionDepth } = cursor;
  descend(cursor);
  let result: Expression;
  if (first.kind === 'symbol' && ('-!~*&'.includes(first.text) || first.text === '--')) {
    const operator = cursor.nextCharacter();
    const operand = parseUnary(cursor);
    result = { kind: 'unary', span: cursor.spanFrom(first), operator, operand };
  } else {
    result = parseAccesses(cursor, first, parsePrimary(cursor));
  }
  cursor.expressionDepth = expressionDepth;
  return result;
}

function parseAccesses(cursor: Cursor, first: Token, primary: Expression): Expression {
  for (let base = primary; ; descend(cursor)) {
    if (cursor.accept('[')) {
      const index = parseExpression(cursor);
      cursor.expect(']', 'after the index');
      base = { kind: 'index', span: cursor.spanFrom(first), base, index };
    } else if (cursor.accept('.')) {
      const member = cursor.word('a member name');
      base = { kind: 'member', span: cursor.spanFrom(first), base, member };
    } else {
      return base;
    }
  }
}

function parsePrimary(cursor: Cursor): Expression {
  const { token } = cursor;
  if (token.kind === 'number' || token.text === 'true' || token.text === 'false') {
    return { kind: 'literal', span: cursor.next() };
  }
  if (cursor.accept('(')) {
    const inner = parseExpression(cursor);
    cursor.expect(')', 'to close the parenthesis');
    return inner;
  }
  const callee = parseIdentifier(cursor, 'an expression');
  if (!cursor.accept('(')) return callee;
  const args = cursor.list(')', 'after the arguments', parseExpression);
  return { kind: 'call', span: cursor.spanFrom(token), callee, args };
}

export function parseTemplate(cursor: Cursor): Expression[] | undefined {
  if (cursor.token.kind !== 'template-start') return undefined;
  cursor.next();
  if (cursor.at('>')) cursor.expected('a template argument');
  return cursor.list('>', 'after the template arguments', parseExpression);
}

export function parseIdentifier(cursor: Cursor, what: string): Identifier {
  const token = cursor.identifier(what);
  const template = parseTemplate(cursor);
  const span = template ? cursor.spanFrom(token) : token;
  const local = cursor.findLocal(token.text);
  const identifier: Identifier = { kind: 'identifier', span, name: token.text, template, local };
  if (!local) cursor.freeNames.push(identifier);
  return identifier;
}

/** A name, or for a diagnostic rule two names joined by a dot. */
function parseDottedName(cursor: Cursor): Token {
  const first = cursor.identifier('a name');
  if (!cursor.accept('.')) return first;
  const { text, end } = cursor.identifier('a name');
  return { ...first, text: `${first.text}.${text}`, end };
}

/** An attribute from its name on, which is also the form of a `diagnostic` directive. */
export function parseAttribute(cursor: Cursor): Attribute {
  const first = cursor.word('an attribute name');
  const name = first.text;
  let args: Expression[] = [];
  let words: Token[] = [];
  if (cursor.accept('(')) {
    if (cursor.at(')')) cursor.expected(`an argument of '@${name}'`);
    const where = `after the arguments of '@${name}'`;
    const takesWords = name === 'builtin' || name === 'interpolate' || name === 'diagnostic';
    if (takesWords) words = cursor.list(')', where, parseDottedName);
    else args = cursor.list(')', where, parseExpression);
  }
  return { name, span: cursor.spanFrom(first), args, words };
}

export function parseAttributes(cursor: Cursor): Attribute[] {
  const attributes: Attribute[] = [];
  while (cursor.accept('@')) attributes.push(parseAttribute(cursor));
  return attributes;
}
