import { checkLimit } from '../../../base/limits.ts';
import { fail } from '../errors.ts';
import type * as ast from './ast.ts';
import type { Cursor } from './cursor.ts';
import { parseAttributes, parseExpression, parseIdentifier, parseTemplate, parseUnary } from './expressions.ts';
import { isCompoundAssignment } from './lexer.ts';

type Attributes = readonly ast.Attribute[];

/** A declaration that starts with the keyword `kind`, without its semicolon. */
export function parseValueDeclaration(
  cursor: Cursor,
  kind: ast.ValueDeclaration['kind'],
  attributes: Attributes,
): ast.ValueDeclaration {
  cursor.next();
  const template = kind === 'var' ? parseTemplate(cursor) : undefined;
  const span = cursor.identifier(`a name for the '${kind}'`);
  const type = cursor.accept(':') ? parseIdentifier(cursor, 'a type') : undefined;
  const initializer = cursor.accept('=') ? parseExpression(cursor) : undefined;
  if (!initializer && (kind === 'let' || kind === 'const')) cursor.expected(`'=' and a value for the '${kind}'`);
  return { kind, span, name: span.text, attributes, template, type, initializer };
}

export function parseAssertion(cursor: Cursor): ast.Assertion {
  const first = cursor.next();
  const condition = parseExpression(cursor);
  return { kind: 'assertion', span: cursor.spanFrom(first), condition };
}

function openBrace(cursor: Cursor): void {
  checkLimit('depth of nested statements', ++cursor.statementDepth, cursor.token);
  cursor.expect('{', 'to open a block');
  cursor.openScope();
}

function closeBrace(cursor: Cursor): void {
  if (atBreakIf(cursor)) fail("'break if' must be the last statement of a 'continuing' block", cursor.token);
  cursor.expect('}', 'to close the block');
  cursor.closeScope();
  cursor.statementDepth--;
}

function atBreakIf(cursor: Cursor): boolean {
  return cursor.at('break') && cursor.following.text === 'if';
}

/** Parses a block up to its closing brace, or to a `continuing` or `break if` that comes last in it. */
function parseOpenBlock(cursor: Cursor, attributes: Attributes, parameters: readonly ast.Parameter[] = []): ast.Block {
  const first = cursor.token;
  openBrace(cursor);
  for (const parameter of parameters) cursor.declare(parameter);
  const statements: ast.Statement[] = [];
  while (!cursor.at('}') && !cursor.at('continuing') && !atBreakIf(cursor) && cursor.token.kind !== 'end') {
    if (!cursor.accept(';')) statements.push(parseStatement(cursor));
  }
  return { kind: 'block', span: first, attributes, statements };
}

export function parseBlock(
  cursor: Cursor,
  attributes: Attributes = parseAttributes(cursor),
  parameters?: readonly ast.Parameter[],
): ast.Block {
  const block = parseOpenBlock(cursor, attributes, parameters);
  closeBrace(cursor);
  return block;
}

function parseStatement(cursor: Cursor): ast.Statement {
  const attributes = parseAttributes(cursor);
  switch (cursor.token.text) {
    case '{':
      return parseBlock(cursor, attributes);
    case 'if':
      return parseIf(cursor, attributes);
    case 'switch':
      return parseSwitch(cursor, attributes);
    case 'loop':
      return parseLoop(cursor, attributes);
    case 'for':
      return parseFor(cursor, attributes);
    case 'while':
      return {
        kind: 'for',
        span: cursor.next(),
        attributes,
        condition: parseExpression(cursor),
        body: parseBlock(cursor),
      };
  }
  if (attributes.length > 0) fail('this statement cannot have attributes', attributes[0].span);
  const statement = parseSimpleStatement(cursor);
  cursor.expect(';', 'after the statement');
  return statement;
}

function parseSimpleStatement(cursor: Cursor): ast.Statement {
  const { text } = cursor.token;
  switch (text) {
    case 'return':
      return { kind: text, span: cursor.next(), value: cursor.at(';') ? undefined : parseExpression(cursor) };
    case 'break':
    case 'continue':
    case 'discard':
      return { kind: text, span: cursor.next() };
    case 'const_assert':
      return parseAssertion(cursor);
    default:
      return parseDeclarationOrUpdate(cursor);
  }
}

