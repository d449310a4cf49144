/** Moving values into, out of and between lanes. */
import type { Operation, Value } from '../../ir/nodes.ts';
import { bool } from '../../ir/types.ts';
import type { Constant } from '../../ir/values.ts';
import { tabulate } from '../machine.ts';
import type { Frame } from './frame.ts';
import type { Term } from './terms.ts';
import { filled } from './terms.ts';
import type { Writer } from './writer.ts';

export function splat(frame: Frame, { type, operands: [scalar] }: Operation): Term {
  const shape = frame.shapeOf(type);
  if (scalar.kind === 'constant') return filled(shape, scalar.type === bool ? -scalar.value : Number(scalar.bits) | 0);
  return frame.code.splat(frame.code.cast('sext', frame.term(scalar), shape.element), shape.lanes);
}

export function construct(frame: Frame, { type, operands }: Operation): Term {
  const { element } = frame.shapeOf(type);
  return frame.code.construct(operands.map((scalar) => frame.code.cast('sext', frame.term(scalar), element)));
}

export function extract(frame: Frame, { type, operands: [whole, position] }: Operation): Term {
  const index = (position as Constant).value;
  if (whole.type.kind !== 'vector') return frame.members(whole)[index];
  const lane = frame.code.extract(frame.term(whole), index);
  return type === bool ? frame.signs(lane) : lane;
}

export function slice(code: Writer, vector: Term, first: number, lanes: number): Term {
  return code.shuffle(
    vector,
    vector,
    tabulate(lanes, (lane) => first + lane),
  );
}

/** One vector with the lanes of all, in order. */
export function concatenate(code: Writer, vectors: readonly Term[]): Term {
  if (vectors.length === 1) return vectors[0];
  const half = Math.ceil(vectors.length / 2);
  const [first, second] = [concatenate(code, vectors.slice(0, half)), concatenate(code, vectors.slice(half))];
  const padded = second.lanes === first.lanes ? second : slice(code, second, 0, first.lanes);
  return code.shuffle(
    first,
    padded,
    tabulate(first.lanes + second.lanes, (lane) => lane),
  );
}

/** Turns four rows into four columns within every four lanes, where shuffles are cheapest. */
export function transpose(code: Writer, [a, b, c, d]: readonly Term[]): Term[] {
  const pick = (x: Term, y: Term, words: readonly number[]) => {
    const source = (lane: number) => lane - (lane % 4) + (words[lane % 4] % 4) + (words[lane % 4] < 4 ? 0 : x.lanes);
    return code.shuffle(x, y, tabulate(x.lanes, source));
  };
  const interleaved = (words: readonly number[]) => {
    const [first, second] = [pick(a, b, words), pick(c, d, words)];
    return [pick(first, second, [0, 1, 4, 5]), pick(first, second, [2, 3, 6, 7])];
  };
  return [...interleaved([0, 4, 1, 5]), ...interleaved([2, 6, 3, 7])];
}

/** `any` or `all`. The registers of a wide mask are combined first, or LLVM would pack them. */
export function across(frame: Frame, op: 'any' | 'all', value: Value): Term {
  const { code } = frame;
  let mask = frame.term(value);
  if (mask.lanes === 1) return mask;
  while (mask.lanes > frame.style.lanes && mask.lanes % 8 === 0) {
    const half = mask.lanes / 2;
    mask = code.binary(op === 'any' ? 'or' : 'and', slice(code, mask, 0, half), slice(code, mask, half, half));
  }
  const lanes = frame.signs(mask);
  return code.intrinsic(
    op === 'any' ? 'vector.reduce.or' : 'vector.reduce.and',
    { element: 'i1', lanes: 1 },
    [lanes],
    [lanes],
  );
}
