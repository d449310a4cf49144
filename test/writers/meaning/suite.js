/**
 * The shaders whose meaning a translation must keep, with their expected values.
 *
 * A door is as in `test/cases/doors.js`: given `{ source, entry, constants }`, it gives a function
 * `(buffers, { workgroups })` that runs the shader and changes each `{ binding, role, array }` in place.
 */
import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { loadProblem, TINY_SCALE } from '../../../bench/lib/problem.mjs';
import { cases, isOpenCl, read, runCase, sourceOf } from '../../cases/cases.js';

const KERNELS = fileURLToPath(new URL('../../../bench/kernels/', import.meta.url));

async function checkKernel(name, source, door) {
  const { buffers, workgroups, reference, check } = await loadProblem(KERNELS + name, TINY_SCALE);
  const [got, wanted] = [0, 1].map(() => Object.fromEntries(buffers.map(({ name, data }) => [name, data.slice()])));
  reference(wanted);
  const dispatch = await door({ source });
  await dispatch(
    buffers.map(({ name, binding, role }) => ({ binding, role, array: got[name] })),
    { workgroups },
  );
  expect(check(got, wanted)).toBeNull();
}

function kernel(name) {
  const text = readFileSync(`${KERNELS}${name}/kernel.wgsl`, 'utf8');
  return { name: `kernels/${name}`, text, check: (door) => checkKernel(name, text, door) };
}

/** The later runs of a race test the runtime's threads, which no translation changes. */
function hardCase([name, testCase]) {
  const runs = testCase.race ? testCase.runs.slice(0, 1) : testCase.runs;
  return { name, text: read(name), check: (door) => runCase(door, {}, { ...testCase, runs, source: sourceOf(name) }) };
}

/** `text` is the source, to choose by, and `check(door)` runs it. Those that are not WGSL need Khronos's tools. */
export const SHADERS = [...readdirSync(KERNELS).map(kernel), ...cases.filter((each) => !isOpenCl(each)).map(hardCase)];

/** One test for each shader. They overlap, since most of their time goes in waiting for an outside tool. */
export function testMeaning(door, shaders = SHADERS) {
  for (const { name, check } of shaders) test.concurrent(name, () => check(door));
}
