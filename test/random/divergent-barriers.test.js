/**
 * WGSL refuses a barrier under a condition that may differ within a workgroup, but lowered IR may have one. These
 * random kernels are written in the text form, and must run as they do on the interpreter.
 */
import { expect, test } from 'vitest';
import { parseKernel } from '../../src/ir/text/parser.ts';
import { verifyKernel } from '../../src/ir/verifier.ts';
import { vectorise } from '../../src/simd/index.ts';
import { BACK_ENDS, executed, interpreted, TARGETS } from './agreement.js';
import { Random, times } from './generator/random.js';
import { SEEDS } from './seeds.js';

/** Every block turns one `u32` into the next, and every jump hands it on. */
class KernelWriter {
  #lines = [];
  #names = 0;

  constructor(random, size) {
    this.random = random;
    this.size = size;
  }

  write() {
    const { size } = this;
    const result = this.#region('block', '', '%local', { depth: 0, labels: [] });
    return `memory @out: storage[4] slot 0
      memory @tile: workgroup[${4 * size}]
      fn @main() {
        declare(true) @tile
        %local = id(of: index, axis: 0)
        %global = id(of: global, axis: 0)
        %group = id(of: workgroup, axis: 0)
        %own = mul %local, 4u
        ${this.#lines.join('\n')}
        %at = mul %global, 4u
        write @out, %at, true, ${result}
      }
      kernel @main lowered size(${size})`;
  }

  #value(instruction, annotation = '') {
    const name = `%${this.#names++}`;
    this.#lines.push(`${name}${annotation} = ${instruction}`);
    return name;
  }

  #condition(value) {
    const { random } = this;
    const source = random.pick([value, value, '%local', '%group']);
    return this.#value(`lt ${this.#value(`rem ${source}, ${random.between(2, 7)}u`)}, ${random.between(1, 3)}u`);
  }

  #steps(start, place) {
    return times(this.random.between(1, 3), () => 0).reduce((value) => this.#step(value, place), start);
  }

  #step(value, place) {
    const { random } = this;
    const mayNest = place.depth < 4;
    return random.choose(
      [1, () => this.#value(`add ${this.#value(`mul ${value}, 5u`)}, ${random.between(1, 9)}u`)],
      [2, () => this.#exchange(value)],
      [1, () => this.#leave(this.#condition(value), random.pick(place.labels), value)],
      [mayNest && 1.5, () => this.#region('if', this.#condition(value), value, place)],
      [mayNest && 0.5, () => this.#region('block', '', value, place)],
      [mayNest && 1, () => this.#loop(value, place)],
    );
  }

  /** Those that get here together show each other their values. */
  #exchange(value) {
    this.#lines.push('barrier(workgroup)', `write @tile, %own, true, ${value}`, 'barrier(workgroup)');
    const other = this.#value(`rem ${this.#value(`add %own, ${4 * this.random.between(1, 9)}u`)}, ${4 * this.size}u`);
    const seen = this.#value(`read @tile, ${other}, true`, ': u32');
    return this.#value(`add ${this.#value(`mul ${value}, 3u`)}, ${seen}`);
  }

  #leave(condition, label, value) {
    this.#lines.push(`if ${condition} { break ${label} ${value} }`);
    return value;
  }

  #open(form, operands, { depth, labels }) {
    const label = `^${this.#names}`;
    const result = this.#value(`${form} ${label} ${operands} {`);
    return { label, result, inner: { depth: depth + 1, labels: [...labels, label] } };
  }

  #region(form, operands, value, place) {
    const { result, inner } = this.#open(form, operands, place);
    this.#lines.push(`yield ${this.#steps(value, inner)}`);
    if (form === 'if') {
      this.#lines.push('} else {');
      this.#lines.push(`yield ${this.random.chance(0.5) ? value : this.#steps(value, inner)}`);
    }
    this.#lines.push('}');
    return result;
  }

  #loop(value, place) {
    const trips = this.#value(`rem ${this.random.pick([value, '%local', '%group', '2u'])}, 4u`);
    const [counter, carried] = [`%i${this.#names}`, `%carried${this.#names}`];
    const { label, result, inner } = this.#open('loop', `(${counter} = 0u, ${carried} = ${value})`, place);
    this.#leave(this.#value(`ge ${counter}, ${trips}`), label, carried);
    const next = this.#steps(carried, inner);
    this.#lines.push(`continue ${this.#value(`add ${counter}, 1u`)}, ${next}`, '}');
    return result;
  }
}

test.each(SEEDS)('the kernel of seed %i', (seed) => {
  const random = new Random(seed);
  const size = random.pick([3, 8, 20, 32]);
  const text = new KernelWriter(random, size).write();
  const [buffers, workgroups] = [[{ bytes: new Uint8Array(4 * size * 3) }], [3, 1, 1]];
  const words = ([bytes]) => [...new Uint32Array(bytes.buffer)];
  const expected = words(interpreted(parseKernel(text), buffers, workgroups));
  for (const options of [{ fast: false }, { fast: true, lanes: random.pick([4, 8, 16]) }]) {
    const kernel = vectorise(parseKernel(text), { target: random.pick(TARGETS), ...options });
    verifyKernel(kernel);
    expect(words(executed(kernel, BACK_ENDS[0], buffers, workgroups)), text).toEqual(expected);
  }
});
