/** A text that diagnostics can point into. */
export class Source {
  readonly name: string;
  readonly text: string;
  #lineStarts: number[] | undefined;

  constructor(name: string, text: string) {
    this.name = name;
    this.text = text;
  }

  /** The line and column of a UTF-16 offset, both counted from 1. */
  position(offset: number): { line: number; column: number } {
    const starts = this.#starts();
    let low = 0;
    let high = starts.length - 1;
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (starts[middle] <= offset) low = middle;
      else high = middle - 1;
    }
    return { line: low + 1, column: offset - starts[low] + 1 };
  }

  /** One line, without its line break. */
  line(line: number): string {
    const starts = this.#starts();
    const [start, next] = [starts[line - 1], starts.at(line)];
    if (next === undefined) return this.text.slice(start);
    return this.text.slice(start, next - (this.text.startsWith('\r\n', next - 2) && next - 2 >= start ? 2 : 1));
  }

  #starts(): number[] {
    this.#lineStarts ??= [0, ...Array.from(this.text.matchAll(LINE_BREAK), (match) => match.index + match[0].length)];
    return this.#lineStarts;
  }
}

const LINE_BREAK = /\r\n|[\n\v\f\r\u0085\u2028\u2029]/g;

/** A range of UTF-16 offsets; `end` is exclusive. */
export interface Span {
  readonly source: Source;
  readonly start: number;
  readonly end: number;
}
