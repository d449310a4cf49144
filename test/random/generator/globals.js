/** A program's module-scope variables, and the data that is bound to them. */
import { float16ToBits } from '../../../src/base/float16.ts';
import { code } from './code.js';
import { expression, literal } from './expressions.js';
import { affine, named } from './places.js';
import { times } from './random.js';
import { array, Body, f16, f32, i32, matrix, Pair, randomType, Triple, u32, vector } from './types.js';

/** What a buffer's elements may be, each with the scalars and the padding that it is made of. */
const RECORDS = [
  [u32, 'u32'],
  [i32, 'i32'],
  [f32, 'f32'],
  [vector(f32, 2), 'f32 f32'],
  [vector(f32, 3), 'f32 f32 f32 u32'],
  [vector(f32, 4), 'f32 f32 f32 f32'],
  [vector(u32, 4), 'u32 u32 u32 u32'],
  [vector(i32, 3), 'i32 i32 i32 u32'],
  [matrix(2, 2), 'f32 f32 f32 f32'],
  [Pair, 'u32 f32'],
  [Triple, 'i32 f32 u32'],
  [Body, 'f32 f32 f32 u32 i32 i32 f32 u32'],
];
const HALF_RECORDS = [
  [f16, 'f16'],
  [vector(f16, 3), 'f16 f16 f16 f16'],
];

/** Between the scalars of the settings and their array. */
const PADDING = [0, 0, 0];

const SPECIAL_FLOATS = [0, -0, Infinity, -Infinity, NaN, 1e-40, 3e38, 2 ** 31, 2 ** 32, -(2 ** 31)];

function randomScalar(random, name) {
  if (name === 'u32' || name === 'i32')
    return random.choose([6, () => random.between(0, 40)], [1, () => random.between(-5, -1)], [2, () => random.word()]);
  return random.chance(0.03) ? random.pick(SPECIAL_FLOATS) : random.between(-4000, 4000) / random.pick([4, 300]);
}

/** `{ bytes, scalars }`, where `scalars` repeat through the bytes. */
function randomData(random, pattern, count) {
  const scalars = pattern.split(' ');
  const values = times(scalars.length * count, (at) => randomScalar(random, scalars[at % scalars.length]));
  const asWord = (value, at) =>
    scalars[at % scalars.length] === 'f32' ? new Uint32Array(Float32Array.of(value).buffer)[0] : value;
  const elements = scalars[0] === 'f16' ? Uint16Array.from(values, float16ToBits) : Uint32Array.from(values, asWord);
  return { bytes: new Uint8Array(elements.buffer), scalars };
}

export class Globals {
  declarations = [];
  variables = [];
  /** By the variable's name. */
  buffers = new Map();
  tiles = [];
  counters = [];

  constructor(scope, grid) {
    const { random, features } = scope;
    Object.assign(this, { random, features, grid });
    this.#settings();
    this.declarations.push('var<private> hash: u32;');
    this.#bind('hashes', 'read_write', 'array<u32>', randomData(random, 'u32', grid.total));
    times(random.between(1, 3), (number) => this.#input(`input${number}`));
    times(random.between(1, 2), (number) => this.#output(`output${number}`));
    times(random.between(0, 2), (number) => this.#private(`kept${number}`, scope));
    if (features.idioms) this.#bind('stream', 'read_write', 'array<u32>', this.#ragged(grid.total * 3, 'u32'));
    if (features.idioms && features.scattered) this.#scattered();
    if (features.arrays) this.#table();
    if (features.barriers) this.#workgroupMemory();
    if (features.atomics) this.#atomics();
  }

  #bind(name, access, type, data) {
    const space = access ? `storage, ${access}` : 'uniform';
    this.declarations.push(`@group(0) @binding(${this.buffers.size}) var<${space}> ${name}: ${type};`);
    this.buffers.set(name, data);
  }

  #record() {
    const { random, features } = this;
    if (features.half && random.chance(0.4)) return random.pick(HALF_RECORDS);
    return random.pick(features.composites && random.chance(0.7) ? RECORDS : RECORDS.slice(0, 3));
  }

  /** About `wanted` elements, so that some accesses fall off the end. It is even, to make whole words of `f16`. */
  #ragged(wanted, pattern) {
    const { random } = this;
    const count = Math.max(
      1,
      random.pick([wanted, wanted, wanted + 9, wanted - random.between(1, 9), random.between(1, wanted)]),
    );
    return randomData(random, pattern, pattern === 'f16' ? count + (count % 2) : count);
  }

