/** Small machine-level kernels, and the means to try each on every back end. */
import { beforeEach, describe } from 'vitest';
import { Builder } from '../../src/ir/builder.ts';
import { Func, Parameter } from '../../src/ir/nodes.ts';
import { bool, scalarOf, u32, vector, withScalar } from '../../src/ir/types.ts';
import { Composite, constant, Memory } from '../../src/ir/values.ts';
import { ENGINES } from './engines.js';

export function onEveryEngine(define) {
  describe.each(ENGINES)('$name', (engine) => {
    beforeEach(({ skip }) => skip(engine.missing !== undefined, engine.missing));
    define(engine);
  });
}

export function func(name, parameterTypes, resultTypes, fill) {
  const result = new Func(
    name,
    parameterTypes.map((type) => new Parameter(type)),
    resultTypes,
  );
  const builder = new Builder(result.body);
  builder.return(fill(builder, ...result.parameters) ?? []);
  return result;
}

export function kernel(fill, callees = []) {
  const entry = func('main', [u32, u32, u32, u32], [], (...given) => void fill(...given));
  return { level: 'machine', entry, callees, workgroupSize: [1, 1, 1] };
}

export function storage(slot) {
  return Object.assign(new Memory('storage', `buffer${slot}`, 0), { slot });
}

/** One lane stands for a scalar. */
export const lanesOf = (scalar, lanes) => (lanes === 1 ? scalar : vector(scalar, lanes));
export const tabulate = (length, make) => Array.from({ length }, (_, index) => make(index));
export const word = (value) => constant(u32, value);

export function vectorOf(scalar, values) {
  return new Composite(
    vector(scalar, values.length),
    values.map((value) => constant(scalar, value)),
  );
}

/** Memory holds a `bool` as a word. */
export function load(builder, type, memory, offset) {
  if (scalarOf(type) !== bool) return builder.read(type, memory, offset);
  return builder.compare('ne', builder.read(withScalar(type, u32), memory, offset), 0);
}

export function store(builder, memory, offset, value) {
  builder.write(memory, offset, scalarOf(value.type) === bool ? builder.convert(value, u32) : value);
}

/** Gives `random(bound)`, a whole number below the bound. */
export function seeded(seed) {
  return (bound = 2 ** 32) => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return Math.floor((seed / 2 ** 32) * bound);
  };
}
