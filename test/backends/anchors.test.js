import { expect, test } from 'vitest';
import { encodeWasm } from '../../src/backends/wasm/index.ts';
import { ANCHOR_OFFSET } from '../../src/backends/wasm/data.ts';
import { unsigned, V128 } from '../../src/backends/wasm/instructions.ts';
import { f32, vector } from '../../src/ir/types.ts';
import { kernel, storage, tabulate } from './kernels.js';

const BUFFER = storage(0);
const LANES = vector(f32, 4);
const ANCHOR = Buffer.from([...V128.store.bytes, 0, ...unsigned(ANCHOR_OFFSET)]).toString('latin1');

function countAnchors(fill) {
  const { code } = encodeWasm(kernel(fill), { relaxedSimd: false });
  return Buffer.from(code).toString('latin1').split(ANCHOR).length - 1;
}

test('a computed invariant is anchored once, and a loaded one never', () => {
  const anchors = countAnchors((builder, end) => {
    const loaded = builder.read(LANES, BUFFER, 0);
    const computed = builder.mul(loaded, loaded);
    for (const start of [0, 16])
      builder.count(start, end, 16, (at) => builder.write(BUFFER, at, builder.add(loaded, computed)));
  });
  expect(anchors).toBe(1);
});

test('a long sum of loads is anchored before it fills the registers, and a short one is not', () => {
  const sumOf = (terms) => (builder) => {
    const load = (term) => builder.read(LANES, BUFFER, term * 16);
    const rest = tabulate(terms - 1, (term) => term + 1);
    builder.write(
      BUFFER,
      0,
      rest.reduce((sum, term) => builder.add(sum, load(term)), load(0)),
    );
  };
  expect(countAnchors(sumOf(8))).toBe(0);
  expect(countAnchors(sumOf(40))).toBe(3);
});