  #settings() {
    const { random, grid } = this;
    const fields = {
      total: grid.total,
      width: grid.width,
      height: grid.height,
      count: random.pick([grid.total, Math.max(0, grid.total - random.between(1, 9)), random.between(0, grid.total)]),
      stride: random.pick([0, 1, 1, 1, 2, 3, 4, 7]),
      divisor: random.pick([0, 1, 2, 3, 7, 8, 16, 20, 2 ** 31, 2 ** 32 - 1]),
      few: random.between(0, 8),
      offset: random.between(-9, 9),
      many: random.between(0, 40),
    };
    const typeOf = (name) => (name === 'offset' ? i32 : u32);
    const members = Object.keys(fields).map((name) => `${name}: ${typeOf(name).name}`);
    this.declarations.push(`struct Settings { ${members.join(', ')}, rows: array<vec4<f32>, 3> }`);
    const rows = new Uint32Array(randomData(random, 'f32', 12).bytes.buffer);
    const bytes = new Uint8Array(Uint32Array.of(...Object.values(fields), ...PADDING, ...rows).buffer);
    this.#bind('settings', undefined, 'Settings', { bytes, scalars: ['u32'] });
    const type = { members: { count: u32, divisor: u32, offset: i32, rows: array(vector(f32, 4), 3) } };
    this.variables.push(
      named('settings', type, { uniform: true }),
      named('settings.few', u32, { uniform: true, steps: true }),
    );
  }

  #input(name) {
    const wanted = this.grid.total * this.random.pick([1, 1, 2, 3, 6]) + this.random.pick([0, 0, 40, 300]);
    const [type, pattern] = this.#record();
    this.#bind(name, 'read', array(type).name, this.#ragged(wanted, pattern));
    this.variables.push(
      named(`arrayLength(&${name})`, u32, { uniform: true }),
      named(name, array(type), { uniform: true, elements: true }),
    );
  }

  /** Each invocation has a few elements to itself, and touches no others. */
  #output(name) {
    const { random, grid } = this;
    const [type, pattern] = this.#record();
    const each = random.pick([1, 1, 1, 2, 3, 4]);
    const owner = random.pick([
      ...times(6, () => 'flat'),
      '(flat + 3u)',
      '(flat - 2u)',
      '(flat ^ 1u)',
      '(settings.total - 1u - flat)',
      '((flat + 5u) % settings.total)',
      '(flat % settings.width * (settings.total / settings.width) + flat / settings.width)',
    ]);
    const isPlanar = random.chance(0.3);
    const spell = (scope) => {
      const inner = { ...scope, depth: scope.depth - 1 };
      const part =
        scope.depth < 0 || random.chance(0.7)
          ? `${random.between(0, each - 1)}u`
          : code`${expression(inner, u32)} % ${each}u`;
      if (each === 1) return `${name}[${owner}]`;
      return isPlanar
        ? code`${name}[${owner} + (${part}) * (settings.total + 8u)]`
        : code`${name}[${owner} * ${each}u + ${part}]`;
    };
    this.#bind(name, 'read_write', array(type).name, this.#ragged(grid.total * each, pattern));
    this.variables.push({ type, spell, writable: true });
  }

  #private(name, scope) {
    const type = randomType(scope);
    this.declarations.push(
      `var<private> ${name}: ${type.name}${type.kind === 'scalar' ? ` = ${literal(scope, type)}` : ''};`,
    );
    this.variables.push(named(name, type, { writable: true }));
  }

  /** `links` are small, so that they may bound a loop, and now and then too large for the other three. */
  #scattered() {
    const { random, grid } = this;
    const links = Uint32Array.from(times(grid.total + random.pick([1, 4, 60]), () => random.between(0, 24)));
    this.#bind('links', 'read', 'array<u32>', { bytes: new Uint8Array(links.buffer), scalars: ['u32'] });
    const floats = (each, counts) => randomData(random, 'f32', each * random.pick(counts));
    this.#bind('weights', 'read', 'array<f32>', floats(1, [24, 97, 98, 100, 4 * grid.total]));
    this.#bind('quads', 'read', 'array<vec4<f32>>', floats(4, [24, 25, 49, 52]));
    this.#bind('bones', 'read', 'array<mat4x4<f32>>', floats(16, [24, 25, 25]));
  }

  #table() {
    const values = times(this.random.pick([3, 6, 40]), () => `${this.random.between(0, 99)}u`);
    this.declarations.push(`const TABLE = array(${values.join(', ')});`);
    const spell = (scope) => code`TABLE[${affine(scope)} % ${values.length + 1}u]`;
    this.variables.push({ type: u32, spell, uniform: true });
  }

  #workgroupMemory() {
    const { random, grid } = this;
    this.declarations.push('var<workgroup> notice: u32;');
    const first = random.pick([u32, u32, f32, i32, vector(f32, 4), this.features.half ? f16 : u32]);
    for (const [number, type] of [first, this.#record()[0]].entries()) {
      const whole = array(type.kind === 'matrix' ? u32 : type, grid.size * random.pick([1, 1, 2]));
      this.declarations.push(`var<workgroup> tile${number}: ${whole.name};`);
      this.variables.push(named(`tile${number}`, whole, { shared: true, elements: true }));
      this.tiles.push({
        name: `tile${number}`,
        type: whole.element,
        count: whole.count,
        barrier: 'workgroupBarrier();',
      });
    }
    this.declarations.push('var<workgroup> desks: array<u32, SIZE>;');
    this.variables.push(named('desks[local]', u32, { writable: true }));
    if (random.chance(0.3)) this.#board();
  }

  /** Storage that is used as a tile is. */
  #board() {
    this.#bind('board', 'read_write', 'array<u32>', this.#ragged(this.grid.total, 'u32'));
    const spell = () => `board[boardStart + (local + ${this.random.between(0, 9)}u) % SIZE]`;
    this.variables.push({ type: u32, spell, shared: true });
    this.tiles.push({ name: 'board', type: u32, barrier: 'storageBarrier();', start: 'boardStart' });
  }

  #atomics() {
    const { random, grid } = this;
    const operation = () => random.pick(['Add', 'Add', 'Add', 'Sub', 'Min', 'Max', 'And', 'Or', 'Xor']);
    const type = random.pick([u32, i32]);
    this.#bind('mine', 'read_write', 'array<atomic<u32>>', this.#ragged(grid.total, 'u32'));
    this.#bind('counts', 'read_write', `array<atomic<${type.name}>>`, randomData(random, 'u32', 12));
    this.counters.push({ name: 'counts', operation: operation(), type, count: 12 });
    if (!this.features.barriers) return;
    this.declarations.push('var<workgroup> tally: array<atomic<u32>, 5>;');
    this.counters.push({ name: 'tally', operation: operation(), type: u32, count: 5 });
  }
}
