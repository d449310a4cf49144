/** Tries the program of a seed, and reduces it if it fails. A check is `{ variant, backEnds }`. */
import { BACK_ENDS, TARGETS, Trial, VARIANTS } from './agreement.js';
import { indented, reduce } from './generator/code.js';
import { randomProgram } from './generator/program.js';
import { Random } from './generator/random.js';

const WASM = BACK_ENDS.filter(({ name }) => name.includes('wasm'));
const [QUICK_LLVM, ...FULL_LLVM] = BACK_ENDS.filter(({ name }) => name.includes('LLVM'));

/** Every variant, with the back ends taking turns. */
export function thoroughPlan(seed) {
  const turn = (variant, index) => ({ variant, backEnds: [BACK_ENDS[(seed + index) % BACK_ENDS.length]] });
  return { seed, target: TARGETS[seed % TARGETS.length], checksPasses: true, checks: VARIANTS.map(turn) };
}

function randomVariant(random) {
  return {
    effort: random.chance(0.12) ? 'quick' : 'full',
    lanes: random.chance(0.4) ? undefined : random.pick([1, 1, 1, 4, 4, 8, 8, 16, 16, 32]),
    specialised: random.chance(0.35),
    aliased: random.chance(0.15),
  };
}

/** One variant, on WebAssembly and on LLVM. What costs most, LLVM's optimiser and the verifier, has fewer turns. */
export function cheapPlan(seed) {
  const random = new Random(~seed);
  const native = QUICK_LLVM ? [random.chance(0.6) ? QUICK_LLVM : random.pick(FULL_LLVM)] : [];
  const check = { variant: randomVariant(random), backEnds: [random.pick(WASM), ...native] };
  return { seed, target: random.pick(TARGETS), checksPasses: random.chance(0.1), checks: [check] };
}

/** Gives `{ error, check }` for the first check that fails, if any does. */
function attempt(text, program, checks) {
  let [check] = checks;
  try {
    const trial = new Trial(text, program);
    for (check of checks) trial.check(check.variant, ...check.backEnds);
    return undefined;
  } catch (error) {
    return { error, check };
  }
}

/** The start of a message tells one fault from another, whatever its numbers are. */
const kindOf = (failure) => failure?.error.message.replace(/\d+/g, '').slice(0, 18);

/** If the plan's program fails, gives an error that shows the smallest program that fails in the same way. */
export function findFailure({ seed, checks, ...settings }) {
  const program = { ...randomProgram(seed), ...settings };
  const first = attempt(`${program.source}`, program, checks);
  if (!first) return undefined;
  const again = (text) => attempt(text, program, [first.check]);
  reduce(program.source, (text) => kindOf(again(text)) === kindOf(first));
  const text = indented(`${program.source}`);
  const uniforms = new Uint32Array(program.buffers.get('settings').bytes.buffer, 0, 9);
  const { variant, backEnds } = first.check;
  const { error } = again(text) ?? first;
  const report = [
    error.message,
    `seed ${seed}, variant ${JSON.stringify(variant)}, on ${backEnds.map(({ name }) => name).join(' and ')}`,
    `${program.target.lanes} native lanes, workgroups ${program.workgroups}, settings ${uniforms}`,
    text,
    error.stack,
  ];
  return new Error(report.join('\n'));
}
