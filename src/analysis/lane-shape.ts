/** How a value differs from lane to lane, and how each instruction changes that. */
import { isComparison } from '../ir/comparisons.ts';
import type { Operation, Value } from '../ir/nodes.ts';
import { bool, u32 } from '../ir/types.ts';
import { isWord } from './ranges.ts';

export interface Shape {
  /** Each running lane holds `first + stride × lane`, modulo 2^32. So 0 is uniform; `undefined` is varying. */
  readonly stride: number | undefined;
  /** How many low bits of `first` are known to be zero. */
  readonly zeros: number;
  /** For a varying condition: the scalar comparisons that show it to be the same in all lanes, or 0 if none can. */
  readonly tests: number;
}

export const VARYING: Shape = { stride: undefined, zeros: 0, tests: 0 };
export const UNIFORM: Shape = { stride: 0, zeros: 0, tests: 0 };

const MOST_TESTS = 24;
/** The distance from the first lane to the last must be far from wrapping around. */
const GREATEST_STRIDE = 2 ** 22;

export function linear(stride: number, zeros: number): Shape {
  if (stride === 0 && zeros === 0) return UNIFORM;
  return Math.abs(stride) > GREATEST_STRIDE ? VARYING : { stride, zeros: Math.min(zeros, 32), tests: 0 };
}

export const isUniform = (shape: Shape) => shape.stride === 0;
export const isVarying = (shape: Shape) => shape.stride === undefined;
/** Neither uniform nor varying. */
export const isStrided = (shape: Shape) => Boolean(shape.stride);
/** Can scalar code show that this condition is the same in all lanes? */
export const isDecidable = (shape: Shape) => shape.stride === 0 || shape.tests > 0;

export function trailingZeros(value: number): number {
  return value === 0 ? 32 : 31 - Math.clz32(value & -value);
}

/** The shape of a value that is one or the other, the same choice for all lanes. */
export function meet(a: Shape, b: Shape): Shape {
  if (a.stride === undefined || a.stride !== b.stride) return VARYING;
  return a.zeros <= b.zeros ? a : b;
}

/** The low bits that tell the lanes apart, if they never carry into the others. Then no lane wraps around either. */
export function laneBits({ stride, zeros }: Shape, width: number): number | undefined {
  if (stride === undefined || stride < 0) return undefined;
  const bits = stride === 0 ? 0 : Math.ceil(Math.log2(stride * (width - 1) + 1));
  return bits <= zeros ? bits : undefined;
}

/**
 * The shape of a pure instruction. Where it is not varying, the instruction applied to the operands' first lanes
 * gives the result's first lane.
 */
export function shapeOfPure(operation: Operation, shapeOf: (value: Value) => Shape, width: number): Shape {
  const { op, type, operands } = operation;
  if (op === 'firstLane' || op === 'inEveryLane') return UNIFORM;
  const shapes = operands.map(shapeOf);
  const arithmetic = isWord(type) && shapes.length > 0 ? shapeOfArithmetic(operation, shapes, width) : undefined;
  if (arithmetic) return arithmetic;
  if (shapes.every(isUniform)) return UNIFORM;
  if (type !== bool) return VARYING;
  if (isComparison(op)) return shapes.some(isUniform) && shapes.some(isStrided) ? { ...VARYING, tests: 1 } : VARYING;
  if ((op !== 'and' && op !== 'or' && op !== 'not') || !shapes.every(isDecidable)) return VARYING;
  const tests = shapes.reduce((sum, shape) => sum + shape.tests, 1);
  return tests <= MOST_TESTS ? { ...VARYING, tests } : VARYING;
}

function shapeOfArithmetic(
  { op, type, operands }: Operation,
  shapes: readonly Shape[],
  width: number,
): Shape | undefined {
  const [a, b = UNIFORM] = shapes;
  if (op === 'select') return isUniform(a) ? meet(b, shapes[2]) : undefined;
  if (a.stride === undefined || b.stride === undefined) return undefined;
  const second = operands[1] as Value | undefined;
  const constant = second?.kind === 'constant' ? second.value : undefined;
  switch (op) {
    case 'bitcast':
      return isWord(operands[0].type) ? a : undefined;
    case 'add':
      return linear(a.stride + b.stride, Math.min(a.zeros, b.zeros));
    case 'sub':
      return linear(a.stride - b.stride, Math.min(a.zeros, b.zeros));
    case 'neg':
      return linear(0 - a.stride, a.zeros);
    case 'mul':
      if (constant !== undefined) return linear(Math.imul(a.stride, constant), a.zeros + b.zeros);
      return a.stride === 0 && b.stride === 0 ? linear(0, a.zeros + b.zeros) : undefined;
    case 'shl':
      return constant === undefined ? undefined : linear(a.stride << constant, a.zeros + (constant & 31));
  }
  const bits = laneBits(a, width);
  if (bits === undefined || constant === undefined) return undefined;
  const low = constant & (2 ** bits - 1);
  if (op === 'shr' && (constant & 31) >= bits) return linear(0, Math.max(0, a.zeros - (constant & 31)));
  if (op === 'and' && low === 0) return linear(0, Math.max(a.zeros, b.zeros));
  if (op === 'and' && low === 2 ** bits - 1) return a;
  if (type !== u32 || constant === 0 || low !== 0) return undefined;
  if (op === 'div') return UNIFORM;
  return op === 'rem' ? linear(a.stride, Math.min(a.zeros, b.zeros)) : undefined;
}
