/** Every node, with each data type and choice of setting, against plain JavaScript. */
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { graph, nodeTypes } from '../../src/graph/index.ts';
import { COMPILING, onBackends } from '../api/support.js';
import { REFERENCE } from './reference.js';
import { expectClose, functionOf, mapValues, numbersFrom, pack, STOPS, WIDTHS } from './support.js';

const TYPES = nodeTypes();
const COUNT = 37;
const EDGE_INTS = [0, 1, -1, 2, 7, -7, 1000, 2 ** 31 - 1, -(2 ** 31)];

/** Where a node is defined and well conditioned, if not from -2 to 2. */
const DOMAINS = {
  sqrt: [0, 9],
  log: [0.01, 9],
  power: [0.1, 3],
  asin: [-1, 1],
  acos: [-1, 1],
  tan: [-1.5, 1.5],
  gradientNoise: [0.1, 2.5],
  projectPoint: [0.1, 2],
};

function variantsOf({ dataTypes, settings }) {
  const required = settings.stops ? { stops: STOPS } : {};
  const choices = (settings.interpolation?.schema.enum ?? []).map((interpolation) => ({ interpolation }));
  const octaves = settings.octaves ? [{ octaves: 3 }] : [];
  const variants = [{}, ...dataTypes.map((dataType) => ({ dataType })), ...choices, ...octaves];
  return variants.slice(dataTypes.length > 0 ? 1 : 0).map((variant) => ({ ...required, ...variant }));
}

function draw(type, [low, high], next) {
  if (type === 'bool') return next() < 0.5;
  if (type === 'int') return EDGE_INTS[Math.floor(next() * EDGE_INTS.length)];
  const numbers = Array.from({ length: WIDTHS[type] }, () => Math.fround(low + (high - low) * next()));
  if (type === 'matrix') return numbers.map((x, at) => (at % 5 === 0 ? Math.fround(x + 6) : x));
  return type === 'float' ? numbers[0] : numbers;
}

/** One graph of many nodes, each with inputs and outputs of its own, since compiling costs more than running. */
function caseFor(names) {
  const next = numbersFrom(7);
  const json = { version: 1, inputs: {}, nodes: {}, outputs: {} };
  const [given, expected] = [{}, {}];
  for (const type of names) {
    for (const [variant, settings] of variantsOf(TYPES[type]).entries()) {
      const node = `${type}${variant}`;
      const typeOf = (kind) => (kind === 'T' ? (settings.dataType ?? 'float') : kind);
      const sockets = mapValues(TYPES[type].inputs, (input) => typeOf(input.type));
      const element = () => mapValues(sockets, (socket) => draw(socket, DOMAINS[type] ?? [-2, 2], next));
      const elements = Array.from({ length: COUNT }, element);
      for (const [name, socket] of Object.entries(sockets)) {
        json.inputs[`${node}.${name}`] = { type: socket };
        const values = elements.map((inputs) => inputs[name]);
        given[`${node}.${name}`] = pack(socket, values);
      }
      json.nodes[node] = { type, settings, inputs: mapValues(sockets, (_, name) => ({ input: `${node}.${name}` })) };
      const results = elements.map((inputs, index) => REFERENCE[type](inputs, settings, index));
      for (const [socket, kind] of Object.entries(TYPES[type].outputs)) {
        json.outputs[`${node}.${socket}`] = { value: { node, socket } };
        const values = results.map((result) => (socket === 'value' ? result : result[socket]));
        expected[`${node}.${socket}`] = { values, tolerance: kind === 'int' ? 0 : 2e-4 };
      }
    }
  }
  json.outputs.spare = { value: 0 };
  return { json, given, expected };
}

async function check(names, options) {
  const { json, given, expected } = caseFor(names);
  const results = await (await functionOf(json, options)).map(given, { count: COUNT });
  for (const [name, { values, tolerance }] of Object.entries(expected)) expectClose(results[name], values, tolerance);
}

test('the reference lacks only the nodes that need a list or a definition', () => {
  expect(Object.keys(TYPES).filter((type) => !REFERENCE[type])).toEqual(['sample', 'listLength', 'call', 'repeat']);
});

test('the manual names every node', () => {
  const manual = readFileSync(new URL('../../docs/graphs.md', import.meta.url), 'utf8');
  expect(Object.keys(TYPES).filter((type) => !manual.includes(`\`${type}\``))).toEqual([]);
});

test.each(Object.keys(REFERENCE))('%s', (type) => check([type], { backend: 'wasm' }));

onBackends(COMPILING, (_, backend) => {
  test('hashes and noise in optimised code', () =>
    check(['randomInt', 'gradientNoise', 'cellularNoise'], { backend, effort: 'full' }));
});

test('where a division would be by zero, the result is a number', async () => {
  const guarded = graph({ inputs: { zero: 'float' } }, (n, { zero }) => ({
    normalized: n.normalize({ x: zero }),
    projected: n.project({ a: [1, 2, 3], b: zero }),
    rotated: n.rotate({ x: [1, 2, 3], axis: zero, angle: 2 }),
    mapped: n.mapRange({ x: 5, fromMin: zero, fromMax: zero, toMin: 3 }),
    inverse: n.determinant({ matrix: n.invert({ matrix: n.transform({ scale: zero }) }) }),
    feature: n.cellularNoise({ position: [1, 2, 3], scale: zero }).position,
  }));
  const expected = {
    normalized: [0, 0, 0],
    projected: [0, 0, 0],
    rotated: [1, 2, 3],
    mapped: 3,
    inverse: 0,
    feature: [1, 2, 3],
  };
  expect(JSON.parse(JSON.stringify((await functionOf(guarded)).call({ zero: 0 })))).toEqual(expected);
});

test('a ramp has exactly the colour of a stop at that stop', async () => {
  const ramp = graph({ inputs: { factor: 'float' } }, (n, { factor }) => n.colorRamp({ factor, stops: STOPS }));
  const colors = await (await functionOf(ramp)).map({ factor: Float32Array.of(-1, 0.5, 1.5) });
  expect([...colors]).toEqual([1, 2, 3].flatMap((stop) => STOPS[stop].color));
});

test('random numbers are even and unrelated, and noise is centred and seldom clipped', async () => {
  const samples = graph({}, (n) => ({
    first: n.random({}),
    second: n.random({ seed: 1 }),
    noise: n.gradientNoise({ position: n.random({ min: [-99, -99, -99], max: 99 }) }),
  }));
  const { first, second, noise } = await (await functionOf(samples)).map({}, { count: 40_000 });
  const mean = (values) => values.reduce((total, x) => total + x, 0) / values.length;
  expect(mean(first)).toBeCloseTo(1 / 2, 2);
  expect(mean(first.map((x) => x * x))).toBeCloseTo(1 / 3, 2);
  expect(mean(first.map((x, at) => x * second[at]))).toBeCloseTo(1 / 4, 2);
  expect(mean(first.map((x, at) => x * first.at(at - 1)))).toBeCloseTo(1 / 4, 2);
  expect(mean(noise)).toBeCloseTo(1 / 2, 2);
  expect(mean(noise.map((x) => x === 0 || x === 1))).toBeLessThan(0.002);
});
