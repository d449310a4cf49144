import { BACK_ENDS, TARGETS, Trial, VARIANTS } from './agreement.js';
import { indented, reduce } from './generator/code.js';
import { randomProgram } from './generator/program.js';

/** Each check is `{ variant, backEnd }`. Gives `{ error, check }` for the first that fails, if any does. */
function attempt(text, program, checks) {
  let [check] = checks;
  try {
    const trial = new Trial(text, program);
    for (check of checks) trial.check(check.variant, check.backEnd);
    return undefined;
  } catch (error) {
    return { error, check };
  }
}

/** The start of a message tells one fault from another, whatever its numbers are. */
const kindOf = (failure) => failure?.error.message.replace(/\d+/g, '').slice(0, 18);

/**
 * Tries the program of this seed in every variant, with the back ends taking turns. If it fails, gives a report with
 * the smallest program that fails in the same way.
 */
export function findFailure(seed, backEnds = BACK_ENDS) {
  const program = { ...randomProgram(seed), target: TARGETS[seed % TARGETS.length] };
  const checks = VARIANTS.map((variant, index) => ({ variant, backEnd: backEnds[(seed + index) % backEnds.length] }));
  const first = attempt(`${program.source}`, program, checks);
  if (!first) return undefined;
  const again = (text) => attempt(text, program, [first.check]);
  reduce(program.source, (text) => kindOf(again(text)) === kindOf(first));
  const text = indented(`${program.source}`);
  const settings = new Uint32Array(program.buffers.get('settings').bytes.buffer, 0, 9);
  return [
    `seed ${seed}, variant ${JSON.stringify(first.check.variant)}, on ${first.check.backEnd.name}`,
    `${program.target.lanes} native lanes, workgroups ${program.workgroups}, settings ${settings}`,
    text,
    (again(text) ?? first).error.stack,
  ].join('\n');
}
