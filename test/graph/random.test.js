/** Random graphs and masks: compiled code against the interpreter, bit for bit. */
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { graph, nodeTypes, wgsl } from '../../src/graph/index.ts';
import { COMPILING, onBackends } from '../api/support.js';
import { functionOf, mapValues, numbersFrom, pack, STOPS, WIDTHS } from './support.js';

const COUNT = 83;
const UNTOUCHED = 12345;
const SCALARS = ['bool', 'int', 'float'];
const TYPES = Object.keys(WIDTHS);
const ROWS = Object.entries(nodeTypes()).filter(([, { settings }]) => !settings.list && !settings.definition);
const SWITCH = ROWS.find(([type]) => type === 'switch');
const ONE_OF_EACH = Object.fromEntries(TYPES.map((type) => [type, type]));

const fold = wgsl({
  name: 'fold',
  code: 'fn fold(x: f32) -> f32 { var y = x; for (var i = 0; i < 5 && abs(y) > 0.5; i++) { y *= -0.6; } return y; }',
  inputs: { x: 'float' },
  outputs: { x: 'float' },
});

const feedersOf = (type) => (type === 'matrix' ? [type] : SCALARS.includes(type) ? SCALARS : TYPES.slice(0, -1));

/** Every graph has an input and an output of each type, so any can be called or repeated by another. */
function randomGraph(next, size, depth) {
  const pick = (choices) => choices[Math.floor(next() * choices.length)];
  return graph({ inputs: ONE_OF_EACH, lists: { points: 'vector' } }, (n, inputs, { points }) => {
    const pool = mapValues(inputs, (socket) => [socket]);
    const feed = (type) => pick(pool[next() < 0.7 ? type : pick(feedersOf(type))].slice(-3));
    const keep = (results, types) => Object.keys(types).forEach((name) => pool[types[name]].push(results[name]));

    function addBuiltIn([type, { inputs: sockets, outputs, dataTypes, settings }]) {
      const dataType = pick(dataTypes);
      const typeOf = (kind) => (kind === 'T' ? dataType : kind);
      const fed = Object.entries(sockets).filter(() => next() < 0.85);
      const given = Object.fromEntries(fed.map(([name, socket]) => [name, feed(typeOf(socket.type))]));
      const result = n[type]({ ...given, ...(dataType && { dataType }), ...(settings.stops && { stops: STOPS }) });
      keep(outputs.value ? { value: result } : result, mapValues(outputs, typeOf));
    }

    function addUse() {
      const [inner, given] = [randomGraph(next, 5, depth + 1), mapValues(ONE_OF_EACH, feed)];
      const count = n.intModulo({ a: feed('int'), b: 4 });
      keep(next() < 0.5 ? n.call(inner, given) : n.repeat(inner, { ...given, count }), ONE_OF_EACH);
    }

    for (let added = 0; added < size; added++) {
      const chance = next();
      if (chance < 0.06 && depth === 0) addUse();
      else if (chance < 0.1) pool.float.push(n.call(fold, { x: feed('float') }).x);
      else if (chance < 0.15)
        pool.vector.push(n.sample({ list: points, index: feed('int'), outside: pick(['zero', 'clamp', 'wrap']) }));
      else addBuiltIn(chance < 0.3 ? SWITCH : pick(ROWS));
    }
    return mapValues(pool, (sockets) => sockets.at(-1));
  });
}

function randomArray(type, count, next) {
  const number = () => (type === 'bool' ? next() < 0.5 : (next() - 0.5) * (type === 'int' ? 20 : 4));
  return pack(type, Array.from({ length: count * WIDTHS[type] }, number));
}

const index = fc.nat(COUNT - 1);
const span = fc.tuple(index, index).map((ends) => ({ start: Math.min(...ends), end: Math.max(...ends) + 1 }));
const indicesIn = ({ start, end }) => Array.from({ length: end - start }, (_, offset) => start + offset);
const runs = fc.array(fc.oneof(index, span.map(indicesIn)), { maxLength: 6 });
const mask = fc.oneof(
  span,
  runs.map((parts) => Uint32Array.from(parts.flat())),
);

onBackends(COMPILING, (_, backend) => {
  test('random graphs give what the interpreter gives, and leave unselected elements alone', async () => {
    const agrees = async (seed, indices, effort) => {
      const next = numbersFrom(seed);
      const json = randomGraph(next, 20, 0);
      const inputs = mapValues(ONE_OF_EACH, (type) => randomArray(type, next() < 0.2 ? 1 : COUNT, next));
      const shared = { bindings: { points: randomArray('vector', 5, next) }, count: COUNT };
      const whole = await (await functionOf(json, { backend: 'interpreter', math: 'strict' })).map(inputs, shared);
      const out = mapValues(whole, (values) => values.map(() => UNTOUCHED));
      await (await functionOf(json, { backend, math: 'strict', effort })).map(inputs, { ...shared, indices, out });

      const selected = new Set(ArrayBuffer.isView(indices) ? indices : indicesIn(indices));
      const masked = (values, type) =>
        Array.from(values, (x, at) => (selected.has(Math.floor(at / WIDTHS[type])) ? x : UNTOUCHED));
      expect(mapValues(out, (values) => [...values])).toEqual(mapValues(whole, masked));
    };
    const property = fc.asyncProperty(fc.noShrink(fc.noBias(fc.nat())), mask, fc.constantFrom('quick', 'full'), agrees);
    await fc.assert(property, { numRuns: backend === 'llvm' ? 6 : 14, seed: 1, endOnFailure: true });
  });
});