function parseDeclarationOrUpdate(cursor: Cursor): ast.Statement {
  const { text } = cursor.token;
  if (text !== 'var' && text !== 'let' && text !== 'const') return parseUpdate(cursor);
  const declaration = parseValueDeclaration(cursor, text, []);
  cursor.declare(declaration);
  return declaration;
}

/** An assignment, increment, decrement or call. */
function parseUpdate(cursor: Cursor): ast.Statement {
  const first = cursor.token;
  if (cursor.accept('_')) {
    cursor.expect('=', "after '_'");
    return { kind: 'phony', span: first, value: parseExpression(cursor) };
  }
  const target = parseUnary(cursor);
  if (target.kind === 'call' && first.kind === 'word') return target;
  if (cursor.at('++') || cursor.at('--')) {
    const operator = cursor.next().text[0];
    return { kind: 'increment', span: cursor.spanFrom(first), target, operator };
  }
  if (!cursor.at('=') && !isCompoundAssignment(cursor.token)) cursor.expected('an assignment');
  const operator = cursor.next().text.slice(0, -1) || undefined;
  const value = parseExpression(cursor);
  return { kind: 'assignment', span: cursor.spanFrom(first), target, operator, value };
}

function parseIf(cursor: Cursor, attributes: Attributes): ast.If {
  const span = cursor.token;
  const clauses: ast.If['clauses'][number][] = [];
  while (cursor.accept('if')) {
    clauses.push({ condition: parseExpression(cursor), body: parseBlock(cursor) });
    if (!cursor.accept('else')) return { kind: 'if', span, attributes, clauses };
  }
  return { kind: 'if', span, attributes, clauses, otherwise: parseBlock(cursor) };
}

function parseSwitchClause(cursor: Cursor): ast.SwitchClause {
  const selectors: ast.SwitchClause['selectors'][number][] = [];
  if (cursor.at('default')) {
    selectors.push({ kind: 'default', span: cursor.next() });
  } else {
    cursor.expect('case', "or 'default'");
    do selectors.push(cursor.at('default') ? { kind: 'default', span: cursor.next() } : parseExpression(cursor));
    while (cursor.accept(',') && !cursor.at(':') && !cursor.at('{') && !cursor.at('@'));
  }
  cursor.accept(':');
  return { selectors, body: parseBlock(cursor) };
}

function parseSwitch(cursor: Cursor, attributes: Attributes): ast.Switch {
  const span = cursor.next();
  const selector = parseExpression(cursor);
  const bodyAttributes = parseAttributes(cursor);
  cursor.expect('{', "to open the 'switch'");
  const clauses: ast.SwitchClause[] = [];
  while (!cursor.accept('}')) clauses.push(parseSwitchClause(cursor));
  return { kind: 'switch', span, attributes, selector, bodyAttributes, clauses };
}

function parseLoop(cursor: Cursor, attributes: Attributes): ast.Loop {
  const span = cursor.next();
  const body = parseOpenBlock(cursor, parseAttributes(cursor));
  let continuing: ast.Block | undefined;
  let breakIf: ast.Expression | undefined;
  if (cursor.accept('continuing')) {
    continuing = parseOpenBlock(cursor, parseAttributes(cursor));
    if (cursor.accept('break')) {
      cursor.next();
      breakIf = parseExpression(cursor);
      cursor.expect(';', "after 'break if'");
    }
    closeBrace(cursor);
  }
  closeBrace(cursor);
  return { kind: 'loop', span, attributes, body, continuing, breakIf };
}

function parseFor(cursor: Cursor, attributes: Attributes): ast.For {
  const span = cursor.next();
  cursor.expect('(', "after 'for'");
  cursor.openScope();
  const initializer = cursor.at(';') ? undefined : parseDeclarationOrUpdate(cursor);
  cursor.expect(';', "after the loop's initializer");
  const condition = cursor.at(';') ? undefined : parseExpression(cursor);
  cursor.expect(';', "after the loop's condition");
  const update = cursor.at(')') ? undefined : parseUpdate(cursor);
  cursor.expect(')', "after the loop's update");
  const body = parseBlock(cursor);
  cursor.closeScope();
  return { kind: 'for', span, attributes, initializer, condition, update, body };
}
