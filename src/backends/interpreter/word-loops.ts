/**
 * The commonest primitives on 32-bit values, each in a loop of its own. V8 can specialise these, as it cannot the one
 * loop that calls every evaluator of the op table. The table remains the definition, and a test holds these to it.
 */
import type { OpName } from '../../ir/ops/index.ts';
import type { ScalarType } from '../../ir/types.ts';
import { f32, i32, u32 } from '../../ir/types.ts';
import type { Column, Lanes, Step } from './state.ts';
import { wordsOf } from './state.ts';

type Numbers = Record<number, number>;
type Loop = (lanes: Lanes, result: Numbers, a: Numbers, b: Numbers, c: Numbers) => void;
type Loops = Partial<Record<OpName, Loop>>;

/** Whatever the bits mean. */
// prettier-ignore
const ON_BITS: Loops = {
  select: (lanes, result, a, b, c) => { for (const i of lanes) result[i] = a[i] ? b[i] : c[i]; },
  bitcast: (lanes, result, a) => { for (const i of lanes) result[i] = a[i]; },
  and: (lanes, result, a, b) => { for (const i of lanes) result[i] = a[i] & b[i]; },
  or: (lanes, result, a, b) => { for (const i of lanes) result[i] = a[i] | b[i]; },
  xor: (lanes, result, a, b) => { for (const i of lanes) result[i] = a[i] ^ b[i]; },
  shl: (lanes, result, a, b) => { for (const i of lanes) result[i] = a[i] << b[i]; },
};

/** Whatever the sign. */
// prettier-ignore
const ON_INTEGERS: Loops = {
  add: (lanes, result, a, b) => { for (const i of lanes) result[i] = a[i] + b[i]; },
  sub: (lanes, result, a, b) => { for (const i of lanes) result[i] = a[i] - b[i]; },
  mul: (lanes, result, a, b) => { for (const i of lanes) result[i] = Math.imul(a[i], b[i]); },
  eq: (lanes, result, a, b) => { for (const i of lanes) result[i] = a[i] === b[i] ? 1 : 0; },
  ne: (lanes, result, a, b) => { for (const i of lanes) result[i] = a[i] !== b[i] ? 1 : 0; },
};

// prettier-ignore
const ON_BOOL: Loops = {
  not: (lanes, result, a) => { for (const i of lanes) result[i] = a[i] ^ 1; },
};

// prettier-ignore
const ON_SIGNED: Loops = {
  not: (lanes, result, a) => { for (const i of lanes) result[i] = ~a[i]; },
  shr: (lanes, result, a, b) => { for (const i of lanes) result[i] = a[i] >> b[i]; },
  div: (lanes, result, a, b) => { for (const i of lanes) result[i] = a[i] / (b[i] || 1); },
  rem: (lanes, result, a, b) => { for (const i of lanes) result[i] = a[i] % (b[i] || 1); },
  min: (lanes, result, a, b) => { for (const i of lanes) result[i] = Math.min(a[i], b[i]); },
  max: (lanes, result, a, b) => { for (const i of lanes) result[i] = Math.max(a[i], b[i]); },
  lt: (lanes, result, a, b) => { for (const i of lanes) result[i] = a[i] < b[i] ? 1 : 0; },
  le: (lanes, result, a, b) => { for (const i of lanes) result[i] = a[i] <= b[i] ? 1 : 0; },
};

// prettier-ignore
const ON_UNSIGNED: Loops = {
  not: ON_SIGNED.not,
  shr: (lanes, result, a, b) => { for (const i of lanes) result[i] = a[i] >>> b[i]; },
  div: (lanes, result, a, b) => { for (const i of lanes) result[i] = (a[i] >>> 0) / (b[i] >>> 0 || 1); },
  rem: (lanes, result, a, b) => { for (const i of lanes) result[i] = (a[i] >>> 0) % (b[i] >>> 0 || 1); },
  min: (lanes, result, a, b) => { for (const i of lanes) result[i] = Math.min(a[i] >>> 0, b[i] >>> 0); },
  max: (lanes, result, a, b) => { for (const i of lanes) result[i] = Math.max(a[i] >>> 0, b[i] >>> 0); },
  lt: (lanes, result, a, b) => { for (const i of lanes) result[i] = a[i] >>> 0 < b[i] >>> 0 ? 1 : 0; },
  le: (lanes, result, a, b) => { for (const i of lanes) result[i] = a[i] >>> 0 <= b[i] >>> 0 ? 1 : 0; },
};

