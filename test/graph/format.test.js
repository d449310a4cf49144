/** The stored form: what opens, what is refused and how, and that the schema says the same. */
import { readFileSync } from 'node:fs';
import Ajv from 'ajv';
import { describe, expect, test } from 'vitest';
import { compile } from '../../src/api/index.ts';
import { graph, graphSchema, nodeTypes, wgsl } from '../../src/graph/index.ts';
import { readGraph } from '../../src/readers/graph/index.ts';
import { errorOf, refusalOf } from '../base/errors.js';
import { REFERENCE } from './reference.js';
import { expectClose, functionOf, mapValues, STOPS } from './support.js';

const STORED = readFileSync(new URL('fixtures/version-1.json', import.meta.url), 'utf8');
const conforms = new Ajv({ strictTypes: false }).compile(graphSchema());

/** The stored graph with the value at a path replaced, or removed. */
function changed(path, value) {
  const json = JSON.parse(STORED);
  const keys = path.split('.');
  keys.slice(0, -1).reduce((part, key) => part[key], json)[keys.at(-1)] = value;
  return JSON.parse(JSON.stringify(json));
}

test('a stored graph of version 1 opens, and gives what it always has', async () => {
  const points = [0, 1, 2].map((index) => [index * 1.3, 0.4 - index, 0.7]);
  const inputs = { position: Float32Array.from(points.flat()) };
  const { color, height, luck } = await (await functionOf(STORED)).map(inputs, { bindings: { offsets: [10, 20] } });
  const expected = points.map(([x, y, z], id) => {
    const hills = { position: [x + 3, y, z], scale: 2, seed: 5, roughness: 0.5, lacunarity: 2 };
    const noise = REFERENCE.gradientNoise(hills, { octaves: 2 });
    const { distance } = REFERENCE.cellularNoise({ position: [x, y, z], scale: 1, seed: 0, randomness: 1 });
    return [
      noise,
      2 * noise,
      4 * noise,
      1,
      distance + 3 * [10, 20, 10][id],
      REFERENCE.random({ min: 0, max: 1, seed: 0, id }),
    ];
  });
  const actual = points.flatMap((_, id) => [...color.subarray(4 * id, 4 * id + 4), height[id], luck[id]]);
  expectClose(actual, expected);
  expect(conforms(JSON.parse(STORED))).toBe(true);
});

test('every node keeps the sockets, defaults and settings that it had in version 1', () => {
  const stored = JSON.parse(readFileSync(new URL('fixtures/version-1-nodes.json', import.meta.url), 'utf8'));
  const current = mapValues(nodeTypes(), ({ inputs, outputs, settings }) => ({
    inputs: mapValues(inputs, (input) => `${input.type} = ${input.default}`),
    outputs,
    settings: mapValues(settings, (setting) => setting.default ?? null),
  }));
  expect(current).toMatchObject(stored);
});

test('the schema and the reader take every node with all of its sockets and settings', () => {
  const needed = { stops: STOPS, list: 'offsets', definition: 'identity' };
  const json = changed('definitions.identity', {
    inputs: { x: { type: 'int', default: 0 } },
    outputs: { x: { value: 0 } },
  });
  for (const [type, { inputs, settings, dataTypes }] of Object.entries(nodeTypes())) {
    json.nodes[type] = {
      type,
      inputs: mapValues(inputs, (input) => (input.type === 'matrix' ? { input: 'placement' } : 1)),
      settings: {
        ...mapValues(settings, (setting, name) => setting.default ?? needed[name]),
        ...(dataTypes.length > 0 && { dataType: dataTypes[0] }),
      },
    };
  }
  expect(refusalOf(() => readGraph(json))).toBeUndefined();
  expect(conforms(json)).toBe(true);
});

