/** Buffers as CSV. Where a file could be read in two ways, it is refused. */
import { dataViewOf, decodeFloat, readBits, writeBits } from '../ir/bits.ts';
import { cellBits, misfit } from './cells.ts';
import { findColumns, matchColumns } from './column-names.ts';
import { isNumber, looksLikeValue, mayBeGrouped, readFloat, readInteger } from './csv-numbers.ts';
import type { CsvLibrary, Row } from './csv-rows.ts';
import { declaredDelimiter, guessDelimiter, splitRows } from './csv-rows.ts';
import { dataError } from './errors.ts';
import { formatNumber } from './json.ts';
import type { Table, TableData } from './table.ts';
import { allocateRows, hasMembers, rowsIn, rowsOfShape } from './table.ts';
import { decodeText } from './text.ts';

/** How far down a header is looked for. */
const MOST_TITLE_ROWS = 100;

interface Sheet {
  readonly origin: string;
  readonly delimiter: string;
  readonly header: Row | undefined;
  readonly rows: readonly Row[];
}

const quote = (cell: string): string => JSON.stringify(cell.length > 40 ? `${cell.slice(0, 40)}…` : cell);

function refuse({ origin }: Sheet, { line }: Row, problem: string): never {
  throw dataError(`${origin}, line ${line}: ${problem}`);
}

export function decodeCsv(library: CsvLibrary, table: Table, file: Uint8Array, origin: string): TableData {
  const sheet = readSheet(library, table, decodeText(file, origin, 'windows-1252').replace(/\r\n?/g, '\n'), origin);
  const { header, rows } = sheet;
  if (rows.length === 0) throw dataError(`${origin} has no values`);
  const positions = header
    ? matchColumns(table, namesIn(header), `${origin}, line ${header.line}`)
    : allPositions(rows);
  checkWidths(sheet);
  checkMarks(sheet, positions);
  const shape = [rows.length, positions.length];
  const bytes = allocateRows(table, header ? rows.length : rowsOfShape(table, shape, origin), origin);
  storeCells(sheet, positions, table, new DataView(bytes.buffer));
  return { bytes, shape };
}

function readSheet(library: CsvLibrary, table: Table, text: string, origin: string): Sheet {
  const declared = declaredDelimiter(text);
  const split = (delimiter: string): Sheet => {
    const rows = splitRows(library, text, delimiter, origin).slice(declared ? 1 : 0);
    return { origin, delimiter, ...findHeader(table, rows) };
  };
  const sheet = split(declared ?? guessDelimiter(text));
  const doubtful = !declared && sheet.delimiter === ',' && doubtfulPair(table, sheet);
  if (!doubtful) return sheet;
  if (sheet.header && namesEveryColumn(table, sheet.header)) return split(';');
  const pair = quote(doubtful.cells.join(','));
  const fix = 'write it with a decimal point or none, or add the first line "sep=;" for one, or "sep=," for two';
  return refuse(sheet, doubtful, `${pair} may be one number or two; ${fix}`);
}

/** Where one column is wanted, a row such as `1,5` if the whole file may be numbers with commas in them. */
function doubtfulPair({ columns, rowCount }: Table, { header, rows }: Sheet): Row | undefined {
  if (columns.length > 1 || (header && header.cells.length > 1) || rowCount === 2 * rows.length) return undefined;
  const mayBeOne = (text: string): boolean =>
    columns[0].type.family === 'float' ? isNumber(text) : /^[-+]?\d+(,\d{3}|,0+)?$/.test(text);
  return rows.every(({ cells }) => mayBeOne(cells.join(','))) ? rows.find(({ cells }) => cells.length > 1) : undefined;
}

