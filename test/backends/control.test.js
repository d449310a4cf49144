import { expect, test } from 'vitest';
import { bool, f32, u32, vector } from '../../src/ir/types.ts';
import { Cell, Memory } from '../../src/ir/values.ts';
import { func, kernel, onEveryEngine, storage, store, tabulate, vectorOf, word } from './kernels.js';

const OUTPUT = storage(0);
const LANES = vector(u32, 8);
const IOTA = vectorOf(u32, [0, 1, 2, 3, 4, 5, 6, 7]);

/** Gives a function from the kernel's first parameter to the words that it writes. */
function compile(engine, words, fill, callees) {
  const run = engine.compile(kernel(fill, callees));
  return (x, options) => {
    const output = new Uint32Array(words);
    run([output], { range: [x, 0, 0, 1], ...options });
    return [...output];
  };
}

onEveryEngine((engine) => {
  test('sees its parameters, the workgroup counts and the lengths of bindings', () => {
    const run = compile(engine, 8, (builder, ...parameters) => {
      const counts = [0, 1, 2].map((axis) => builder.emit('workgroupCount', u32, [], axis));
      const values = [...parameters, ...counts, builder.emit('byteLength', u32, [OUTPUT])];
      values.forEach((value, index) => builder.write(OUTPUT, index * 4, value));
    });
    expect(run(0, { range: [1, 2, 3, 4], workgroups: [5, 6, 7] })).toEqual([1, 2, 3, 4, 5, 6, 7, 32]);
  });

  test('loop parameters change all at once', () => {
    const run = compile(engine, 9, (builder, turns) => {
      const [lanes, last] = builder.loop(
        [IOTA, builder.add(IOTA, 10), word(0), word(1), word(0)],
        [LANES, u32],
        (loop) => {
          const [a, b, previous, current, turn] = loop.parameters;
          builder.exitIf(builder.compare('eq', turn, turns), loop, [a, previous]);
          return [b, a, current, builder.add(previous, current), builder.add(turn, 1)];
        },
      );
      builder.write(OUTPUT, 0, lanes);
      builder.write(OUTPUT, 32, last);
    });
    expect(run(0)).toEqual([0, 1, 2, 3, 4, 5, 6, 7, 0]);
    expect(run(11)).toEqual([10, 11, 12, 13, 14, 15, 16, 17, 89]);
  });

  test('an exit leaves several regions, with masks among its values', () => {
    const run = compile(engine, 9, (builder, x) => {
      const below = (limit) => builder.compare('lt', IOTA, builder.splat(limit, 8));
      const [mask, found] = builder.block([vector(bool, 8), bool], (outer) => {
        builder.count(0, 4, 1, (i) =>
          builder.count(0, 4, 1, (j) => {
            const matches = builder.compare('eq', builder.mul(i, j), x);
            builder.exitIf(matches, outer, [below(builder.add(i, j)), matches]);
          }),
        );
        const isOdd = builder.compare('ne', builder.and(x, 1), 0);
        const [rest] = builder.if(
          isOdd,
          [vector(bool, 8)],
          () => [below(word(1))],
          () => [below(word(2))],
        );
        return [rest, builder.compare('ne', x, x)];
      });
      store(builder, OUTPUT, 0, mask);
      store(builder, OUTPUT, 32, found);
    });
    expect(run(6)).toEqual([1, 1, 1, 1, 1, 0, 0, 0, 1]);
    expect(run(7)).toEqual([1, 0, 0, 0, 0, 0, 0, 0, 0]);
    expect(run(8)).toEqual([1, 1, 0, 0, 0, 0, 0, 0, 0]);
  });

  test('a cell keeps its value between iterations, and a copy of it does not change', () => {
    const cell = new Cell(LANES);
    const run = compile(engine, 16, (builder, turns) =>
      builder.count(0, turns, 1, (turn) => {
        builder.write(OUTPUT, 0, builder.mul(builder.add(builder.splat(turn, 8), 5), 3));
        builder.if(builder.compare('eq', turn, 0), [], () => builder.perform('set', [cell, IOTA]));
        const old = builder.emit('get', LANES, [cell]);
        builder.perform('set', [cell, builder.add(old, 100)]);
        builder.write(OUTPUT, 32, builder.add(builder.sub(old, 1), 1));
      }),
    );
    expect(run(3)).toEqual([...tabulate(8, () => 21), ...tabulate(8, (lane) => 200 + lane)]);
  });

  test('calls pass and return several values, and share memory', () => {
    const shared = new Memory('private', 'shared', 4);
    const inner = func('a "name"\n', [f32], [f32], (builder, x) => [builder.mul(x, builder.read(f32, shared, 0))]);
    const outer = func(
      'a "name"\n',
      [LANES, f32, vector(bool, 8)],
      [vector(bool, 8), f32, LANES],
      (builder, lanes, x, mask) => [builder.not(mask), ...builder.call(inner, [x]), builder.select(mask, lanes, 9)],
    );
    const fill = (builder, x) => {
      builder.write(shared, 0, builder.operand(f32, 2.5));
      const [mask, product, lanes] = builder.call(outer, [
        IOTA,
        builder.convert(x, f32),
        builder.compare('lt', IOTA, 3),
      ]);
      store(builder, OUTPUT, 0, mask);
      store(builder, OUTPUT, 32, lanes);
      store(builder, OUTPUT, 64, builder.convert(product, u32));
    };
    expect(compile(engine, 17, fill, [inner, outer])(4)).toEqual([0, 0, 0, 1, 1, 1, 1, 1, 0, 1, 2, 9, 9, 9, 9, 9, 10]);
  });

  test('a poll leaves the whole kernel, from a loop in a callee', () => {
    const spin = func('spin', [u32], [LANES, f32], (builder, step) => {
      builder.count(0, 10, step, () => builder.perform('poll', []));
      return [IOTA, builder.operand(f32, 1)];
    });
    const between = func('between', [u32], [], (builder, step) => {
      builder.call(spin, [step]);
      builder.write(OUTPUT, 4, word(2));
    });
    const fill = (builder, step) => {
      builder.write(OUTPUT, 0, word(1));
      builder.call(between, [step]);
      builder.write(OUTPUT, 8, word(3));
    };
    const run = compile(engine, 3, fill, [spin, between]);
    expect(run(1)).toEqual([1, 2, 3]);
    expect(run(0, { cancelled: true })).toEqual([1, 0, 0]);
  });

  test('a function may have more values than WebAssembly has locals', () => {
    const steps = 3200;
    const run = compile(engine, 64, (builder, x) => {
      const step = builder.splat(x, 64);
      let sum = step;
      for (let count = 1; count < steps; count++) sum = builder.add(sum, step);
      builder.write(OUTPUT, 0, sum);
    });
    expect(run(3)).toEqual(tabulate(64, () => 3 * steps));
  });
});
