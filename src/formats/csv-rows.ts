/** From CSV text to rows of cells. */
import type Papa from 'papaparse';
import { dataError } from './errors.ts';

/** Papa Parse. The caller loads it, so that a run without CSV does not pay for that. */
export type CsvLibrary = Pick<typeof Papa, 'parse' | 'unparse'>;

export interface Row {
  readonly line: number;
  /** Trimmed, and without the empty ones at the end. */
  readonly cells: string[];
}

/** What Excel's first line, such as `sep=;`, says. */
export function declaredDelimiter(text: string): string | undefined {
  return /^"?sep=([,;\t|])/i.exec(text)?.[1];
}

/** By the last line with a digit, which is no title. A comma comes last, since beside the others it is a decimal mark. */
export function guessDelimiter(text: string): string {
  let end = text.length;
  while (end > 0 && !/\d/.test(text[end - 1])) end--;
  const line = text.slice(text.lastIndexOf('\n', end - 1) + 1).split('\n', 1)[0];
  const bare = line.replace(/"[^"]*"/g, '_').replaceAll(',\t', ',');
  return [';', '\t', '|'].find((delimiter) => bare.trim().includes(delimiter)) ?? ',';
}

/** Lines end in LF. Those with no values are left out, but `""` is a value that is missing. */
export function splitRows(library: CsvLibrary, text: string, delimiter: string, origin: string): Row[] {
  const rows: Row[] = [];
  let [line, start] = [1, 0];
  library.parse<string[]>(text, {
    delimiter,
    newline: '\n',
    step({ data, errors, meta: { cursor } }) {
      if (errors.length > 0) throw dataError(`${origin}, line ${line}: a quote is misplaced or not closed`);
      const cells = data.map((cell) => cell.trim());
      while (cells.at(-1) === '') cells.pop();
      if (cells.length > 0) rows.push({ line, cells });
      else if (data.length === 1 && text[start] === '"') rows.push({ line, cells: [''] });
      for (; start < cursor; start++) if (text[start] === '\n') line++;
    },
  });
  return rows;
}
