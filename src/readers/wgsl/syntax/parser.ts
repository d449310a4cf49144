/** Parses a module: its directives, and the declarations at module scope. */
import type { Source } from '../../../base/source.ts';
import { fail } from '../errors.ts';
import type * as ast from './ast.ts';
import { Cursor } from './cursor.ts';
import { parseAttribute, parseAttributes, parseIdentifier } from './expressions.ts';
import { type Token, tokenize } from './lexer.ts';
import { parseAssertion, parseBlock, parseValueDeclaration } from './statements.ts';

export function parse(source: Source): ast.TranslationUnit {
  const cursor = new Cursor(tokenize(source));
  const directives = parseDirectives(cursor);
  const globals: ast.Global[] = [];
  while (cursor.token.kind !== 'end') {
    if (cursor.accept(';')) continue;
    cursor.freeNames = [];
    globals.push({ declaration: parseDeclaration(cursor), freeNames: cursor.freeNames });
  }
  return { ...directives, globals };
}

function parseDirectives(cursor: Cursor): Omit<ast.TranslationUnit, 'globals'> {
  const enables: Token[] = [];
  const requires: Token[] = [];
  const diagnostics: ast.Attribute[] = [];
  for (;;) {
    if (cursor.at('diagnostic')) {
      diagnostics.push(parseAttribute(cursor));
    } else if (cursor.at('enable') || cursor.at('requires')) {
      const names = cursor.next().text === 'enable' ? enables : requires;
      do names.push(cursor.word('the name of an extension'));
      while (cursor.accept(',') && !cursor.at(';'));
    } else {
      return { enables, requires, diagnostics };
    }
    cursor.expect(';', 'after the directive');
  }
}

function parseDeclaration(cursor: Cursor): ast.Declaration {
  const attributes = parseAttributes(cursor);
  const { token } = cursor;
  const { text } = token;
  if (text === 'fn') return parseFunction(cursor, attributes);
  if (text === 'var' || text === 'override') return terminated(cursor, parseValueDeclaration(cursor, text, attributes));
  if (attributes.length > 0) cursor.expected("'fn', 'var' or 'override' after attributes");
  switch (text) {
    case 'const':
      return terminated(cursor, parseValueDeclaration(cursor, text, attributes));
    case 'const_assert':
      return terminated(cursor, parseAssertion(cursor));
    case 'alias':
      return terminated(cursor, parseAlias(cursor));
    case 'struct':
      return parseStruct(cursor);
    case 'let':
      return fail("'let' is only allowed in a function; use 'const'", token);
    case 'enable':
    case 'requires':
    case 'diagnostic':
      return fail('directives must come before all declarations', token);
    default:
      return cursor.expected('a declaration');
  }
}

function terminated(cursor: Cursor, declaration: ast.Declaration): ast.Declaration {
  cursor.expect(';', 'after the declaration');
  return declaration;
}

function parseAlias(cursor: Cursor): ast.AliasDeclaration {
  cursor.next();
  const span = cursor.identifier('a name for the alias');
  cursor.expect('=', "after the alias's name");
  return { kind: 'alias', span, name: span.text, attributes: [], type: parseIdentifier(cursor, 'a type') };
}

function parseTypedName(cursor: Cursor): ast.TypedName {
  const attributes = parseAttributes(cursor);
  const span = cursor.identifier('a name');
  cursor.expect(':', `and a type after '${span.text}'`);
  return { span, name: span.text, attributes, type: parseIdentifier(cursor, 'a type') };
}

function parseStruct(cursor: Cursor): ast.StructDeclaration {
  cursor.next();
  const span = cursor.identifier('a name for the structure');
  cursor.expect('{', 'to open the structure');
  const members = cursor.list('}', "or ',' after the member", parseTypedName);
  if (members.length === 0) fail('a structure needs at least one member', span);
  return { kind: 'struct', span, name: span.text, attributes: [], members };
}

function parseFunction(cursor: Cursor, attributes: readonly ast.Attribute[]): ast.FunctionDeclaration {
  cursor.next();
  const span = cursor.identifier('a name for the function');
  cursor.expect('(', 'to open the parameters');
  const parameters = cursor
    .list(')', 'after the parameters', parseTypedName)
    .map((parameter): ast.Parameter => ({ kind: 'parameter', ...parameter }));
  const result = cursor.accept('->')
    ? { attributes: parseAttributes(cursor), type: parseIdentifier(cursor, 'a type') }
    : undefined;
  const body = parseBlock(cursor, parseAttributes(cursor), parameters);
  return { kind: 'function', span, name: span.text, attributes, parameters, result, body };
}
