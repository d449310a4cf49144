/**
 * Measures the error of one op, compiled for each back end, over its special values and a seeded sample of all
 * exponents. `HEDDLE_SWEEP=20000 npx vitest run test/opencl` takes a larger sample, and prints the worst errors.
 */
import { expect } from 'vitest';
import { createPipeline } from '../../src/compiler/shader.ts';
import { decodeFloat, encode, readBits, writeBits } from '../../src/ir/bits.ts';
import { parse } from '../../src/ir/text/parser.ts';
import { f16, f32, f64, isFloat } from '../../src/ir/types.ts';
import { verifyModule } from '../../src/ir/verifier.ts';
import { resolveSettings, RunnableKernel } from '../../src/runtime/index.ts';
import { seeded, tabulate } from '../backends/kernels.js';
import { hasLlvm } from '../support/llvm.js';
import { HARDEST_FLOATS } from './hardest-floats.js';
import { real, roundToMultiple, toReal } from './real.js';

export { real };

export const FLOATS = [f16, f32, f64];

const IS_THOROUGH = process.env.HEDDLE_SWEEP !== undefined;
const COUNT = Number(process.env.HEDDLE_SWEEP ?? 200);
const WORKGROUP_SIZE = 64;

const WASM = ['strict', 'fast'].map((math) => ({ backend: 'wasm', math, effort: 'quick' }));
const LLVM = ['strict', 'fast'].map((math) => ({ backend: 'llvm', math, effort: 'full' }));
/** LLVM compiles too slowly to have every op in every run of the tests. */
export const EVERY_SETTING = [...WASM, ...(hasLlvm ? LLVM : [])];

const FORMATS = {
  16: { fractionBits: 10, bias: 15 },
  32: { fractionBits: 23, bias: 127 },
  64: { fractionBits: 52, bias: 1023 },
};

export const roundTo = (type, value) => (isFloat(type) ? decodeFloat(type, encode(type, value)) : value);

export function limitsOf(type) {
  const { fractionBits, bias } = FORMATS[type.bits];
  const epsilon = 2 ** -fractionBits;
  const leastNormal = 2 ** (1 - bias);
  return {
    fractionBits,
    bias,
    epsilon,
    leastNormal,
    least: leastNormal * epsilon,
    greatest: (2 - epsilon) * 2 ** bias,
  };
}

function specialValues(type) {
  if (!isFloat(type)) return [0, 1, -1, 2, -2, 3, -3, 30, -31, 277, -277, 2098, -2099, 2 ** 31 - 1, -(2 ** 31)];
  const { epsilon, least, leastNormal, greatest } = limitsOf(type);
  const sizes = [0, least, leastNormal, 0.5, 1 - epsilon / 2, 1, 1 + epsilon, 2, 2.5, 3, 1 / epsilon + 1, greatest];
  return [NaN, ...[...sizes, Infinity].flatMap((size) => [size, -size])];
}

/** Half of the floats have any exponent, subnormal ones included, and the others are of everyday size. */
function anyValue(type, random) {
  const sign = random() < 0.5 ? -1 : 1;
  if (!isFloat(type)) return (sign * Math.floor(2 ** (random() * (random() < 0.8 ? 11 : 31)))) | 0;
  const { fractionBits, bias } = limitsOf(type);
  const [lowest, highest] = random() < 0.5 ? [1 - bias - fractionBits, bias] : [-6, 6];
  return sign * (1 + random()) * 2 ** Math.floor(lowest + random() * (highest + 1 - lowest));
}

function sampleOf({ op, operands, points = [], generators = [] }) {
  const next = seeded(1);
  const random = () => (next() * 2 ** 21 + (next() >>> 11)) / 2 ** 53;
  const anyPoint = () => operands.map((type) => anyValue(type, random));
  const special = operands
    .slice(0, 3)
    .reduce((rows, type) => rows.flatMap((row) => specialValues(type).map((value) => [...row, value])), [[]])
    .filter((row) => row.length === operands.length);
  const drawn = [anyPoint, ...generators].flatMap((generate) => tabulate(COUNT, () => generate(random)));
  const hardest = operands[0] === f32 && op in HARDEST_FLOATS ? [HARDEST_FLOATS[op]] : [];
  return [...special, ...points, ...hardest, ...drawn].map((point) =>
    [point].flat().map((x, at) => roundTo(operands[at], x)),
  );
}

function pipelineOf({ op, operands, result, body }) {
  const names = operands.map((_, index) => `x${index}`);
  const buffers = [...names, 'result'];
  const variable = (type, index) =>
    `variable @${buffers[index]}: ptr<storage, array<${type.name}>> (group: 0, binding: ${index})`;
  const module = parse(`${[...operands, result].map(variable).join('\n')}
    input @id: vec3<u32> (builtin: global_invocation_id)
    fn @main() {
      %id = input(@id)
      %i = extract %id, 0u
      ${names.map((name) => `%at_${name} = access @${name}, %i\n%${name} = load %at_${name}`).join('\n')}
      ${body ?? `%result: ${result.name} = ${op} ${names.map((name) => `%${name}`).join(', ')}`}
      %at_result = access @result, %i
      store %at_result, %result
      return
    }
    entry main @main compute size(${WORKGROUP_SIZE}u, 1u, 1u) uses(@id, ${buffers.map((name) => `@${name}`)})`);
  verifyModule(module);
  return createPipeline(module, module.entryPoints[0]);
}

