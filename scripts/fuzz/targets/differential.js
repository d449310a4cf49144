/**
 * Random programs, whose results on WebAssembly and on LLVM must be the interpreter's. An input is a program's seed. A
 * fault's description holds the program, already reduced: only the generator knows which smaller ones have no race.
 */
import { cheapPlan, findFailure } from '../../../test/random/failures.js';

export const extension = 'seed';
/** Reducing is part of the check. */
export const patience = 120;

export function* inputs(random) {
  for (;;) yield Buffer.from(String(random.word()));
}

export function check(input) {
  const failure = findFailure(cheapPlan(Number(Buffer.from(input).toString())));
  if (failure) throw failure;
}

export const reduce = (input) => input;
