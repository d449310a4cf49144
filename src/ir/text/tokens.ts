import { errorAt } from '../../base/diagnostics.ts';
import type { Source, Span } from '../../base/source.ts';

const TOKEN = /(?<blank>\s+|;.*)|"(?:[^"\\\n]|\\.)*"|->|-?\d(?:e[+-]\d|[\w.])*|[%@^$]?[\p{XID_Continue}.]+|\S/gu;

interface Token {
  readonly text: string;
  readonly start: number;
  readonly startsLine: boolean;
}

/** The tokens of the text form, in order. A comment runs from `;` to the end of its line. */
export class Tokens {
  readonly #source: Source;
  readonly #tokens: Token[] = [];
  #at = 0;

  constructor(source: Source) {
    this.#source = source;
    let startsLine = true;
    for (const match of source.text.matchAll(TOKEN)) {
      if (match.groups?.blank) startsLine ||= match[0].includes('\n');
      else {
        this.#tokens.push({ text: match[0], start: match.index, startsLine });
        startsLine = false;
      }
    }
    this.#tokens.push({ text: '', start: source.text.length, startsLine: true });
  }

  /** Empty at the end of the text. */
  peek(ahead = 0): string {
    return this.#tokens.at(this.#at + ahead)?.text ?? '';
  }

  get atLineEnd(): boolean {
    return this.#tokens[this.#at].startsLine || this.peek() === '}';
  }

  /** Of the token that was taken last. */
  get span(): Span {
    const { text, start } = this.#tokens[Math.max(0, this.#at - 1)];
    return { source: this.#source, start, end: start + text.length };
  }

  take(): string {
    if (this.peek() === '') this.fail('the text ends too early');
    return this.#tokens[this.#at++].text;
  }

  accept(text: string): boolean {
    if (this.peek() !== text) return false;
    this.#at++;
    return true;
  }

  expect<Text extends string>(...choices: readonly Text[]): Text {
    const text = this.take();
    return choices.find((choice) => choice === text) ?? this.fail(`expected '${choices.join("' or '")}'`);
  }

  matching(pattern: RegExp, what: string): RegExpExecArray {
    return pattern.exec(this.take()) ?? this.fail(`expected ${what}`);
  }

  /** A name after its sigil, without the sigil. */
  name(sigil: '%' | '@' | '^' | '$'): string {
    const text = this.take();
    return text.length > 1 && text.startsWith(sigil) ? text.slice(1) : this.fail(`expected a name with '${sigil}'`);
  }

  integer(): number {
    return Number(this.matching(/^\d+$/, 'a whole number')[0]);
  }

  /** One item or more, with commas between them. */
  list<Item>(item: (index: number) => Item): Item[] {
    const items: Item[] = [];
    do items.push(item(items.length));
    while (this.accept(','));
    return items;
  }

  /** A list, which may be empty, between two brackets. */
  enclosed<Item>(brackets: '()' | '[]' | '{}', item: (index: number) => Item): Item[] {
    this.expect(brackets[0]);
    const items = this.peek() === brackets[1] ? [] : this.list(item);
    this.expect(brackets[1]);
    return items;
  }

  /** Blames the token that was taken last. */
  fail(message: string): never {
    throw errorAt('invalid-shader', message, this.span);
  }
}