/** An apostrophe marks text for a spreadsheet. */
const namesIn = ({ cells }: Row): string[] => cells.map((cell) => cell.replace(/^'/, ''));

function namesEveryColumn(table: Table, row: Row): boolean {
  return row.cells.length >= table.columns.length && !findColumns(table, namesIn(row)).includes(undefined);
}

/** The header is the row that names the columns, or else the last one of text. Titles come before it. */
function findHeader(table: Table, all: readonly Row[]): Pick<Sheet, 'header' | 'rows'> {
  const top = all.slice(0, MOST_TITLE_ROWS);
  const countUntil = (test: (row: Row) => boolean): number => (top.some(test) ? top.findIndex(test) : top.length);
  const beforeNumbers = top.slice(
    0,
    countUntil(({ cells }) => cells.some(isNumber) && cells.every((cell) => cell === '' || isNumber(cell))),
  );
  const named = beforeNumbers.findIndex((row) => namesEveryColumn(table, row));
  if (named >= 0) return { header: all[named], rows: all.slice(named + 1) };
  let start = countUntil(({ cells }) => !cells[0].startsWith('# ') && cells.some(looksLikeValue));
  while (start > 0 && start < all.length && mayBeLoneValue(all[start - 1], all[start])) start--;
  const [last, rows] = [start > 0 ? all[start - 1] : undefined, all.slice(start)];
  const isTitle = !last || last.cells.filter(Boolean).length === 1;
  const isOverIndex = last?.cells.length === 2 && last.cells[0] === '' && rows[0]?.cells.length === 2;
  return { header: isTitle && !isOverIndex ? undefined : last, rows };
}

/** At the top of a single column, `""` or `about 1.5` must not pass for a title. */
function mayBeLoneValue({ cells }: Row, next: Row): boolean {
  return cells.length === 1 && next.cells.length === 1 && /^(\S+ [-+]?\d+[.,]\d+)?$/.test(cells[0]);
}

/** A table need not begin in a sheet's first column. */
function allPositions(rows: readonly Row[]): number[] {
  const margin = rows.reduce((least, { cells }) => Math.min(least, cells.findIndex(Boolean)), Infinity);
  return [...rows[0].cells.keys()].slice(Math.max(margin, 0));
}

function checkWidths(sheet: Sheet): void {
  const { header, rows } = sheet;
  const { cells: model, line } = header ?? rows[0];
  // Under a header, an empty cell matters only in a column that is used.
  const odd = rows.find(({ cells }) => cells.length > model.length || (!header && cells.length < model.length));
  if (!odd) return;
  const count = `${odd.cells.length} ${odd.cells.length === 1 ? 'cell' : 'cells'}`;
  const problem = `${quote(odd.cells.join(sheet.delimiter))} has ${count}, but line ${line} has ${model.length}`;
  refuse(sheet, odd, `${problem}; fill every cell, and quote any that holds a ${quote(sheet.delimiter)}`);
}

interface Sighting {
  readonly row: Row;
  readonly cell: string;
}

/** The first number with this mark, and whether any shows that it is a decimal mark. */
function findMark({ rows }: Sheet, positions: readonly number[], mark: string): [Sighting | undefined, boolean] {
  let first: Sighting | undefined;
  for (const row of rows) {
    for (const position of positions) {
      const cell = row.cells.at(position);
      if (!cell?.includes(mark) || !isNumber(cell)) continue;
      first ??= { row, cell };
      if (!mayBeGrouped(cell)) return [first, true];
    }
  }
  return [first, false];
}

/** A file has one decimal mark. Semicolons suggest a comma and anything else a point, and the other needs proof. */
function checkMarks(sheet: Sheet, positions: readonly number[]): void {
  const [[point, isPointSure], [comma, isCommaSure]] = ['.', ','].map((mark) => findMark(sheet, positions, mark));
  const fix = 'save the file with one decimal mark and no thousands separators';
  if (point && comma) {
    const [odd, other] = isCommaSure ? [point, comma] : [comma, point];
    refuse(
      sheet,
      odd.row,
      `${quote(odd.cell)} is ambiguous beside ${quote(other.cell)} on line ${other.row.line}; ${fix}`,
    );
  }
  const [unusual, isSure] = sheet.delimiter === ';' ? [point, isPointSure] : [comma, isCommaSure];
  if (!unusual || isSure) return;
  const { row, cell } = unusual;
  const choices = `${cell.replace(/[.,]/, '')} or ${cell}0`;
  refuse(sheet, row, `${quote(cell)} may have a thousands separator or a decimal mark; write it as ${choices}`);
}

function storeCells(sheet: Sheet, positions: readonly number[], table: Table, view: DataView): void {
  const { columns, start, stride } = table;
  let index = 0;
  for (const row of sheet.rows) {
    for (const position of positions) {
      const cell = row.cells.at(position) ?? '';
      const { type, offset } = columns[index % columns.length];
      const value = type.family === 'float' ? readFloat(cell) : readInteger(cell);
      const bits = value === undefined ? undefined : cellBits(type, value);
      if (bits === undefined)
        refuse(sheet, row, isNumber(cell) ? misfit(table, index, quote(cell)) : notANumber(cell, position));
      writeBits(view, start + Math.floor(index++ / columns.length) * stride + offset, type, bits);
    }
  }
}

function notANumber(cell: string, position: number): string {
  if (cell === '') return `column ${position + 1} is empty; give it a number, which for a float may be NaN`;
  const fix = 'write numbers with no units or thousands separators, and commas, semicolons or tabs between them';
  return `${quote(cell)}, in column ${position + 1}, is not a number; ${fix}`;
}

/** Only structs have a header. `rowsPerLine` puts several rows side by side, as for a picture. */
export function encodeCsv(library: CsvLibrary, table: Table, bytes: Uint8Array, rowsPerLine = 1): string {
  const { columns, start, stride } = table;
  const view = dataViewOf(bytes);
  const formatRow = (row: number): string[] =>
    columns.map(({ type, offset }) => {
      const bits = readBits(view, start + row * stride + offset, type);
      return type.family === 'float' ? formatNumber(type, decodeFloat(type, bits)) : String(bits);
    });
  const lines = Array.from({ length: rowsIn(table, bytes) / rowsPerLine }, (_, line) => {
    let text = formatRow(line * rowsPerLine).join(',');
    for (let row = 1; row < rowsPerLine; row++) text += `,${formatRow(line * rowsPerLine + row).join(',')}`;
    return `${text}\n`;
  });
  const header = hasMembers(table) ? `${library.unparse([columns.map(({ path }) => asText(path))])}\n` : '';
  // Without this line, two columns of whole numbers would read back as ambiguous.
  return (rowsPerLine === 2 && columns.length === 1 ? 'sep=,\n' : header) + lines.join('');
}

/** A spreadsheet would take `=a` for a formula, and `true` or `inf` for a value. */
function asText(name: string): string {
  return /^[\p{L}_[]/u.test(name) && !looksLikeValue(name) ? name : `'${name}`;
}