describe('refused by the reader and by the schema', () => {
  test.each([
    ['version', 2, 'the graph has version 2, and this release of Heddle reads version 1'],
    ['version', undefined, "field 'version': expected the number 1, found nothing"],
    ['links', [], "unknown field 'links'"],
    ['nodes', [], "field 'nodes': expected an object"],
    ['outputs', {}, 'at least one output'],
    ['nodes.luck.type', 'toString', "node 'luck': there is no type of node 'toString'"],
    ['nodes.hills.inputs.size', 1, "node 'hills': there is no input 'size'; it has 'position', 'scale'"],
    ['nodes.hills.inputs.scale', '2', "node 'hills', input 'scale': expected a boolean, a finite number"],
    ['nodes.hills.inputs.position', [1, 2], "node 'hills', input 'position': expected a boolean"],
    ['nodes.hills.inputs.position', { node: 'placed' }, "input 'position', field 'socket': expected a string"],
    ['nodes.hills.settings.octaves', 17, "node 'hills', setting 'octaves': expected a whole number from 1 to 16"],
    ['nodes.hills.settings.dataType', 'int', "node 'hills': there is no setting 'dataType'"],
    ['nodes.paint.settings.dataType', 'text', "node 'paint', setting 'dataType': expected one of 'bool'"],
    ['nodes.ramp.settings', undefined, "node 'ramp', setting 'stops': expected an array of at least one stop"],
    ['nodes.ramp.settings.stops.1.color', [1, 1, 1], "setting 'stops', stop '1': expected four finite numbers"],
    ['lists.offsets.type', 'double', "list 'offsets', field 'type': expected one of"],
    ['definitions.times.function', undefined, "definition 'times', field 'function': expected a string"],
  ])('%s = %j', (path, value, message) => {
    const json = changed(path, value);
    expect(errorOf(() => readGraph(json)).message).toContain(message);
    expect(conforms(json)).toBe(false);
  });
});

describe('refused by the reader alone', () => {
  const link = (node, socket = 'value') => ({ node, socket });
  test.each([
    [
      'nodes.placed.inputs.point',
      link('ramp'),
      "node 'ramp', input 'factor': the link closes a cycle through 'ramp', 'hills', 'placed'",
    ],
    ['nodes.luck.inputs', { min: link('luck') }, "node 'luck', input 'min': the link closes a cycle"],
    [
      'nodes.hills.inputs.scale',
      link('placed'),
      "node 'hills', input 'scale': the output 'value' of the node 'placed' has the type vector, which does not convert to float",
    ],
    [
      'nodes.luck.inputs',
      { max: { input: 'placement' } },
      "node 'luck', input 'max': the graph's input 'placement' has the type matrix",
    ],
    ['nodes.placed.inputs.matrix', 1, "node 'placed', input 'matrix': the constant has the type float"],
    ['nodes.hills.inputs.seed', 0.5, "node 'hills', input 'seed': expected a whole number of 32 bits, found 0.5"],
    ['nodes.hills.inputs.scale', 1e39, "node 'hills', input 'scale': expected a boolean, a finite number"],
    ['nodes.hills.inputs.scale', link('gone'), "node 'hills', input 'scale': there is no node 'gone'"],
    ['nodes.hills.inputs.scale', link('cells'), "there is no output 'value'; the node 'cells' has 'distance'"],
    ['nodes.hills.inputs.scale', { input: 'size' }, "there is no input 'size'; the graph has 'position'"],
    ['outputs.color.type', 'float', "output 'color': the output 'value' of the node 'paint' has the type color"],
    ['nodes.offset.settings.list', 'gone', "node 'offset', setting 'list': the graph has no list 'gone'"],
    ['nodes.raised.inputs.by', undefined, "node 'raised', input 'by': nothing feeds it"],
    [
      'definitions.raise.outputs.extra',
      { value: 1 },
      "node 'raised', output 'extra': the repeated definition needs an input",
    ],
    [
      'definitions.raise.inputs.count',
      { type: 'int' },
      "node 'raised': a repeated definition cannot have an input named 'count'",
    ],
    [
      'definitions.raise.nodes.step.settings.definition',
      'raise',
      "definition 'raise', node 'step': it closes a cycle of definitions",
    ],
    [
      'definitions.times.inputs.n.type',
      'float',
      "the input 'n' is declared as float, which is f32, but 'times' has i32",
    ],
    ['definitions.times.inputs.n', undefined, "the node declares no input 'n'"],
    ['definitions.times.outputs.more', { type: 'int' }, "'times' lacks the output 'more'"],
    ['definitions.times.function', 'f', "definition 'times': there is no function 'f'; the WGSL has 'times'"],
    ['definitions.times.wgsl', 'var<private> n: i32;', "'n' is a variable"],
    ['definitions.times.wgsl', 'fn times() {}', "'times' must return the node's outputs"],
  ])('%s = %j', (path, value, message) => {
    const error = errorOf(() => readGraph(changed(path, value)));
    expect(error).toMatchObject({ code: 'invalid-shader', message: expect.stringContaining(message) });
  });
});

