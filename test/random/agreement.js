/** Compares compiled code, in several variants, with the interpreter on the unoptimised kernel. */
import { uniformValue } from '../../src/analysis/dispatch-facts.ts';
import { rankUniforms } from '../../src/analysis/uniforms.ts';
import { interpret } from '../../src/backends/interpreter/index.ts';
import { KernelCompiler, lowerPipeline } from '../../src/compiler/kernel-compiler.ts';
import { createPipeline, findComputeEntryPoint, readShader } from '../../src/compiler/shader.ts';
import { verifyKernel, verifyModule } from '../../src/ir/verifier.ts';
import { ENGINES } from '../backends/engines.js';

export const BACK_ENDS = ENGINES.filter((engine) => !engine.missing);

export const VARIANTS = [
  { effort: 'quick' },
  { effort: 'full' },
  { effort: 'full', lanes: 4, specialised: true },
  { effort: 'full', lanes: 8, aliased: true },
  { effort: 'full', lanes: 16, specialised: true },
  { effort: 'full', lanes: 16 },
  { effort: 'full', lanes: 1 },
];

/** Enough for any random program's bindings and scratch memory. */
const ROOM = { slots: 18, slotBytes: 2 ** 19 };

const copiesOf = (buffers) => buffers.map(({ bytes }) => bytes.slice());

export const TARGETS = [4, 4, 8, 16].map((lanes) => ({ lanes, registers: 16, fusedMultiplyAdd: false }));

function checkAfter(name, kernel) {
  try {
    verifyKernel(kernel);
  } catch (error) {
    throw new Error(`after ${name}: ${error.message}`, { cause: error });
  }
}

/** Gives the bytes that each of `buffers`, which are `{ bytes }` by slot, has after a dispatch. */
export function interpreted(kernel, buffers, workgroups) {
  const bindings = copiesOf(buffers);
  Array.from(interpret(kernel, { bindings, workgroups }));
  return bindings;
}

/** As `interpreted`. The dispatch is cut in two, as it would be between threads. */
export function executed(kernel, backEnd, buffers, workgroups, room = ROOM) {
  const bindings = copiesOf(buffers);
  const run = backEnd.compile(kernel, room);
  const [x, y, z] = workgroups;
  const cut = Math.floor((x * y * z) / 3);
  if (cut > 0) run(bindings, { workgroups, range: [0, 0, 0, cut] });
  run(bindings, { workgroups, range: [cut % x, Math.floor(cut / x) % y, Math.floor(cut / (x * y)), x * y * z - cut] });
  return bindings;
}

/** `scalars` are the types that repeat through the buffer. Two floats that are both NaN count as equal. */
function expectSame({ name, scalars }, backEnd, expectedBytes, foundBytes) {
  const Elements = scalars[0] === 'f16' ? Uint16Array : Uint32Array;
  const [expected, found] = [new Elements(expectedBytes.buffer), new Elements(foundBytes.buffer)];
  const isNaNAt = (at, bits) => {
    const scalar = scalars[at % scalars.length];
    return scalar === 'f16' ? (bits & 0x7fff) > 0x7c00 : scalar === 'f32' && (bits & 0x7fffffff) > 0x7f800000;
  };
  const at = expected.findIndex((bits, i) => bits !== found[i] && !(isNaNAt(i, bits) && isNaNAt(i, found[i])));
  if (at >= 0)
    throw new Error(`wrong bits: scalar ${at} of ${name} is ${found[at]} on ${backEnd.name}, not ${expected[at]}`);
}

/** One shader with its data. `buffers` maps each binding's name to `{ bytes, scalars }`. */
export class Trial {
  constructor(text, { workgroups, buffers, target = TARGETS[0], room, checksPasses = true }) {
    const { module } = readShader(text);
    verifyModule(module);
    const pipeline = createPipeline(module, findComputeEntryPoint(module));
    const lowered = lowerPipeline(pipeline);
    checkAfter('lowering', lowered);
    this.workgroups = workgroups;
    this.room = room;
    this.buffers = pipeline.bindings.map(({ name }) => ({ name, ...buffers.get(name) }));
    /** What the interpreter leaves in the buffers. */
    this.expected = interpreted(lowered, this.buffers, workgroups);
    const afterPass = checksPasses ? checkAfter : undefined;
    this.compiler = new KernelCompiler(pipeline, { math: 'strict', target, afterPass });
  }

  /** Throws unless the variant agrees on each back end. */
  check({ specialised = false, aliased = false, ...variant }, ...backEnds) {
    const uniforms = specialised ? this.#uniforms() : undefined;
    const kernel = this.compiler.machine({ ...variant, aliased, uniforms });
    for (const backEnd of backEnds) {
      const found = executed(kernel, backEnd, this.buffers, this.workgroups, this.room);
      this.buffers.forEach((buffer, slot) => expectSame(buffer, backEnd, this.expected[slot], found[slot]));
    }
  }

  #uniforms() {
    const dispatch = {
      workgroups: this.workgroups,
      byteLength: (slot) => this.buffers[slot].bytes.length,
      word: (slot, offset) => new Uint32Array(this.buffers[slot].bytes.buffer)[offset / 4],
    };
    return rankUniforms(this.compiler.general).map(({ source }) => ({ source, value: uniformValue(source, dispatch) }));
  }
}
