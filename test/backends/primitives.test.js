import { expect, test } from 'vitest';
import { decodeFloat, encodeFloat, wrap } from '../../src/ir/bits.ts';
import { PRIMITIVES } from '../../src/ir/ops/primitives.ts';
import { bool, f16, f32, i32, u32 } from '../../src/ir/types.ts';
import { constantFromBits } from '../../src/ir/values.ts';
import { kernel, lanesOf, load, onEveryEngine, seeded, storage, store, tabulate } from './kernels.js';

const SCALARS = [bool, i32, u32, f32];
const random = seeded(1);
const INTEGERS = [0, 1, 2, 3, 7, 31, 32, 33, 255, 2 ** 24 + 1, 2 ** 31 - 1, 2 ** 31, 2 ** 31 + 129, -7, -2, -1];
const FLOATS = [
  0,
  0.5,
  1,
  1.5,
  2.5,
  1 + 2 ** -12,
  1e-40,
  2 ** 23 - 0.5,
  2 ** 31,
  2 ** 32 - 256,
  2 ** 32,
  3e38,
  Infinity,
];
const NANS = [0x7fc00000, 0xffc12345, 0x7f800001];
const EDGES = new Map([
  [bool, [0, 1]],
  [i32, INTEGERS.map((value) => value | 0)],
  [u32, INTEGERS.map((value) => value >>> 0)],
  [f32, [...FLOATS.flatMap((value) => [encodeFloat(f32, value), encodeFloat(f32, -value)]), ...NANS]],
]);
const KEEPS_NAN_BITS = ['neg', 'abs', 'min', 'max', 'select', 'bitcast'];
const CASES = 1920;
const [OUTPUT, ...INPUTS] = tabulate(4, storage);

/** Every way to type the op, as `[operands, result]`. */
function signatures(op) {
  const pairs = SCALARS.flatMap((a) => SCALARS.map((b) => [a, b]));
  const lists = [...SCALARS.map((a) => [a]), ...pairs, ...pairs.map(([a, b]) => [a, b, b])];
  return lists
    .flatMap((operands) => SCALARS.map((result) => [operands, result]))
    .filter(([operands, result]) => PRIMITIVES[op].accepts(operands, result))
    .filter(([operands]) => op !== 'convertInRange' || operands.length === 1);
}

/** All pairs of edge values, and then random ones. */
function column(op, type, position) {
  const edges = EDGES.get(type);
  return tabulate(CASES, (index) => {
    const ordinary = () => encodeFloat(f32, (random() - 2 ** 31) / 2 ** (1 + random(31)));
    if (op === 'convertInRange') return ordinary();
    if (index < CASES / 2)
      return edges[position < 2 ? Math.floor(index / edges.length ** position) % edges.length : random(edges.length)];
    if (type === f32) return random(2) ? ordinary() : random();
    return type === bool ? random(2) : wrap(type, random() >> random(32));
  });
}

/** Runs `compute` on the columns, a vector at a time, and compares each result with `expected(index)`. */
function check(engine, { lanes, types, columns, compute, expected, anyNan }) {
  const run = engine.compile(
    kernel((builder) =>
      builder.count(0, CASES * 4, lanes * 4, (offset) => {
        const operands = types.map((type, i) => load(builder, lanesOf(type, lanes), INPUTS[i], offset));
        store(builder, OUTPUT, offset, compute(builder, operands, offset));
      }),
    ),
  );
  const output = new Uint32Array(CASES);
  run([output, ...columns.map((values) => Uint32Array.from(values))]);
  const canonical = (bits) => (anyNan && Number.isNaN(decodeFloat(f32, bits)) ? 'NaN' : bits >>> 0);
  const wrong = tabulate(CASES, (index) => index).find(
    (index) => canonical(output[index]) !== canonical(expected(index)),
  );
  const place = wrong ?? 0;
  const description = `${lanes} lanes of ${types.map((type) => type.name)} on ${columns.map((values) => values[place])}`;
  expect(canonical(output[place]), description).toBe(canonical(expected(place)));
}

function checkOp(engine, op, [types, result], lanes, { prepare, adjust } = {}) {
  const evaluate = PRIMITIVES[op].evaluate(types[0], result);
  const columns = types.map((type, position) => column(op, type, position));
  const row = (index) => columns.map((values) => values[index]);
  check(engine, {
    lanes,
    types,
    columns,
    anyNan: result === f32 && !KEEPS_NAN_BITS.includes(op),
    compute: (builder, operands, offset) =>
      builder.emit(op, lanesOf(result, lanes), prepare?.(builder, operands, offset) ?? operands),
    expected: (index) => evaluate(...(adjust?.(row(index), row(index - (index % lanes))) ?? row(index))),
  });
}

onEveryEngine((engine) => {
  const ops = Object.keys(PRIMITIVES).filter((op) => op !== 'fma' || engine.fused);

  test.each(ops)('%s agrees with the op table', (op) => {
    expect(signatures(op)).not.toEqual([]);
    const widths = PRIMITIVES[op].componentWise ? [1, 4, 24] : [1];
    for (const signature of signatures(op)) for (const lanes of widths) checkOp(engine, op, signature, lanes);
  });

  test.each(['div', 'rem', 'shl', 'shr', 'min', 'select'])('%s with a constant operand', (op) => {
    for (const signature of signatures(op)) {
      const [types] = signature;
      const edges = EDGES.get(types[1]);
      for (const bits of new Set([edges[0], edges[1], edges[7] ?? 1, edges.at(-1)])) {
        for (const [lanes, position] of [
          [1, 1],
          [8, 1],
          [8, types.length - 1],
        ]) {
          const scalar = constantFromBits(types[1], bits);
          checkOp(engine, op, signature, lanes, {
            prepare: (builder, operands) =>
              operands.with(position, lanes === 1 ? scalar : builder.splat(scalar, lanes)),
            adjust: (row) => row.with(position, bits),
          });
        }
      }
    }
  });

  test.each(['shl', 'shr'])('%s by an amount that all lanes share', (op) => {
    for (const signature of signatures(op)) {
      checkOp(engine, op, signature, 8, {
        prepare: (builder, [value], offset) => [value, builder.splat(builder.read(u32, INPUTS[1], offset), 8)],
        adjust: ([value], first) => [value, first[1]],
      });
    }
  });

  test('a scalar condition selects between vectors', () => {
    for (const signature of signatures('select')) {
      checkOp(engine, 'select', signature, 8, {
        prepare: (builder, operands, offset) => operands.with(0, load(builder, bool, INPUTS[0], offset)),
        adjust: (row, first) => row.with(0, first[0]),
      });
    }
  });

  const negated = [['and', 'not'], ['select', 'not'], ...(engine.fused ? [['fma', 'neg']] : [])];
  test.each(negated)('%s of %s', (op, inner) => {
    for (const signature of signatures(op)) {
      signature[0].forEach((type, position) => {
        if (!PRIMITIVES[inner].accepts([type], type)) return;
        const evaluate = PRIMITIVES[inner].evaluate(type, type);
        for (const lanes of [1, 8]) {
          checkOp(engine, op, signature, lanes, {
            prepare: (builder, operands) => operands.with(position, builder.apply(inner, operands[position])),
            adjust: (row) => row.with(position, evaluate(row[position])),
          });
        }
      });
    }
  });

  test('other scalar types are refused by name', () => {
    const halves = kernel((builder, x) => builder.convert(x, f16));
    expect(() => engine.compile(halves)).toThrow(
      expect.objectContaining({ code: 'unsupported', message: expect.stringContaining('f16') }),
    );
  });
});
