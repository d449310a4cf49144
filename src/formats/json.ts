/** Buffers as JSON, which has no numbers that are not finite: those are the strings that `String` gives for them. */
import type { Layout } from '../ir/layout.ts';
import { partLayout } from '../ir/layout.ts';
import type { Type } from '../ir/types.ts';
import { f32 } from '../ir/types.ts';
import type { PlainValue } from '../values/index.ts';
import { unpackValue } from '../values/index.ts';
import { dataError } from './errors.ts';

const NOT_FINITE = /^(nan|-?inf(inity)?)$/i;

function reviveNumber(_key: string, value: unknown): unknown {
  if (value === Infinity || value === -Infinity) throw new Error('a number is too large for any type');
  if (typeof value !== 'string' || !NOT_FINITE.test(value)) return value;
  return value.toLowerCase() === 'nan' ? NaN : value.startsWith('-') ? -Infinity : Infinity;
}

export function parseJson(text: string, origin: string): unknown {
  try {
    // A reviver makes parsing several times slower, and most large files have no strings or vast numbers.
    return JSON.parse(text, /"|e\+?\d{3}|\b\d{200}/i.test(text) ? reviveNumber : undefined);
  } catch (cause) {
    const problem = (cause as Error).message.replace(/\s+/g, ' ');
    throw dataError(`${origin} is not valid JSON: ${problem}`, { cause });
  }
}

export function formatJson(layout: Layout, bytes: Uint8Array): string {
  return formatValue(layout, unpackValue(layout, bytes));
}

function formatValue(layout: Layout, value: PlainValue): string {
  if (Array.isArray(value)) {
    const element = partLayout(layout, 0).layout;
    return `[${value.map((part) => formatValue(element, part)).join(',')}]`;
  }
  if (typeof value === 'object' && layout.kind === 'struct') {
    const members = layout.members.map(
      ({ name, layout: member }) => `${JSON.stringify(name)}:${formatValue(member, value[name])}`,
    );
    return `{${members.join(',')}}`;
  }
  // Most readers of JSON would round a larger integer.
  if (typeof value === 'bigint' && !Number.isSafeInteger(Number(value))) return `"${value}"`;
  if (typeof value !== 'number') return typeof value === 'bigint' ? `${value}` : JSON.stringify(value);
  return Number.isFinite(value) ? formatNumber(layout.type, value) : `"${value}"`;
}

/** Text that reads back as the same value of the type. */
export function formatNumber(type: Type, value: number): string {
  if (Object.is(value, -0)) return '-0.0';
  return String(type === f32 && Number.isFinite(value) && !Number.isSafeInteger(value) ? shortenSingle(value) : value);
}

/** The number with the fewest digits that rounds to the same `f32`: 0.1, and not 0.10000000149011612. */
function shortenSingle(value: number): number {
  for (let digits = 6; digits < 9; digits++) {
    const short = Number(value.toPrecision(digits));
    if (Math.fround(short) === value) return short;
  }
  return Number(value.toPrecision(9));
}
