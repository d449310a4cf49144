import { expect, test } from 'vitest';
import { bool, f32, u32, vector } from '../../src/ir/types.ts';
import { zero } from '../../src/ir/values.ts';
import { kernel, load, onEveryEngine, seeded, storage, store, tabulate, vectorOf } from './kernels.js';

const [OUTPUT, INPUT] = tabulate(2, storage);
const random = seeded(3);
const randomLanes = (scalar, lanes) => tabulate(lanes, () => random(scalar === bool ? 2 : undefined));

/** Gives a function from the input's lanes to those of the values that `compute` gives. */
function compile(engine, type, compute) {
  let words = 0;
  const run = engine.compile(
    kernel((builder) => {
      for (const value of compute(builder, load(builder, type, INPUT, 0))) {
        store(builder, OUTPUT, words * 4, value);
        words += value.type.count ?? 1;
      }
    }),
  );
  return (lanes) => {
    const output = new Uint32Array(words);
    run([output, Uint32Array.from(lanes)]);
    return [...output];
  };
}

onEveryEngine((engine) => {
  const types = [bool, u32, f32].flatMap((scalar) => [4, 12, 64].map((lanes) => [scalar.name, lanes, scalar]));

  test.each(types)('takes apart and builds vectors of %s with %i lanes', (_, lanes, scalar) => {
    const type = vector(scalar, lanes);
    const run = compile(engine, type, (builder, source) => {
      const scalars = tabulate(lanes, (lane) => builder.extract(source, lane));
      return [...scalars, builder.emit('construct', type, scalars.toReversed()), builder.splat(scalars[2], 8)];
    });
    const input = randomLanes(scalar, lanes);
    expect(run(input)).toEqual([...input, ...input.toReversed(), ...tabulate(8, () => input[2])]);
  });

  test.each(types)('shuffles %s with %i lanes', (_, lanes, scalar) => {
    const rules = [(i) => i, (i) => (i + 1) % lanes, (i) => lanes - 1 - i, (i) => i ^ 2, () => 3, () => random(lanes)];
    const orders = [...rules.map((rule) => tabulate(lanes, rule)), tabulate(8, () => random(lanes))];
    const run = compile(engine, vector(scalar, lanes), (builder, source) =>
      orders.map((order) => builder.emit('shuffle', vector(scalar, order.length), [source], order)),
    );
    const input = randomLanes(scalar, lanes);
    expect(run(input)).toEqual(orders.flat().map((lane) => input[lane]));
  });

  test.each([4, 12, 16, 64])('any and all see each of %i lanes', (lanes) => {
    const run = compile(engine, vector(bool, lanes), (builder, mask) =>
      [mask, builder.not(mask)].flatMap((operand) => ['any', 'all'].map((op) => builder.emit(op, bool, [operand]))),
    );
    expect(run(tabulate(lanes, () => 0))).toEqual([0, 0, 1, 1]);
    expect(run(tabulate(lanes, () => 1))).toEqual([1, 1, 0, 0]);
    for (let odd = 0; odd < lanes; odd++) {
      expect(run(tabulate(lanes, (lane) => Number(lane === odd)))).toEqual([1, 0, 1, 0]);
      expect(run(tabulate(lanes, (lane) => Number(lane !== odd)))).toEqual([1, 0, 1, 0]);
    }
  });

  test('has any number of vector constants', () => {
    const rows = tabulate(200, () => randomLanes(u32, 8));
    const run = compile(engine, u32, () => [
      ...rows.map((row) => vectorOf(u32, row)),
      vectorOf(bool, [1, 0, 0, 1]),
      vectorOf(f32, [1, -0, 2, Infinity]),
      zero(vector(f32, 4)),
    ]);
    expect(run([0])).toEqual([...rows.flat(), 1, 0, 0, 1, 0x3f800000, 0x80000000, 0x40000000, 0x7f800000, 0, 0, 0, 0]);
  });
});
