/** Bitwise work on four lanes, which looks through a `not` wherever an instruction has it built in. */
import type { Input } from './assembler.ts';
import type { Frame } from './frame.ts';
import { I32X4, V128 } from './instructions.ts';
import type { Local } from './locals.ts';

export function not({ code, complements }: Frame, lanes: Input): Input {
  const known = complements.get(lanes);
  if (known !== undefined) return known;
  const result = code.apply(V128.not, lanes);
  complements.set(result, lanes);
  return result;
}

export function and(frame: Frame, a: Input, b: Input): Input {
  const { code, complements } = frame;
  const [notA, notB] = [complements.get(a), complements.get(b)];
  if (notA === undefined) return notB === undefined ? code.apply(V128.and, a, b) : code.apply(V128.andnot, a, notB);
  return notB === undefined ? code.apply(V128.andnot, b, notA) : not(frame, code.apply(V128.or, notA, notB));
}

export function blend({ code, complements, relaxedSimd }: Frame, mask: Input, ifTrue: Input, ifFalse: Input): Local {
  const instruction = relaxedSimd ? I32X4.relaxedLaneselect : V128.bitselect;
  const opposite = complements.get(mask);
  return opposite === undefined
    ? code.apply(instruction, ifTrue, ifFalse, mask)
    : code.apply(instruction, ifFalse, ifTrue, opposite);
}
