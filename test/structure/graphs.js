/**
 * Small programs as control-flow graphs, with a direct interpreter and a way into the structuriser.
 *
 * A block is `{ label, phis, steps, terminator, merge }`. Each invocation has `WORDS` words of one buffer: a hash of
 * what it has done, a count of the blocks that it has run, and two that pointers write to.
 */
import { createPipeline } from '../../src/compiler/shader.ts';
import { Builder } from '../../src/ir/builder.ts';
import { naturalLayout } from '../../src/ir/layout.ts';
import { Func } from '../../src/ir/nodes.ts';
import { array, pointer, u32, vector } from '../../src/ir/types.ts';
import { constant, Variable } from '../../src/ir/values.ts';
import { verifyModule } from '../../src/ir/verifier.ts';
import { structurise } from '../../src/readers/spirv/control/index.ts';

export const INVOCATIONS = 16;
export const WORDS = 4;
/** After this many blocks, every `test` is false and every `choose` is out of range. */
const FUEL = 40;
/** Too long for a loop to carry. */
export const LIST = array(u32, 65);

/** Each kind of step, run directly and emitted. `a` and `b` are values, and `n` a number. */
const STEPS = {
  seed: { run: ({ words }) => words[0], emit: ({ builder, word }) => builder.emit('load', u32, [word(0)]) },
  mix: {
    run({ words, a, b, n }) {
      words[1]++;
      words[0] = Math.imul(words[0], 1664525) + a + Math.imul(b, 7) + n;
      return words[0];
    },
    emit({ builder, word, a, b, n }) {
      const load = (index) => builder.emit('load', u32, [word(index)]);
      builder.perform('store', [word(1), builder.add(load(1), 1)]);
      const hash = builder.add(builder.add(builder.mul(load(0), 1664525), a), builder.add(builder.mul(b, 7), n));
      builder.perform('store', [word(0), hash]);
      return hash;
    },
  },
  test: {
    run: ({ words, a }) => words[1] < FUEL && (a & 0x3000) !== 0,
    emit({ builder, word, a }) {
      const hasFuel = builder.compare('lt', builder.emit('load', u32, [word(1)]), FUEL);
      return builder.and(hasFuel, builder.compare('ne', builder.and(a, 0x3000), 0));
    },
  },
  equals: {
    run: ({ a, n }) => a === n,
    emit: ({ builder, a, n }) => builder.compare('eq', a, n),
  },
  choose: {
    run: ({ words, a, n }) => (words[1] < FUEL ? (a >>> 8) % n : n),
    emit({ builder, word, a, n }) {
      const hasFuel = builder.compare('lt', builder.emit('load', u32, [word(1)]), FUEL);
      return builder.select(hasFuel, builder.apply('rem', builder.shr(a, 8), n), n);
    },
  },
  point: { run: ({ a }) => 2 + (a & 1), emit: ({ builder, word, a }) => word(builder.add(builder.and(a, 1), 2)) },
  store: {
    run: ({ words, a, b }) => (words[a] ^= b),
    emit: ({ builder, a, b }) => builder.perform('store', [a, builder.apply('xor', builder.emit('load', u32, [a]), b)]),
  },
  list: {
    run: ({ a }) => a,
    emit: ({ builder, a }) => builder.emit('construct', LIST, Array(LIST.count).fill(a)),
  },
  item: { run: ({ a }) => a, emit: ({ builder, a }) => builder.extract(a, 64) },
};

export function startingWords() {
  const seedOf = (at) => Math.imul(at + 1, 0x9e3779b1);
  return Uint32Array.from({ length: INVOCATIONS * WORDS }, (_, at) => (at % WORDS === 0 ? seedOf(at) : 0));
}

export function runDirectly(blocks) {
  const all = startingWords();
  const byLabel = new Map(blocks.map((block) => [block.label, block]));
  for (let at = 0; at < all.length; at += WORDS) {
    const words = all.subarray(at, at + WORDS);
    const values = new Map();
    for (let [from, block] = [undefined, blocks[0]]; block;) {
      const arriving = block.phis.map(({ incoming }) => values.get(incoming.get(from.label)));
      block.phis.forEach(({ id }, index) => values.set(id, arriving[index]));
      for (const { id, kind, a, b, n } of block.steps) {
        values.set(id, STEPS[kind].run({ words, a: values.get(a), b: values.get(b), n }));
      }
      [from, block] = [block, byLabel.get(nextLabel(block.terminator, values))];
    }
  }
  return all;
}

function nextLabel({ kind, target, condition, ifTrue, ifFalse, selector, cases, otherwise }, values) {
  if (kind === 'conditional') return values.get(condition) ? ifTrue : ifFalse;
  if (kind === 'switch') return cases.find(({ value }) => value === values.get(selector))?.target ?? otherwise;
  return target;
}

/** Gives a verified pipeline, whose entry point's function is the structured graph. */
export function pipelineOf(blocks) {
  const data = new Variable(pointer('storage', naturalLayout(array(u32, INVOCATIONS * WORDS))), 'data', true);
  data.bindingPoint = { group: 0, binding: 0 };
  const invocation = { name: 'id', type: vector(u32, 3), builtin: 'global_invocation_id' };
  const func = new Func('main', [], []);
  const builder = new Builder(func.body);
  const first = builder.mul(builder.extract(builder.emit('input', invocation.type, [], invocation), 0), WORDS);
  const word = (index) => builder.access(data, builder.add(first, index));
  const values = new Map();
  structurise(func, builder, blocks, {
    emit(block, phis) {
      block.phis.forEach(({ id }, index) => values.set(id, phis[index]));
      for (const { id, kind, a, b, n } of block.steps) {
        values.set(id, STEPS[kind].emit({ builder, word, a: values.get(a), b: values.get(b), n }));
      }
    },
    valueOf: (id) => values.get(id),
    fail(message) {
      throw new Error(message);
    },
  });
  const workgroupSize = [INVOCATIONS, 1, 1].map((size) => constant(u32, size));
  const signature = { inputs: [invocation], outputs: [], variables: [data], overrides: [] };
  const entryPoint = { name: 'main', stage: 'compute', func, workgroupSize, ...signature };
  const module = { ...signature, functions: [func], entryPoints: [entryPoint], resolveOverrides: () => new Map() };
  verifyModule(module);
  return createPipeline(module, entryPoint);
}
