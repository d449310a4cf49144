import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { hasClang } from '../support/clang.js';
import { hasLlvm } from '../support/llvm.js';
import { hasSpirvTools, spirvOf } from '../support/spirv.js';
import { DOORS, openCl } from './doors.js';

const ARRAYS = {
  ...{ i8: Int8Array, i16: Int16Array, i32: Int32Array, i64: BigInt64Array, f32: Float32Array },
  ...{ u8: Uint8Array, u16: Uint16Array, u32: Uint32Array, u64: BigUint64Array, f64: Float64Array },
};
const SPECIAL_FLOATS = { nan: NaN, inf: Infinity, '-inf': -Infinity, '-0': -0 };
const EFFORTS = ['quick', 'full', 'specialized'];
const SETTINGS = [
  { backend: 'interpreter' },
  ...EFFORTS.map((effort) => ({ backend: 'wasm', effort })),
  ...EFFORTS.map((effort) => ({ backend: 'llvm', effort, cache: false })),
];

const read = (name) => readFileSync(new URL(name, import.meta.url), 'utf8');
const SHADER = /\.(wgsl|comp|spvasm|cl)$/;
const cases = readdirSync(new URL('.', import.meta.url), { recursive: true })
  .filter((name) => SHADER.test(name))
  .map((name) => [name, JSON.parse(read(name.replace(SHADER, '.json')))]);
const isWgsl = ([name]) => name.endsWith('.wgsl');
const isOpenCl = ([name]) => name.endsWith('.cl');

const sources = new Map();

/** WGSL stays text, and the rest becomes the words of SPIR-V, which both doors take. */
function sourceOf(name) {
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

async function runCase(door, settings, testCase) {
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

for (const settings of SETTINGS) {
  const needsLlvm = settings.backend === 'llvm';
  const title = [settings.backend, settings.effort, needsLlvm && '(needs libLLVM)'].filter(Boolean).join(' ');
  describe.skipIf(needsLlvm && !hasLlvm)(title, () => {
    describe.each(Object.entries(DOORS))('through %s', (_name, door) => {
      const run = (file, testCase) => runCase(door, settings, { ...testCase, source: sourceOf(file) });
      test.each(cases.filter(isWgsl))('%s', run);
      test.skipIf(!hasSpirvTools).each(cases.filter((each) => !isWgsl(each) && !isOpenCl(each)))(
        '%s (needs glslang and SPIRV-Tools)',
        run,
      );
    });
    test.skipIf(!hasClang).each(cases.filter(isOpenCl))('%s (needs clang)', (file, testCase) =>
      runCase(openCl, settings, { ...testCase, source: read(file) }),
    );
  });
}
