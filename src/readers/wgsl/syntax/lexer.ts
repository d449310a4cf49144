import { checkLimit, checkSourceLength } from '../../../base/limits.ts';
import type { Source, Span } from '../../../base/source.ts';
import { fail } from '../errors.ts';

/** A `word` is an identifier, a keyword or a context-dependent name. */
export type TokenKind = 'word' | 'number' | 'symbol' | 'template-start' | 'template-end' | 'end';

export interface Token extends Span {
  kind: TokenKind;
  readonly text: string;
}

const BLANK = /(?:[ \t-\r\u0085\u200e\u200f\u2028\u2029]+|\/\/[^\n-\r\u0085\u2028\u2029]*)/y;
const COMMENT_MARK = /\/\*|\*\//g;
const ASCII_WORD = /\w+/y;
const DECIMAL = /(?:\d*\.\d+|\d+\.)(?:e[+-]?\d+|E[+-]?\d+)?[fh]?|\d+[eE][+-]?\d+[fh]?|(?:0|[1-9]\d*)[iufh]?/y;
const HEXADECIMAL =
  /0[xX](?:(?:[\da-fA-F]*\.[\da-fA-F]+|[\da-fA-F]+\.)(?:[pP][+-]?\d+[fh]?)?|[\da-fA-F]+(?:[pP][+-]?\d+[fh]?|[iu])?)/y;
const SYMBOL = /[()[\]{},.:;@~]|&&|\|\||\+\+|--|->|(?:<<|>>|[-+*/%&|^<>=!])=?/y;

/** Building this pattern takes longer than reading a small shader, so it waits for the first non-ASCII name. */
let unicodeWord: RegExp | undefined;

function endOfMatch(pattern: RegExp, text: string, at: number): number {
  pattern.lastIndex = at;
  return pattern.test(text) ? pattern.lastIndex : at;
}

function isDigit(code: number): boolean {
  return code >= 48 && code <= 57;
}

function skipBlockComment(source: Source, start: number): number {
  COMMENT_MARK.lastIndex = start;
  let depth = 0;
  do {
    const mark = COMMENT_MARK.exec(source.text);
    if (!mark) fail('this block comment is never closed', { source, start, end: start + 2 });
    depth += mark[0] === '/*' ? 1 : -1;
  } while (depth > 0);
  return COMMENT_MARK.lastIndex;
}

function skipBlank(source: Source, from: number): number {
  for (let at = from; ;) {
    const next = source.text.startsWith('/*', at) ? skipBlockComment(source, at) : endOfMatch(BLANK, source.text, at);
    if (next === at) return at;
    at = next;
  }
}

function endOfWord(text: string, start: number): number {
  const end = endOfMatch(ASCII_WORD, text, start);
  if (end === text.length || text.charCodeAt(end) < 128) return end;
  unicodeWord ??= new RegExp('[_\\p{XID_Start}]\\p{XID_Continue}*', 'uy');
  return endOfMatch(unicodeWord, text, start);
}

function scan(source: Source, start: number): Token {
  const { text } = source;
  const code = text.charCodeAt(start);
  let kind: TokenKind = 'symbol';
  let end: number;
  if (isDigit(code) || (text[start] === '.' && isDigit(text.charCodeAt(start + 1)))) {
    kind = 'number';
    const isHexadecimal = text[start + 1] === 'x' || text[start + 1] === 'X';
    end = endOfMatch(isHexadecimal ? HEXADECIMAL : DECIMAL, text, start);
  } else if ((end = endOfMatch(SYMBOL, text, start)) === start) {
    kind = 'word';
    end = endOfWord(text, start);
  }
  // Refusing `00` at once saves scanning a long run of zeros again from each.
  if (end === start || (kind === 'number' && isDigit(text.charCodeAt(end)))) {
    fail(kind === 'number' ? 'malformed number' : 'this character cannot appear here', { source, start, end: end + 1 });
  }
  return { kind, text: text.slice(start, end), source, start, end };
}

/** Pairs each `<` after a word with a later `>`, by the specification's template list discovery. */
class TemplateFinder {
  readonly #pending: { token: Token; depth: number }[] = [];
  #depth = 0;

  /** Whether a `>` at this point ends a template list. If so, the list's `<` is marked. */
  closes(): boolean {
    const candidate = this.#pending.at(-1);
    if (candidate?.depth !== this.#depth) return false;
    candidate.token.kind = 'template-start';
    this.#pending.pop();
    return true;
  }

  see(token: Token, previous: Token | undefined): void {
    switch (token.text) {
      case '<':
        if (previous?.kind === 'word' && previous.text !== 'true' && previous.text !== 'false') {
          this.#pending.push({ token, depth: this.#depth });
        }
        break;
      case '(':
      case '[':
        this.#depth++;
        break;
      case ')':
      case ']':
        this.#dropInnermost();
        this.#depth = Math.max(0, this.#depth - 1);
        break;
      case '&&':
      case '||':
        this.#dropInnermost();
        break;
      case ';':
      case '{':
      case ':':
      case '=':
        this.#depth = 0;
        this.#pending.length = 0;
        break;
      default:
        if (isCompoundAssignment(token)) this.#pending.length = 0;
    }
  }

  #dropInnermost(): void {
    while (this.#pending.at(-1)?.depth === this.#depth) this.#pending.pop();
  }
}

export function isCompoundAssignment({ text }: Token): boolean {
  return text.endsWith('=') && (text.length === 3 || '+-*/%&|^'.includes(text[0]));
}

/** The tokens of a module, ending with one of kind `end`. */
export function tokenize(source: Source): Token[] {
  const { text } = source;
  checkSourceLength(source);
  const nullAt = text.indexOf('\0');
  if (nullAt >= 0) fail('a shader must not contain a null character', { source, start: nullAt, end: nullAt + 1 });
  const tokens: Token[] = [];
  const templates = new TemplateFinder();
  let token: Token | undefined;
  for (let start = skipBlank(source, 0); start < text.length; start = skipBlank(source, token.end)) {
    const previous = token;
    if (text[start] === '>' && templates.closes()) {
      token = { kind: 'template-end', text: '>', source, start, end: start + 1 };
    } else {
      token = scan(source, start);
      if (token.kind === 'symbol') templates.see(token, previous);
    }
    checkLimit('number of tokens', tokens.push(token), token);
  }
  tokens.push({ kind: 'end', text: '', source, start: text.length, end: text.length });
  return tokens;
}