test('whatever is put anywhere, the reader throws only its own errors, and takes nothing that the schema refuses', () => {
  const pathsIn = (part) =>
    Object.entries(typeof part === 'object' ? part : {}).flatMap(([key, inner]) => [
      key,
      ...pathsIn(inner).map((rest) => `${key}.${rest}`),
    ]);
  for (const path of pathsIn(JSON.parse(STORED))) {
    for (const value of [undefined, null, 'x', 3, [], {}]) {
      const json = changed(path, value);
      if (!refusalOf(() => readGraph(json))) expect(conforms(json), `${path} = ${value}`).toBe(true);
    }
  }
});

test('compile refuses a later version and broken text', async () => {
  await expect(compile(changed('version', 2))).rejects.toMatchObject({ code: 'unsupported' });
  await expect(compile('{ "version": ', { name: 'a.json' })).rejects.toThrow('a.json: the text is not JSON');
});

test("an error in WGSL is placed in the node's text", () => {
  const code = 'fn f(x: f32) -> f32 {\n  return x + missing;\n}';
  const [diagnostic] = errorOf(() =>
    wgsl({ name: 'f', code, inputs: { x: 'float' }, outputs: { y: 'float' } }),
  ).diagnostics;
  expect(diagnostic).toMatchObject({ file: "graph, definition 'f'", line: 2, column: 14, length: 7 });
});

describe('the builder', () => {
  test('gives the stored form', () => {
    const built = graph({ name: 'wave', inputs: { x: 'float' }, editor: { zoom: 2 } }, (n, { x }) =>
      n.mapRange({ x: n.sin({ x }, { name: 'sine', editor: [1, 2] }), fromMin: -1, interpolation: 'smooth' }),
    );
    const range = { x: { node: 'sine', socket: 'value' }, fromMin: -1 };
    expect(built).toStrictEqual({
      version: 1,
      name: 'wave',
      editor: { zoom: 2 },
      inputs: { x: { type: 'float' } },
      nodes: {
        sine: { type: 'sin', inputs: { x: { input: 'x' } }, editor: [1, 2] },
        mapRange: { type: 'mapRange', inputs: range, settings: { interpolation: 'smooth' } },
      },
      outputs: { value: { value: { node: 'mapRange', socket: 'value' } } },
    });
    expect(conforms(built)).toBe(true);
  });

  const withInts = graph({ lists: { data: 'int' } }, (n, _, { data }) => n.sample({ list: data }));
  test.each([
    [
      (n, { x }) => n.combineVector({ x }),
      "node 'combineVector', input 'x': the graph's input 'x' has the type vector",
    ],
    [(n, { x }) => n.sin(x), "node 'sin': its inputs must be given by name"],
    [(n, { y }) => n.sin({ x: y }), "node 'sin', input 'x': expected a boolean"],
    [(n) => n.sin({ x: n.cellularNoise({}) }), "node 'sin', input 'x': expected a socket or a constant"],
    [
      (_, { x }) => graph({}, (n) => n.sin({ x })),
      "node 'sin', input 'x': it is given a socket or a list of another graph",
    ],
    [(n) => n.sin({ x: n.cos({}, { name: 'a' }) }, { name: 'a' }), "node 'a': the name is taken"],
    [(n) => n.call(withInts, {}), "list 'data': it is declared both as float and as int"],
    [(n) => n.call('name', {}), "node 'call': expected a graph"],
    [(n) => n.call({ version: 1 }, {}), "node 'call': there must be at least one output"],
    [(n) => n.call({ ...withInts, definitions: { a: null } }, {}), "node 'call', definition 'a': expected an object"],
    [(n) => n.call({ ...withInts, version: 2 }, {}), "node 'call': the graph has version 2"],
    [(n) => n.sin({}, null), "node 'sin': expected an object of options, found null"],
    [() => graph({ inputs: null }, () => 1), "graph, field 'inputs': expected an object, found null"],
    [() => graph({ lists: { data: null } }, () => 1), "graph, list 'data': expected an object, or the name of a type"],
    [() => wgsl({ name: 'f', code: '', outputs: null }), "wgsl, field 'outputs': expected an object, found null"],
    [() => undefined, "output 'value': expected a boolean"],
  ])('refuses %s', (build, message) => {
    expect(errorOf(() => graph({ inputs: { x: 'vector' }, lists: { data: 'float' } }, build)).message).toContain(
      message,
    );
  });
});
