import type { Span } from '../../../base/source.ts';
import { fail } from '../errors.ts';
import type { Identifier, ValueDeclaration } from './ast.ts';
import type { Token } from './lexer.ts';
import { identifierProblem } from './words.ts';

/** The parser's state: its place in the tokens, and the local declarations that are in scope there. */
export class Cursor {
  token: Token;
  expressionDepth = 0;
  statementDepth = 0;
  freeNames: Identifier[] = [];
  readonly #tokens: readonly Token[];
  readonly #scopes: Map<string, ValueDeclaration>[] = [];
  #index = 0;

  constructor(tokens: readonly Token[]) {
    this.#tokens = tokens;
    this.token = tokens[0];
  }

  get following(): Token {
    return this.#tokens[this.#index + 1] ?? this.token;
  }

  next(): Token {
    const { token } = this;
    if (token.kind !== 'end') this.token = this.#tokens[++this.#index];
    return token;
  }

  /** Consumes one character of the token: inside an expression, `--` is two minus signs. */
  nextCharacter(): string {
    const { token } = this;
    if (token.text.length === 1) this.next();
    else this.token = { ...token, text: token.text.slice(1), start: token.start + 1 };
    return token.text[0];
  }

  at(text: string): boolean {
    return this.token.text === text;
  }

  accept(text: string): boolean {
    if (this.token.text !== text) return false;
    this.next();
    return true;
  }

  expect(text: string, where: string): void {
    if (!this.accept(text)) this.expected(`'${text}' ${where}`);
  }

  expected(what: string): never {
    const { token } = this;
    return fail(`expected ${what}, found ${token.kind === 'end' ? 'the end of the file' : `'${token.text}'`}`, token);
  }

  word(what: string): Token {
    if (this.token.kind !== 'word') this.expected(what);
    return this.next();
  }

  identifier(what: string): Token {
    const token = this.word(what);
    const problem = identifierProblem(token.text);
    if (problem) fail(`expected ${what}, but ${problem}`, token);
    return token;
  }

  /** Items separated by commas, with an optional trailing one, up to and including `close`. */
  list<Item>(close: string, where: string, parseItem: (cursor: Cursor) => Item): Item[] {
    const items: Item[] = [];
    while (!this.at(close)) {
      items.push(parseItem(this));
      if (!this.accept(',')) break;
    }
    this.expect(close, where);
    return items;
  }

  /** From the start of `first` to the end of the last token consumed. */
  spanFrom(first: Span): Span {
    return { source: first.source, start: first.start, end: this.#tokens[this.#index - 1].end };
  }

  openScope(): void {
    this.#scopes.push(new Map());
  }

  closeScope(): void {
    this.#scopes.pop();
  }

  declare(declaration: ValueDeclaration): void {
    const scope = this.#scopes[this.#scopes.length - 1];
    if (scope.has(declaration.name)) fail(`'${declaration.name}' is already declared in this scope`, declaration.span);
    scope.set(declaration.name, declaration);
  }

  findLocal(name: string): ValueDeclaration | undefined {
    for (let depth = this.#scopes.length - 1; depth >= 0; depth--) {
      const declaration = this.#scopes[depth].get(name);
      if (declaration) return declaration;
    }
    return undefined;
  }
}
