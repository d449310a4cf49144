import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { loadProblem, TINY_SCALE } from '../../bench/lib/problem.mjs';
import { hasLlvm } from '../support/llvm.js';
import { describeOpenCl, runOpenCl } from './support.js';

const KERNELS = fileURLToPath(new URL('../../bench/kernels/', import.meta.url));

async function checkKernel(name, options) {
  const { buffers, workgroups, workgroupSize: local, reference, check } = await loadProblem(KERNELS + name, TINY_SCALE);
  const [got, wanted] = [0, 1].map(() => Object.fromEntries(buffers.map(({ name, data }) => [name, data.slice()])));
  reference(wanted);
  const args = Object.values(got).map(({ buffer }) => new Uint8Array(buffer));
  const global = workgroups.map((count, axis) => count * local[axis]);
  await runOpenCl(readFileSync(`${KERNELS}${name}/kernel.cl`, 'utf8'), args, { global, local, ...options });
  expect(check(got, wanted)).toBeNull();
}

describeOpenCl("the benchmark's kernels", () => {
  const names = readdirSync(KERNELS);
  const relaxed = { buildOptions: '-cl-fast-relaxed-math', effort: 'specialized' };
  test.each(names)('%s', (name) => checkKernel(name, { backend: 'wasm' }));
  test.each(names)('%s, relaxed', (name) => checkKernel(name, { backend: 'wasm', ...relaxed }));
  test.skipIf(!hasLlvm).each(names)('%s, relaxed (needs libLLVM)', (name) =>
    checkKernel(name, { backend: 'llvm', ...relaxed }),
  );
});
