/** Numbers as spreadsheets and programs spell them. */
const DECIMAL = /^([-+]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:e([-+]?\d+))?$/i;
const WORDS = new Map([
  ['nan', NaN],
  ['inf', Infinity],
  ['infinity', Infinity],
  ['∞', Infinity],
  ['true', 1],
  ['false', 0],
]);
/** No integer type has more. */
const MOST_DIGITS = 20;

/** A comma is a decimal mark. */
const plain = (cell: string): string => cell.replace(',', '.').replace('−', '-');

function wordValue(text: string): number | undefined {
  const value = WORDS.get(text.replace(/^[-+]/, '').toLowerCase());
  return value !== undefined && text.startsWith('-') ? -value : value;
}

export function isNumber(cell: string): boolean {
  const text = plain(cell);
  return DECIMAL.test(text) || wordValue(text) !== undefined;
}

/** Whether a cell is meant as a value, even a bad one such as `12 kg` or `N/A`, and so is no name or title. */
export function looksLikeValue(cell: string): boolean {
  if (isNumber(cell) || /^(#?n\/?a|null|none|#[a-z/0]+[!?]|[-–—?])$/i.test(cell)) return true;
  return /^[-+−(.,=\p{Sc} ]*\p{Nd}/u.test(cell) && !/\p{L}{3}/u.test(cell);
}

/** `undefined` if the cell is no number or too large for any float. An integer that rounding would change is a bigint. */
export function readFloat(cell: string): number | bigint | undefined {
  const text = plain(cell);
  if (!DECIMAL.test(text)) return wordValue(text);
  const value = Number(text);
  if (Math.abs(value) <= Number.MAX_SAFE_INTEGER) return value;
  if (!Number.isFinite(value)) return undefined;
  return /^-?\d{1,20}$/.test(text) && String(value) !== text ? BigInt(text) : value;
}

/** Exact, however it is spelt: `1.20e2` is 120, and `1.00000000000000000001` is `undefined`. */
export function readInteger(cell: string): number | bigint | undefined {
  if (/^-?\d{1,15}$/.test(cell)) return Number(cell);
  const text = plain(cell);
  const match = DECIMAL.exec(text);
  if (!match) return wordValue(text);
  const [, sign, whole, fraction = '', exponent = '0'] = match;
  const digits = (whole + fraction).replace(/^0+/, '');
  if (digits === '') return 0;
  const length = digits.length - fraction.length + Number(exponent);
  if (length < 1 || length > MOST_DIGITS || /[1-9]/.test(digits.slice(length))) return undefined;
  return BigInt(sign + digits.slice(0, length).padEnd(length, '0'));
}

/** Whether the mark may separate thousands, as in `1,234` or `1.234`. */
export function mayBeGrouped(cell: string): boolean {
  return /^[-+−]?[1-9]\d{0,2}[.,]\d{3}$/.test(cell);
}