function bytesOf(type, values) {
  const view = new DataView(new ArrayBuffer((values.length * type.bits) / 8));
  values.forEach((value, index) => writeBits(view, (index * type.bits) / 8, type, encode(type, value)));
  return new Uint8Array(view.buffer);
}

function launcherOf(subject) {
  const pipeline = pipelineOf(subject);
  return (bindings, count, setting) => {
    const kernel = new RunnableKernel(pipeline, resolveSettings(setting));
    return kernel.dispatch({ bindings, workgroups: [Math.ceil(count / WORKGROUP_SIZE), 1, 1] });
  };
}

async function run(launch, { operands, result }, sample, setting) {
  const inputs = operands.map((type, at) =>
    bytesOf(
      type,
      sample.map((point) => point[at]),
    ),
  );
  const output = new Uint8Array((sample.length * result.bits) / 8);
  await launch([...inputs, output], sample.length, { ...setting, threads: 1, cache: false });
  const view = new DataView(output.buffer);
  const bitsAt = (index) => readBits(view, (index * result.bits) / 8, result);
  return tabulate(sample.length, (index) => (isFloat(result) ? decodeFloat(result, bitsAt(index)) : bitsAt(index)));
}

/**
 * In units of the last place of `wanted`, a number or a real. A NaN, an infinity or a zero that is wanted must be met
 * exactly, sign and all. An infinity that is found stands for all that lies beyond the greatest exponent.
 */
export function errorInUlps(type, found, wanted) {
  if (!isFloat(type)) return found === Number(wanted) ? 0 : Infinity;
  const exact = toReal(wanted);
  if (!exact.isFiniteAndNotZero || Number.isNaN(found)) return Object.is(found, Number(exact)) ? 0 : Infinity;
  if (Math.sign(1 / found || found) !== Math.sign(1 / exact || exact)) return Infinity;
  if (!Number.isFinite(found) && roundTo(type, Number(exact)) === found) return 0;
  const value = Number.isFinite(found) ? found : real.mul_2si(Math.sign(found), limitsOf(type).bias + 1);
  return Math.abs(real.mul_2si(real.sub(value, exact), -lastPlaceOf(type, exact)));
}

function lastPlaceOf(type, { exponent }) {
  const { fractionBits, bias } = limitsOf(type);
  return Math.min(Math.max(exponent, 1 - bias), bias) - fractionBits;
}

/** A number or a real, correctly rounded. */
export function nearest(type, value) {
  const exact = toReal(value);
  const rounds = isFloat(type) && exact.isFiniteAndNotZero;
  return roundTo(type, Number(rounds ? roundToMultiple(exact, lastPlaceOf(type, exact)) : exact));
}

/**
 * Gives the worst `error`, with the `point`, the result `found` and the `setting` that had it.
 *
 * - `op` is applied to `operands`, a list of scalar types, and gives `result` (by default the first of them). In its
 *   place, `body` may be IR that makes `%result` from `%x0`, `%x1` and so on, or
 *   `launch(buffers, count, setting)` may fill the last buffer from the others.
 * - `reference(...point)` gives the true value as a number or a real, or `undefined` where anything is allowed.
 * - `points` are further inputs, and each of `generators` draws one from `random()`, which is in [0, 1).
 * - `measure(found, wanted, point)` replaces the error in ULP.
 */
export async function sweep(subject) {
  const { operands, result = operands[0], reference, settings = IS_THOROUGH ? EVERY_SETTING : WASM } = subject;
  const { measure = (found, wanted) => errorInUlps(result, found, wanted) } = subject;
  const whole = { ...subject, result };
  const [sample, launch] = [sampleOf(subject), subject.launch ?? launcherOf(whole)];
  const results = [];
  for (const setting of settings) results.push(await run(launch, whole, sample, setting));
  let worst = { error: -Infinity };
  sample.forEach((point, index) => {
    const wanted = reference(...point);
    if (wanted === undefined) return;
    const column = results.map((each) => each[index]);
    column.forEach((found, at) => {
      if (at > 0 && Object.is(found, column[at - 1])) return;
      const error = measure(found, wanted, point);
      if (!(error <= worst.error) && !Number.isNaN(worst.error))
        worst = { error, point, found, wanted: Number(wanted), setting: settings[at] };
    });
  });
  return worst;
}

/** `limit` is in ULP, unless the subject has its own measure. */
export async function expectWithin(limit, subject) {
  const { error, point, found, wanted, setting } = await sweep(subject);
  const show = (value) => (Object.is(value, -0) ? '-0' : `${value}`);
  const title = `${subject.name ?? subject.op} ${subject.operands[0].name}`;
  if (IS_THOROUGH) process.stdout.write(`${title}: ${error.toFixed(2)} at (${point.map(show)})\n`);
  const message = `${title} (${point.map(show)}) is ${show(found)}, not ${show(wanted)}, on ${Object.values(setting)}`;
  expect(error, message).toBeLessThanOrEqual(limit);
}
