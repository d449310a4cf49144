/** Conversions, defaults, switches, lists, and graphs within graphs. */
import { describe, expect, test } from 'vitest';
import { compile } from '../../src/api/index.ts';
import { graph, loadGraph, wgsl } from '../../src/graph/index.ts';
import { readGraph } from '../../src/readers/graph/index.ts';
import { EVERY, onBackends } from '../api/support.js';
import { functionOf, mapValues } from './support.js';

const plain = (arrays) => mapValues(arrays, (values) => [...values]);

/** Never returns for an odd number. */
const countDown = wgsl({
  name: 'countDown',
  code: 'fn countDown(x: i32) -> i32 { var n = 0; for (var left = x; left != 0; left -= 2) { n++; } return n; }',
  inputs: { x: 'int' },
  outputs: { steps: 'int' },
});

describe('conversions', () => {
  test.each([
    ['bool', true, 'int', [1]],
    ['bool', true, 'color', [1, 1, 1, 1]],
    ['int', -3, 'bool', [1]],
    ['int', -3, 'vector', [-3, -3, -3]],
    ['float', 0, 'bool', [0]],
    ['float', 0.25, 'bool', [1]],
    ['float', 0.25, 'color', [0.25, 0.25, 0.25, 1]],
    ['vector', [1, 2, 3], 'color', [1, 2, 3, 1]],
    ['color', [1, 2, 3, 4], 'vector', [1, 2, 3]],
  ])('%s %j to %s, by a link and as a constant', async (from, x, to, expected) => {
    const outputs = { linked: { type: to, value: { input: 'x' } }, constant: { type: to, value: x } };
    const convert = await functionOf({ version: 1, inputs: { x: { type: from } }, outputs });
    expect(plain(await convert.map({ x }, { count: 1 }))).toEqual({ linked: expected, constant: expected });
  });

  test('a float becomes an int by truncating and saturating', async () => {
    const toInt = graph({ inputs: { x: 'float' } }, (n, { x }) => n.value({ x, dataType: 'int' }));
    const ints = await (await functionOf(toInt)).map({ x: Float32Array.of(2.9, -2.9, 1e20, -1e20, NaN) });
    expect([...ints]).toEqual([2, -2, 2 ** 31 - 1, -(2 ** 31), 0]);
  });

  test('a data type is the widest of what is given', async () => {
    const mixed = graph({ inputs: { i: 'int' } }, (n, { i }) => ({
      half: n.divide({ a: i, b: 2 }),
      exact: n.switch({ condition: true, ifTrue: n.intAdd({ a: i, b: 2 ** 30 }), ifFalse: i }),
      dimmed: n.multiply({ a: [1, 1, 1, 0.5], b: 0.25 }),
    }));
    const expected = { half: 1.5, exact: 2 ** 30 + 3, dimmed: [0.25, 0.25, 0.25, 0.5] };
    expect((await functionOf(mixed)).call({ i: 3 })).toEqual(expected);
  });
});

test('defaults serve the graph, its nodes and the graphs that it calls', async () => {
  const inputs = { x: 'vector', gain: { type: 'float', default: 3 } };
  const amplify = graph({ inputs }, (n, { x, gain }) => n.transformPoint({ point: n.multiply({ a: x, b: gain }) }));
  expect((await functionOf(amplify)).call({ x: [1, 2, 3] })).toEqual([3, 6, 9]);
  const outer = graph({}, (n) => n.call(loadGraph(JSON.stringify(amplify)), { x: 2 }).value);
  expect((await functionOf(outer)).call({})).toEqual([6, 6, 6]);
});

test('a node is computed in the arm that alone needs it, and before the switch if both do', () => {
  const choose = graph({ inputs: { x: 'float' } }, (n, { x }) => {
    n.tan({ x });
    const shared = n.exp({ x });
    return n.switch({ condition: x, ifTrue: n.sin({ x: n.log({ x: shared }) }), ifFalse: n.cos({ x: shared }) });
  });
  const outline = (block) => block.nodes.map((node) => node.op ?? node.bodies.map(outline));
  expect(outline(readGraph(choose).module.defaultFunction.body)).toEqual(['exp', 'ne', [['log', 'sin'], ['cos']]]);
});

