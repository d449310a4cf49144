/** Mutants of a function graph's JSON. */
import { readFileSync } from 'node:fs';
import { readGraphShader } from '../../../src/compiler/languages.ts';
import { nodeTypes } from '../../../src/graph/index.ts';
import { exercise } from '../compiling.js';
import { mutateBytes } from '../mutators/bytes.js';
import { changedAt, EDGE_NUMBERS, mutateJson, pathsIn } from '../mutators/json.js';
import { mutateWgsl, textOf, tokensOf } from '../mutators/wgsl.js';
import { reduceBytes } from '../reduction.js';
import { seedFiles, walks } from '../seeds.js';

const NODE_TYPES = new Map(Object.entries(nodeTypes()));
const SOCKET_TYPES = ['bool', 'int', 'float', 'vector', 'color', 'matrix'];

export const extension = 'json';

const encode = (json) => Buffer.from(JSON.stringify(json));
const keysOf = (record) => Object.keys(record ?? {});

/** Each kind of node gets its place in a seed by being added to this. */
const SMALL_GRAPH = {
  version: 1,
  inputs: Object.fromEntries(SOCKET_TYPES.map((type) => [type, { type }])),
  lists: { points: { type: 'vector' } },
  outputs: { value: { value: { input: 'float' } } },
};

function randomFeed(random, body) {
  const node = random.pick(keysOf(body?.nodes));
  const socket = random.pick(keysOf(NODE_TYPES.get(body?.nodes?.[node]?.type)?.outputs));
  return random.choose(
    [socket !== undefined && 5, () => ({ node, socket })],
    [3, () => ({ input: random.pick(keysOf(body?.inputs)) ?? '' })],
    [1, () => random.pick(EDGE_NUMBERS)],
  );
}

function randomSetting(random, json, name, { schema }) {
  if (schema.enum) return random.pick(schema.enum);
  if (schema.type === 'integer') return random.between(schema.minimum, schema.maximum);
  if (schema.type === 'string') return random.pick(keysOf(json[`${name}s`])) ?? '';
  return [0, 1].map(() => ({ position: random.pick(EDGE_NUMBERS), color: [0, 1, random.pick(EDGE_NUMBERS), 1] }));
}

/** Adds or replaces a node, and has an output show it so that it is compiled. */
function withNode(random, json, body) {
  const [type, row] = random.pick([...NODE_TYPES]);
  const fed = keysOf(row.inputs).filter(() => random.chance(0.7));
  const inputs = Object.fromEntries(fed.map((name) => [name, randomFeed(random, body)]));
  const settings = Object.fromEntries(
    Object.entries(row.settings).map(([name, setting]) => [name, randomSetting(random, json, name, setting)]),
  );
  if (row.dataTypes.length > 0 && random.chance(0.5)) settings.dataType = random.pick(row.dataTypes);
  const node = `node${random.between(0, 15)}`;
  const value = { node, socket: random.pick(keysOf(row.outputs)) ?? random.pick(keysOf(body?.outputs)) };
  const added = changedAt(body, ['nodes', node], () => ({ type, inputs, settings }));
  return changedAt(added, ['outputs', random.pick(keysOf(body?.outputs)) ?? node], () => ({ value }));
}

function mutateBody(random, json, body) {
  if (typeof body?.wgsl === 'string')
    return { ...body, wgsl: textOf(mutateWgsl(random, tokensOf(body.wgsl), tokensOf(body.wgsl))) };
  const node = random.pick(keysOf(body?.nodes));
  const socket = random.pick(keysOf(body?.nodes?.[node]?.inputs));
  const input = random.pick(keysOf(body?.inputs));
  return random.choose(
    [4, () => withNode(random, json, body)],
    [socket && 2, () => changedAt(body, ['nodes', node, 'inputs', socket], () => randomFeed(random, body))],
    [input && 1, () => changedAt(body, ['inputs', input], () => ({ type: random.pick(SOCKET_TYPES) }))],
  );
}

function mutate(random, json, donor) {
  if (!json || random.chance(0.6)) return mutateJson(random, json, donor);
  const definition = random.pick(keysOf(json.definitions));
  const path = definition !== undefined && random.chance(0.4) ? ['definitions', definition] : [];
  return changedAt(json, path, (body) => mutateBody(random, json, body));
}

export function inputs(random, corpus) {
  const stored = seedFiles(/\.json$/, corpus)
    .map((path) => readFileSync(path, 'utf8'))
    .filter((text) => text.includes('"version"') && text.includes('"nodes"'))
    .map((text) => JSON.parse(text));
  const pickSeed = () => (random.chance(0.4) ? random.pick(stored) : withNode(random, SMALL_GRAPH, SMALL_GRAPH));
  const damaged = (bytes) => (random.chance(0.03) ? mutateBytes(random, bytes, bytes) : bytes);
  return walks(random, { pickSeed, mutate, encode: (json) => damaged(encode(json)) });
}

export function check(input, random) {
  return exercise(readGraphShader(Buffer.from(input).toString()).module, random);
}

export async function reduce(input, stillFails) {
  let json;
  try {
    json = JSON.parse(Buffer.from(input));
  } catch {
    return reduceBytes(input, stillFails);
  }
  for (const path of pathsIn(json).slice(1).reverse()) {
    const smaller = changedAt(json, path, () => undefined);
    if (await stillFails(encode(smaller))) json = smaller;
  }
  return encode(json);
}
