/** The cases in these folders, and how to run one through a door and check its buffers. */
import { readdirSync, readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { spirvOf } from '../support/spirv.js';

const ARRAYS = {
  ...{ i8: Int8Array, i16: Int16Array, i32: Int32Array, i64: BigInt64Array, f32: Float32Array },
  ...{ u8: Uint8Array, u16: Uint16Array, u32: Uint32Array, u64: BigUint64Array, f64: Float64Array },
};
const SPECIAL_FLOATS = { nan: NaN, inf: Infinity, '-inf': -Infinity, '-0': -0 };

export const read = (name) => readFileSync(new URL(name, import.meta.url), 'utf8');
const SHADER = /\.(wgsl|comp|spvasm|cl)$/;
export const cases = readdirSync(new URL('.', import.meta.url), { recursive: true })
  .filter((name) => SHADER.test(name))
  .map((name) => [name, JSON.parse(read(name.replace(SHADER, '.json')))]);
export const isWgsl = ([name]) => name.endsWith('.wgsl');
export const isOpenCl = ([name]) => name.endsWith('.cl');

const sources = new Map();

/** WGSL stays text, and the rest becomes the words of SPIR-V, which both doors take. */
export function sourceOf(name) {
  if (!sources.has(name)) sources.set(name, name.endsWith('.wgsl') ? read(name) : spirvOf(read(name)));
  return sources.get(name);
}

function toArray(type, values) {
  const parse = /[iu]64/.test(type) ? BigInt : (value) => SPECIAL_FLOATS[value] ?? value;
  return ARRAYS[type].from(values, (value) => parse(value ?? 0));
}

const initialArray = ({ type, data, zeros }) => (data ? toArray(type, data) : new ARRAYS[type](zeros));

/** Zeros, infinities and NaN must be met exactly, whatever the tolerance. */
function isWithin({ type, ulp }, got, wanted) {
  if (!ulp || wanted === 0 || !Number.isFinite(wanted) || !Number.isFinite(got)) return false;
  const [a, b] = new ARRAYS[type.replace('f', 'u')](ARRAYS[type].of(got, wanted).buffer);
  return Math.abs(Number(a - b)) <= ulp;
}

function checkBuffer(buffer, label) {
  const wanted = [...(buffer.expect ? toArray(buffer.type, buffer.expect) : initialArray(buffer))];
  const isFree = (got, index) => buffer.expect?.[index] === null || isWithin(buffer, got, wanted[index]);
  const settled = Array.from(buffer.array, (got, index) => (isFree(got, index) ? wanted[index] : got));
  expect(settled, `${label}, binding ${buffer.binding}`).toEqual(wanted);
}

/** The later runs of a race need threads, which the interpreter does not have, and would take it minutes. */
const runsFor = ({ backend }, { runs, race }) => (race && backend === 'interpreter' ? runs.slice(0, 1) : runs);

export async function runCase(door, settings, testCase) {
  const dispatch = await door(testCase, settings);
  // Later runs refill the same arrays, so only their contents tell one run from the next.
  const arrays = new Map();
  function withArray(buffer) {
    const fresh = initialArray(buffer);
    const key = `${buffer.binding} ${buffer.type} ${fresh.length}`;
    if (arrays.has(key)) arrays.get(key).set(fresh);
    else arrays.set(key, fresh);
    return { ...buffer, array: arrays.get(key) };
  }

  expect(testCase.runs).not.toHaveLength(0);
  for (const [index, run] of runsFor(settings, testCase).entries()) {
    const buffers = run.buffers.map(withArray);
    await dispatch(buffers, run);
    for (const buffer of buffers) checkBuffer(buffer, `run ${index + 1}`);
  }
}
