/** Readers of option values. What they refuse is the command line's fault. */
import { InvalidArgumentError } from 'commander';
import { HeddleError } from '../base/diagnostics.ts';
import type { ImageSize } from '../formats/pixels.ts';
import type { SettingOptions, Settings } from '../runtime/index.ts';
import { resolveSettings } from '../runtime/index.ts';

/** A fault in the command line that only shows once its options are taken together. */
export class UsageError extends Error {}

export type Assignments<Value = string> = ReadonlyMap<string, Value>;

/** Makes the reader of a `NAME=VALUE` option that may be repeated. */
export function assignmentsOf<Value>(read: (text: string) => Value) {
  return (text: string, earlier: Assignments<Value> = new Map()): Assignments<Value> => {
    const [, name, value] = /^([^=]+)=(.+)$/s.exec(text) ?? [];
    if (name === undefined) throw new InvalidArgumentError('It needs a name, then =, then a value.');
    if (earlier.has(name)) throw new InvalidArgumentError(`'${name}' is given twice.`);
    return new Map([...earlier, [name, read(value)]]);
  };
}

/** `NAME=VALUE`, or `NAME` for 1, as C compilers have it. */
export function readDefine(text: string, earlier: Assignments = new Map()): Assignments {
  const [, name, value = '1'] = /^([A-Za-z_]\w*)(?:=(.*))?$/.exec(text) ?? [];
  if (name === undefined) throw new InvalidArgumentError('It needs an identifier, and perhaps = and one line of text.');
  return new Map([...earlier, [name, value]]);
}

export function readCount(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('It needs a whole number.');
  return Number(text);
}

export function readCounts(text: string): number[] {
  if (!/^\d+(,\d+){0,2}$/.test(text)) {
    throw new InvalidArgumentError('It needs one to three whole numbers, such as 64 or 640,480.');
  }
  return text.split(',').map(Number);
}

export function readSize(text: string): ImageSize {
  const [, width, height] = /^([1-9]\d*)x([1-9]\d*)$/.exec(text) ?? [];
  if (width === undefined) throw new InvalidArgumentError('It needs a width and a height, such as 640x480.');
  return { width: Number(width), height: Number(height) };
}

/** Timers cannot wait for longer. */
const MOST_SECONDS = 2_000_000;

export function readSeconds(text: string): number {
  const seconds = Number(text);
  if (seconds > 0 && seconds <= MOST_SECONDS) return seconds;
  throw new InvalidArgumentError(`It needs a number above 0 and at most ${MOST_SECONDS}.`);
}

export function readConstant(text: string): number | bigint | boolean {
  if (/^-?\d+$/.test(text) && !Number.isSafeInteger(Number(text))) return BigInt(text);
  if (text === 'true' || text === 'false') return text === 'true';
  if (text.trim() !== '' && Number.isFinite(Number(text))) return Number(text);
  throw new InvalidArgumentError('The value must be a number, true or false.');
}

/** From the options, then the environment. */
export function readSettings(options: SettingOptions): Settings {
  try {
    return resolveSettings(options);
  } catch (cause) {
    throw cause instanceof HeddleError ? new UsageError(cause.message, { cause }) : cause;
  }
}
