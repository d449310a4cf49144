/** The op `double`. Four lanes take two vectors of doubles, and a scalar takes one. */
import type { OperationOf, Value } from '../../ir/nodes.ts';
import type { OpName } from '../../ir/ops/index.ts';
import { bool } from '../../ir/types.ts';
import { areOneDouble, tabulate } from '../machine.ts';
import type { Input } from './assembler.ts';
import type { Frame } from './frame.ts';
import { partCountOf } from './frame.ts';
import type { Instruction } from './instructions.ts';
import { F32X4, F64X2, I32, I32X4 } from './instructions.ts';
import { shuffleWords } from './lanes.ts';
import type { Local } from './locals.ts';

const INSTRUCTIONS: Partial<Record<OpName, Instruction>> = {
  ...F64X2,
  min: F64X2.pmin,
  max: F64X2.pmax,
  round: F64X2.nearest,
  fma: F64X2.relaxedMadd,
  convert: F32X4.demoteZero,
};

export function double(frame: Frame, operation: OperationOf<'double'>): Input[] {
  const { code } = frame;
  const { type, attribute } = operation;
  const results = compute(frame, operation);
  frame.doubles.set(operation, results);
  if (type === bool) return [code.apply(I32.and, code.lane(I32X4.extractLane, results[0], 0), 1)];
  const isPacked = attribute.op === 'convert' && attribute.gives === 'all';
  const words = isPacked ? [0, 1, 4, 5] : attribute.gives === 'high' ? [1, 3, 5, 7] : [0, 2, 4, 6];
  if (type.kind === 'vector') {
    return tabulate(partCountOf(type), (part) => shuffleWords(code, results[2 * part], results[2 * part + 1], words));
  }
  return [code.lane(isPacked ? F32X4.extractLane : I32X4.extractLane, results[0], words[0])];
}

function compute(frame: Frame, { operands, attribute: { op } }: OperationOf<'double'>): Local[] {
  const { code } = frame;
  const [first] = operands;
  if (operands.length === 1) {
    const singles = interleave(frame, first, first, [0, 1, 0, 1], [2, 3, 2, 3]);
    return singles.map((pair) => code.apply(F64X2.promoteLow, pair));
  }
  const instruction = INSTRUCTIONS[op];
  if (!instruction) throw new Error(`no WebAssembly for ${op} on f64`);
  const terms = tabulate(operands.length / 2, (at) => doublesOf(frame, operands[2 * at], operands[2 * at + 1]));
  return terms[0].map((pair, index) => code.apply(instruction, pair, terms.at(1)?.[index], terms.at(2)?.[index]));
}

function doublesOf(frame: Frame, low: Value, high: Value): readonly Local[] {
  const known = areOneDouble(low, high) ? frame.doubles.get(low) : undefined;
  return known ?? interleave(frame, low, high, [0, 4, 1, 5], [2, 6, 3, 7]);
}

/** `lower` and `upper` pick the words for the first two of every four lanes, and for the other two. */
function interleave(frame: Frame, a: Value, b: Value, lower: number[], upper: number[]): Local[] {
  const { code } = frame;
  if (a.type.kind === 'scalar') return [shuffleWords(code, frame.broadcast(a), frame.broadcast(b), lower)];
  const others = frame.parts(b);
  return frame
    .parts(a)
    .flatMap((part, index) => [lower, upper].map((words) => shuffleWords(code, part, others[index], words)));
}