onBackends(EVERY, (_, backend) => {
  test('the arm that is not taken does not run', async () => {
    const guarded = graph({ inputs: { x: 'int' } }, (n, { x }) =>
      n.switch({ condition: n.intModulo({ a: x, b: 2 }), ifTrue: x, ifFalse: n.call(countDown, { x }).steps }),
    );
    const x = Int32Array.from({ length: 50 }, (_, index) => index);
    const results = await (await functionOf(guarded, { backend })).map({ x }, { signal: AbortSignal.timeout(30_000) });
    expect(results).toEqual(x.map((value) => (value % 2 ? value : value / 2)));
  });

  test('repeat carries its outputs, counts its rounds, and may not run at all', async () => {
    const step = graph({ inputs: { a: 'int', b: 'int', total: 'float', iteration: 'int' } }, (n, state) => ({
      a: state.b,
      b: n.intAdd({ a: state.a, b: state.b }),
      total: n.intAdd({ a: state.total, b: n.intMultiply({ a: state.iteration, b: n.index() }) }),
    }));
    const fibonacci = graph({ inputs: { count: 'int' } }, (n, { count }) =>
      n.repeat(step, { count, a: 0, b: 1, total: 0 }),
    );
    const results = await (await functionOf(fibonacci, { backend })).map({ count: Int32Array.of(-4, 0, 1, 10, 5) });
    expect(plain(results)).toEqual({ a: [0, 0, 1, 55, 5], b: [1, 1, 1, 89, 8], total: [0, 0, 0, 135, 40] });
  });

  test('lists are tightly packed, and an index outside gives zero, the end, or wraps', async () => {
    const lists = { points: 'vector', flags: 'bool' };
    const lookUp = graph({ inputs: { index: 'int' }, lists }, (n, { index }, { points, flags }) => {
      const last = (outside) => n.separateVector({ vector: n.sample({ list: points, index, outside }) }).z;
      const length = n.listLength({ list: points });
      return { zero: last('zero'), clamp: last('clamp'), wrap: last('wrap'), own: n.sample({ list: flags }), length };
    });
    const bindings = { points: Float32Array.of(1, 2, 3, 4, 5, 6, 7, 8, 9), flags: Uint32Array.of(0, 9, 1) };
    const results = await (
      await functionOf(lookUp, { backend })
    ).map({ index: Int32Array.of(-1, 1, 2, 3) }, { bindings });
    expect(plain(results)).toEqual({
      zero: [0, 6, 9, 0],
      clamp: [3, 6, 9, 9],
      wrap: [9, 6, 9, 3],
      own: [0, 1, 1, 0],
      length: [3, 3, 3, 3],
    });
  });

  test('WGSL nodes match their sockets by name, and keep their helpers apart', async () => {
    const scaler = (factor) =>
      wgsl({
        name: 'main',
        code: `struct Both { high: f32, low: vec3f }
          fn helper(x: f32) -> f32 { return x * ${factor}; }
          fn main(x: f32, y: f32) -> Both { return Both(helper(x), vec3(y)); }`,
        inputs: { y: { type: 'float', default: 7 }, x: 'float' },
        outputs: { low: 'vector', high: 'float' },
      });
    const both = graph({ inputs: { x: 'float' } }, (n, { x }) =>
      n.call(scaler(2), { x: n.call(scaler(5), { x }).high }),
    );
    expect((await functionOf(both, { backend })).call({ x: 3 })).toEqual({ low: [7, 7, 7], high: 30 });
  });

  test('a WGSL node may assert', async () => {
    const root = wgsl({
      name: 'root',
      code: 'fn heddle_assert(ok: bool, x: f32) {} fn root(x: f32) -> f32 { heddle_assert(x >= 0, x); return sqrt(x); }',
      inputs: { x: 'float' },
      outputs: { y: 'float' },
    });
    const roots = await functionOf(root, { backend });
    expect([...(await roots.map({ x: Float32Array.of(4, 9) }))]).toEqual([2, 3]);
    await expect(roots.map({ x: Float32Array.of(4, -1) })).rejects.toThrow('assertion failed at element 1: x = -1.0');
  });

  test.each(['__proto__', 'constructor'])('an input called %s may be left to its default', async (name) => {
    const doubled = graph({ inputs: { [name]: { type: 'float', default: 4 } } }, (n, inputs) =>
      n.add({ a: inputs[name], b: inputs[name] }),
    );
    expect((await compile(doubled)).function().call({})).toBe(8);
  });

  test('names are only text', async () => {
    const [first, second] = ['"); } fn \0 @x\n', 'constructor'];
    const inner = graph({ name: first, inputs: { [first]: 'float' } }, (n, inputs) =>
      n.negate({ x: inputs[first] }, { name: '__proto__' }),
    );
    const outer = graph(
      { name: first, inputs: { [second]: 'float' }, lists: { [first]: 'int' } },
      (n, inputs, lists) => ({
        [first]: n.call(inner, { [first]: inputs[second] }, { name: 'toString' }).value,
        [second]: n.sample({ list: lists[first] }),
      }),
    );
    const odd = await functionOf(JSON.stringify(outer), { backend });
    const results = await odd.map({ [second]: Float32Array.of(1, 2) }, { bindings: { [first]: [8, 9] } });
    expect(plain(results)).toEqual({ [first]: [-1, -2], [second]: [8, 9] });
  });
});

describe('size', () => {
  test('a graph that is reached in many ways is stored and compiled once', async () => {
    const around = (...inner) =>
      graph({ inputs: { x: 'int' } }, (n, { x }) => inner.reduce((soFar, g) => n.call(g, { x: soFar }).value, x));
    let doubled = graph({ inputs: { x: 'int' } }, (n, { x }) => n.intAdd({ a: x, b: n.index() }));
    for (let level = 0; level < 16; level++) doubled = around(around(doubled), around(doubled));
    expect(Object.keys(doubled.definitions)).toHaveLength(48);
    expect([...(await (await functionOf(doubled)).map({ x: 5 }, { count: 3 }))]).toEqual([5, 65541, 131077]);
  });

  test('a chain of 20,000 nodes, stored last first, is read', async () => {
    const link = (at) => (at < 20_000 ? { node: `n${at}`, socket: 'value' } : { input: 'x' });
    const entry = (_, at) => [`n${at}`, { type: 'intAdd', inputs: { a: link(at + 1), b: 1 } }];
    const nodes = Object.fromEntries(Array.from({ length: 20_000 }, entry));
    const chain = { version: 1, inputs: { x: { type: 'int' } }, nodes, outputs: { y: { value: link(0) } } };
    expect((await compile(chain)).function().call({ x: 1 })).toBe(20_001);
  });

  test('a thousand switches may each be an arm of the next', async () => {
    const table = graph({ inputs: { x: 'float' } }, (n, { x }) => {
      let result = -1;
      for (let key = 0; key < 1000; key++)
        result = n.switch({ condition: n.equal({ a: x, b: key }), ifTrue: key * 2, ifFalse: result });
      return result;
    });
    const results = await (await functionOf(table)).map({ x: Float32Array.of(0, 500, 999, 1000) });
    expect([...results]).toEqual([0, 1000, 1998, -1]);
  });
});
