import { expect, onTestFinished, test, vi } from 'vitest';
import { Guards } from '../../src/analysis/guards.ts';
import { verifyKernel } from '../../src/ir/verifier.ts';
import { dropZeroFills } from '../../src/passes/drop-zero-fills.ts';
import { kernelOf, lowered, operationsOf, run, shaderOf, tidy } from '../analysis/kernels.js';

/** The interpreter also throws if a byte is read that was never written. */
function expectFill(body, options, filled) {
  const source = shaderOf(body, options);
  const kernel = tidy(lowered(source));
  dropZeroFills(kernel);
  verifyKernel(kernel);
  expect(operationsOf(kernel.entry.body, 'declare').map(({ attribute }) => attribute)).toEqual([filled]);
  for (const a of [0, 1, 3]) expect(run(kernel, [a])).toEqual(run(lowered(source), [a]));
}

const READ = 'out[lid.x] += m[(lid.x + p.a) % 8u];';
const FILL = 'for (var i = 0u; i < 8u; i++)';

test.each([
  [`${FILL} { m[i] = i; } ${READ}`, false],
  [`for (var i = 0u; i < 4u; i++) { for (var j = 0u; j < 2u; j++) { m[2u * i + j] = i; } } ${READ}`, false],
  [`if (p.a > 0u) { ${FILL} { m[7u - i] = i; } ${READ} }`, false],
  ['m[0] = 1u; m[1] = 2u; out[0] = m[p.a & 1u];', false],
  ['m[0] = 1u; m[1] = 2u; out[0] = m[p.a & 3u];', true],
  [`for (var i = 0u; i < 7u; i++) { m[i] = i; } ${READ}`, true],
  [`${FILL} { m[i] += i; } ${READ}`, true],
  [`${FILL} { m[i] = i; ${READ} } ${READ}`, true],
  [`${FILL} { if (i != p.a) { m[i] = i; } } ${READ}`, true],
  [`${FILL} { m[i] = i; if (i == p.a) { break; } } ${READ}`, true],
  [`if (p.a > 0u) { ${FILL} { m[i] = i; } } ${READ}`, true],
])('private: %s keeps its fill: %s', (body, filled) => {
  expectFill(`var m: array<u32, 8>; ${body}`, { size: 8 }, filled);
});

test('the proof for an array with many writes and reads looks at each a few times', () => {
  const length = 200;
  const each = (statement) => Array.from({ length }, (_, index) => statement(`m[${index}]`)).join(' ');
  const kernel = kernelOf(`var m: array<u32, ${length}>;
    ${each((element) => `${element} = id.x;`)}
    m[m[p.a % ${length}u] % ${length}u] = 1u;
    ${each((element) => `out[0] = ${element};`)}`);
  const lookUps = vi.spyOn(Guards.prototype, 'of');
  onTestFinished(() => lookUps.mockRestore());
  expect(dropZeroFills(kernel)).toBe(true);
  expect(lookUps.mock.calls.length).toBeLessThan(20 * length);
});

const WAIT = 'workgroupBarrier();';

test.each([
  [`m[lid.x] = id.x; ${WAIT} ${READ}`, 8, false],
  [`m[lid.y * 4u + lid.x] = id.x; ${WAIT} if (lid.y == 0u) { ${READ} }`, '4, 2', false],
  [`if (lid.x < 8u) { m[lid.x] = id.x; } ${WAIT} ${READ}`, 12, false],
  [`for (var i = lid.x; i < 8u; i += 3u) { m[i] = i; } ${WAIT} ${READ}`, 3, false],
  [`for (var t = 0u; t < p.a; t++) { m[lid.x] = t; ${WAIT} ${READ} ${WAIT} }`, 8, false],
  [`m[lid.x] = id.x; for (var t = 0u; t < p.a; t++) { ${WAIT} ${READ} }`, 8, false],
  [`for (var t = 0u; t < p.a; t++) { m[lid.x] = t; ${WAIT} } ${WAIT} ${READ}`, 8, true],
  [`for (var t = 0u; t < p.a; t++) { m[lid.x / 2u + 4u * (t % 2u)] = t; ${WAIT} ${READ} ${WAIT} }`, 8, true],
  [`m[lid.x] = id.x; ${WAIT} ${READ}`, 7, true],
  [`if (id.x < p.a) { m[lid.x] = id.x; } ${WAIT} ${READ}`, 8, true],
  [`${WAIT} m[lid.x] = id.x; out[lid.x] = m[lid.x ^ (p.a & 8u)];`, 8, true],
  [`m[lid.x] = id.x; if (p.a > 0u) { ${WAIT} } out[lid.x] = m[lid.x ^ (p.a & 8u)];`, 8, true],
])('workgroup: %s with the size %s keeps its fill: %s', (body, size, filled) => {
  expectFill(body, { size, declarations: 'var<workgroup> m: array<u32, 8>;' }, filled);
});

test.each([
  ['atomicStore(&m[lid.x], 1u);', false],
  ['atomicAdd(&m[lid.x], 1u);', true],
])('%s keeps the fill: %s', (write, filled) => {
  const declarations = 'var<workgroup> m: array<atomic<u32>, 8>;';
  expectFill(`${write} ${WAIT} out[lid.x] = atomicLoad(&m[7u - lid.x]);`, { size: 8, declarations }, filled);
});
