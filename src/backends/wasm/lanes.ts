/** Moving values into, out of and between lanes. */
import type { Operation, Value } from '../../ir/nodes.ts';
import { bool, f32, partType, scalarOf } from '../../ir/types.ts';
import type { Constant } from '../../ir/values.ts';
import { tabulate } from '../machine.ts';
import type { Assembler, Input } from './assembler.ts';
import { PART_LANES } from './data.ts';
import type { Frame } from './frame.ts';
import { partCountOf } from './frame.ts';
import { F32X4, I32, I32X4, V128 } from './instructions.ts';
import type { Local } from './locals.ts';

const ALL_LANES = 0b1111;

/** `words` index the eight words of `a` and `b`. */
export function shuffleWords(code: Assembler, a: Input, b: Input, words: readonly number[]): Local {
  const bytes: number[] = [];
  for (const word of words) bytes.push(word * 4, word * 4 + 1, word * 4 + 2, word * 4 + 3);
  return code.shuffle(a, b, bytes);
}

/** Turns four rows into four columns. The engine drops the work for those that are not used. */
export function transpose(code: Assembler, [a, b, c, d]: readonly Input[]): Local[] {
  const interleaved = (words: number[]) => {
    const [first, second] = [shuffleWords(code, a, b, words), shuffleWords(code, c, d, words)];
    return [shuffleWords(code, first, second, [0, 1, 4, 5]), shuffleWords(code, first, second, [2, 3, 6, 7])];
  };
  return [...interleaved([0, 4, 1, 5]), ...interleaved([2, 6, 3, 7])];
}

export function splat(frame: Frame, { type, operands }: Operation): Local[] {
  return new Array<Local>(partCountOf(type)).fill(frame.broadcast(operands[0]));
}

export function construct(frame: Frame, { type, operands }: Operation): Local[] {
  const { code } = frame;
  const element = scalarOf(type);
  return tabulate(partCountOf(type), (part) => {
    let lanes = frame.broadcast(operands[part * PART_LANES]);
    for (let lane = 1; lane < PART_LANES; lane++) {
      const scalar = frame.scalar(operands[part * PART_LANES + lane]);
      const word = element === bool ? code.apply(I32.sub, 0, scalar) : scalar;
      lanes = code.lane(element === f32 ? F32X4.replaceLane : I32X4.replaceLane, lanes, lane, word);
    }
    return lanes;
  });
}

export function extract(frame: Frame, { type, operands: [whole, position] }: Operation): readonly Input[] {
  const { code } = frame;
  const index = (position as Constant).value;
  const parts = frame.parts(whole);
  if (whole.type.kind !== 'vector') {
    let first = 0;
    for (let member = 0; member < index; member++) first += partCountOf(partType(whole.type, member));
    return parts.slice(first, first + partCountOf(type));
  }
  const part = parts[Math.floor(index / PART_LANES)];
  const scalar = code.lane(type === f32 ? F32X4.extractLane : I32X4.extractLane, part, index % PART_LANES);
  return [type === bool ? code.apply(I32.and, scalar, 1) : scalar];
}

export function shuffle(frame: Frame, { type, operands }: Operation, lanes: readonly number[]): Input[] {
  const sources = operands.flatMap((operand) => frame.parts(operand));
  return tabulate(partCountOf(type), (part) =>
    pickLanes(frame.code, sources, lanes.slice(part * PART_LANES, (part + 1) * PART_LANES)),
  );
}

/** Four lanes from anywhere in a vector. */
function pickLanes(code: Assembler, sources: readonly Input[], lanes: readonly number[]): Input {
  const partOf = (lane: number) => Math.floor(lane / PART_LANES);
  const [first, second = first, third] = new Set(lanes.map(partOf));
  if (third !== undefined) {
    const [a, b, c, d] = lanes;
    return shuffleWords(
      code,
      pickLanes(code, sources, [a, b, a, b]),
      pickLanes(code, sources, [c, d, c, d]),
      [0, 1, 4, 5],
    );
  }
  const words = lanes.map((lane) => (lane % PART_LANES) + (partOf(lane) === first ? 0 : PART_LANES));
  if (words.every((word, index) => word === index)) return sources[first];
  return shuffleWords(code, sources[first], sources[second], words);
}

/** `any` or `all`. A bit mask is one instruction, where `any_true` and `all_true` are three or more. */
export function across(frame: Frame, op: 'any' | 'all', mask: Value): Input {
  const { code } = frame;
  if (mask.type === bool) return frame.scalar(mask);
  const parts = frame.parts(mask);
  const opposites = parts.flatMap((part) => frame.complements.get(part) ?? []);
  const isOpposite = opposites.length === parts.length;
  const seeksOne = (op === 'any') !== isOpposite;
  const combined = (isOpposite ? opposites : parts).reduce((a, b) => code.apply(seeksOne ? V128.or : V128.and, a, b));
  return code.apply(op === 'any' ? I32.ne : I32.eq, code.apply(I32X4.bitmask, combined), seeksOne ? 0 : ALL_LANES);
}
