import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { loadProblem } from '../../bench/lib/problem.mjs';
import { compile } from '../../src/api/index.ts';
import { describeOpenCl } from '../opencl/support.js';
import { OPENCL_MUTANTS, WGSL_MUTANTS } from './mutants.js';

const KERNELS = fileURLToPath(new URL('../../bench/kernels/', import.meta.url));

/** No size is then a multiple of its workgroup's. Only one sample in 2,500 lies above the histogram's last bin. */
const scaleOf = (name) => (name === 'histogram' ? 0.003 : 0.0006);

const copyArrays = ({ buffers }) => Object.fromEntries(buffers.map(({ name, data }) => [name, data.slice()]));

function spell({ kind, variable, line, other }) {
  if (kind === 'race') return `${variable} ${[line, other.line].sort((a, b) => a - b).join('/')}`;
  return kind === 'out-of-bounds' ? `${variable} ${line}` : `${kind} ${line}`;
}

async function sanitise(source, language, problem) {
  const { workgroups, workgroupSize: local } = problem;
  const arrays = copyArrays(problem);
  const bytes = Object.entries(arrays).map(([name, { buffer }]) => [name, new Uint8Array(buffer)]);
  const kernel = (await compile(source, { language, sanitize: true })).kernel();
  const global = workgroups.map((count, axis) => count * local[axis]);
  const { findings } = await (language === 'opencl'
    ? kernel.run(
        bytes.map(([, each]) => each),
        { global, local },
      )
    : kernel.run(Object.fromEntries(bytes), { workgroups }));
  return { arrays, findings };
}

function mutate(source, { line, text, replacement }) {
  const lines = source.split('\n');
  expect(lines[line - 1]).toMatch(text);
  return lines.with(line - 1, lines[line - 1].replace(text, replacement)).join('\n');
}

function describeKernels(language, file, mutants) {
  describe.each(readdirSync(KERNELS))('%s', async (name) => {
    const source = readFileSync(`${KERNELS}${name}/${file}`, 'utf8');
    const problem = await loadProblem(KERNELS + name, scaleOf(name));

    test('has no findings, and the right results', async () => {
      const { arrays, findings } = await sanitise(source, language, problem);
      const wanted = copyArrays(problem);
      problem.reference(wanted);
      expect(findings).toEqual([]);
      expect(problem.check(arrays, wanted)).toBeNull();
    });

    test.each(mutants[name])('without $text in line $line', async (mutant) => {
      const { findings } = await sanitise(mutate(source, mutant), language, problem);
      expect(new Set(findings.map(spell))).toEqual(new Set(mutant.findings));
    });
  });
}

describe("the benchmark's kernels in WGSL", () => describeKernels('wgsl', 'kernel.wgsl', WGSL_MUTANTS));
describeOpenCl("the benchmark's kernels in OpenCL", () => describeKernels('opencl', 'kernel.cl', OPENCL_MUTANTS));