/** These see floats. None may hand an operand on, which could change the bits of a NaN. */
// prettier-ignore
const ON_FLOATS: Loops = {
  add: (lanes, result, a, b) => { for (const i of lanes) result[i] = a[i] + b[i]; },
  sub: (lanes, result, a, b) => { for (const i of lanes) result[i] = a[i] - b[i]; },
  mul: (lanes, result, a, b) => { for (const i of lanes) result[i] = a[i] * b[i]; },
  div: (lanes, result, a, b) => { for (const i of lanes) result[i] = a[i] / b[i]; },
  sqrt: (lanes, result, a) => { for (const i of lanes) result[i] = Math.sqrt(a[i]); },
  floor: (lanes, result, a) => { for (const i of lanes) result[i] = Math.floor(a[i]); },
  eq: (lanes, result, a, b) => { for (const i of lanes) result[i] = a[i] === b[i] ? 1 : 0; },
  ne: (lanes, result, a, b) => { for (const i of lanes) result[i] = a[i] !== b[i] ? 1 : 0; },
  lt: (lanes, result, a, b) => { for (const i of lanes) result[i] = a[i] < b[i] ? 1 : 0; },
  le: (lanes, result, a, b) => { for (const i of lanes) result[i] = a[i] <= b[i] ? 1 : 0; },
};

// prettier-ignore
const ON_FLOAT_BITS: Loops = {
  neg: (lanes, result, a) => { for (const i of lanes) result[i] = a[i] ^ (1 << 31); },
  abs: (lanes, result, a) => { for (const i of lanes) result[i] = a[i] & ~(1 << 31); },
};

/** By the names of both types. A store wraps or rounds, as a conversion must. */
// prettier-ignore
const CONVERSIONS: Partial<Record<string, Loop>> = {
  'i32 u32': ON_BITS.bitcast,
  'u32 i32': ON_BITS.bitcast,
  'i32 f32': (lanes, result, a) => { for (const i of lanes) result[i] = a[i]; },
  'u32 f32': (lanes, result, a) => { for (const i of lanes) result[i] = a[i] >>> 0; },
  'f32 i32': (lanes, result, a) => { for (const i of lanes) result[i] = Math.max(-(2 ** 31), Math.min(a[i], 2 ** 31 - 1)); },
  'f32 u32': (lanes, result, a) => { for (const i of lanes) result[i] = Math.max(0, Math.min(a[i], 2 ** 32 - 1)); },
};

const MIRRORED: Partial<Record<OpName, OpName>> = { gt: 'lt', ge: 'le' };

const floatsOf = (column: Column) => new Float32Array(wordsOf(column).buffer);
const viewOf = (type: ScalarType) => (type === f32 ? floatsOf : wordsOf);

/** `operand` is the first one's type. Gives `undefined` for what has no loop here. */
export function wordLoopOf(
  op: OpName,
  operand: ScalarType,
  type: ScalarType,
  [result, a, b = a, c = a]: readonly Column[],
): Step | undefined {
  if (operand.bits !== 32 || type.bits !== 32) return undefined;
  const mirror = MIRRORED[op];
  if (mirror) return wordLoopOf(mirror, operand, type, [result, b, a]);
  if (operand === f32 && (op === 'min' || op === 'max')) return choosing(result, a, b, op === 'min' ? [b, a] : [a, b]);
  const onNumbers = op === 'convert' ? CONVERSIONS[`${operand.name} ${type.name}`] : operand === f32 && ON_FLOATS[op];
  if (onNumbers) return running(onNumbers, viewOf(type)(result), [a, b, c].map<Numbers>(viewOf(operand)));
  const onWords = ON_BITS[op] ?? loopByType(op, operand);
  return onWords && running(onWords, wordsOf(result), [a, b, c].map(wordsOf));
}

function loopByType(op: OpName, type: ScalarType): Loop | undefined {
  if (type === f32) return ON_FLOAT_BITS[op];
  return ON_INTEGERS[op] ?? (type === i32 ? ON_SIGNED : type === u32 ? ON_UNSIGNED : ON_BOOL)[op];
}

function running(loop: Loop, result: Numbers, [a, b, c]: readonly Numbers[]): Step {
  return (lanes) => loop(lanes, result, a, b, c);
}

/** The bits of `b` where the first of `compared` is the less, and otherwise those of `a`. */
function choosing(result: Column, a: Column, b: Column, compared: readonly Column[]): Step {
  const [chosen, first, second] = [result, a, b].map(wordsOf);
  const [less, greater] = compared.map(floatsOf);
  return (lanes) => {
    for (const lane of lanes) chosen[lane] = less[lane] < greater[lane] ? second[lane] : first[lane];
  };
}
