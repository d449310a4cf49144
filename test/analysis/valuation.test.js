/** Whatever the analysis claims of a random program is written into it as an `assume`, which the interpreter checks. */
import { expect, test } from 'vitest';
import { uniformValue } from '../../src/analysis/dispatch-facts.ts';
import { LoopNest } from '../../src/analysis/loops.ts';
import { isWord } from '../../src/analysis/ranges.ts';
import { Valuation } from '../../src/analysis/valuation.ts';
import { Builder } from '../../src/ir/builder.ts';
import { Copier } from '../../src/ir/copier.ts';
import { Block } from '../../src/ir/nodes.ts';
import { u32 } from '../../src/ir/types.ts';
import { constant } from '../../src/ir/values.ts';
import { functionsOf } from '../../src/ir/walk.ts';
import { cloneKernel } from '../../src/passes/clone.ts';
import { unrollPartly } from '../../src/passes/unroll-partly.ts';
import { interpreted, Trial } from '../random/agreement.js';
import { randomProgram } from '../random/generator/program.js';
import { SEEDS } from '../random/seeds.js';

class ClaimWriter extends Copier {
  #counters = new Map();

  constructor(builder, nest, valuation) {
    super(builder);
    Object.assign(this, { nest, valuation });
  }

  #claim(value, { least, greatest }) {
    const { builder } = this;
    builder.perform('assume', [builder.compare('ge', value, Math.min(least, 2 ** 32 - 1))]);
    builder.perform('assume', [builder.compare('le', value, Math.min(greatest, 2 ** 32 - 1))]);
  }

  copyOperation(operation) {
    const copy = super.copyOperation(operation);
    if (isWord(copy.type)) this.#claim(copy, this.valuation.range(operation));
    return copy;
  }

  copyRegion(region) {
    if (region.form !== 'loop') return super.copyRegion(region);
    const types = region.results.map(({ type }) => type);
    return this.builder.loop([...this.valuesOf(region.operands), constant(u32, 0)], types, (copy) => {
      this.#counters.set(region, copy.parameters.at(-1));
      this.#claim(copy.parameters.at(-1), { ...this.valuation.trips(this.nest.loopOf(region)), least: 0 });
      this.copyBody(region, region.bodies[0], copy);
    });
  }

  copyJump(jump) {
    const counter = this.#counters.get(jump.target);
    if (jump.form === 'continue')
      return this.jump(jump, [...this.valuesOf(jump.operands), this.builder.add(counter, 1)]);
    if (counter) this.#claim(counter, this.valuation.trips(this.nest.loopOf(jump.target)));
    super.copyJump(jump);
  }
}

function trialOf(seed) {
  const program = randomProgram(seed);
  const { compiler, buffers, workgroups } = new Trial(`${program.source}`, program);
  const run = (kernel) => interpreted(kernel, buffers, workgroups).map((bytes) => Buffer.from(bytes).toString('hex'));
  const dispatch = {
    workgroups,
    byteLength: (slot) => buffers[slot].bytes.length,
    word: (slot, offset) => new Uint32Array(buffers[slot].bytes.buffer)[offset / 4],
  };
  return { kernel: cloneKernel(compiler.general), expected: run(compiler.general), run, dispatch };
}

test.each(SEEDS.slice(0, Math.ceil(SEEDS.length / 3)))('ranges and trip counts hold for the seed %i', (seed) => {
  const { kernel, expected, run, dispatch } = trialOf(seed);
  // Partly unrolled loops add counters that start where another stopped.
  functionsOf(kernel).forEach((func) => unrollPartly(func));
  const nest = new LoopNest(functionsOf(kernel));
  const knowledge = { workgroupSize: kernel.workgroupSize, uniform: (source) => uniformValue(source, dispatch) };
  const valuation = new Valuation(nest, seed % 4 === 0 ? {} : knowledge);
  const bodies = functionsOf(kernel).map((func) => {
    const body = new Block();
    new ClaimWriter(new Builder(body), nest, valuation).copyBlock(func.body);
    return body;
  });
  functionsOf(kernel).forEach((func, index) => (func.body = bodies[index]));
  expect(run(kernel)).toEqual(expected);
});
