/** Primitives on vectors, four lanes at a time. */
import { encodeFloat } from '../../ir/bits.ts';
import type { Operation, Value } from '../../ir/nodes.ts';
import { constantIn, isOp } from '../../ir/nodes.ts';
import type { ScalarType } from '../../ir/types.ts';
import { bool, f32, i32 } from '../../ir/types.ts';
import { splatted, supportedScalar } from '../machine.ts';
import type { Input } from './assembler.ts';
import { PART_LANES } from './data.ts';
import { vectorInstruction } from './direct.ts';
import type { Frame } from './frame.ts';
import { partCountOf } from './frame.ts';
import type { Instruction } from './instructions.ts';
import { F32X4, F64X2, I16X8, I32, I32X4, I64X2, I8X16, V128 } from './instructions.ts';
import { shuffleWords } from './lanes.ts';
import type { Local } from './locals.ts';
import { and, blend, not } from './masks.ts';

const OPPOSITE = { ne: I32X4.eq, lt: I32X4.geU, gt: I32X4.leU };

export function vectorPrimitive(frame: Frame, operation: Operation): readonly Input[] {
  const { code } = frame;
  const { op, operands } = operation;
  const [a, b] = operands;
  const type = supportedScalar(a.type);
  const result = supportedScalar(operation.type);
  const direct = vectorInstruction(op, type);
  if (direct) return applyToParts(frame, direct, operands);
  switch (op) {
    case 'div':
    case 'rem':
      return zipParts(frame, a, b, (x, y) => divide(frame, op, type, x, y));
    case 'mulHigh':
      return zipParts(frame, a, b, (x, y) => multiplyHigh(frame, type, x, y));
    case 'fma': {
      const { instruction, terms } = fusedForm(operation);
      return applyToParts(frame, instruction, terms);
    }
    case 'and':
      return zipParts(frame, a, b, (x, y) => and(frame, x, y));
    case 'not':
      return frame.parts(a).map((x) => not(frame, x));
    // x64 has only the opposites of these integer comparisons.
    case 'ne':
    case 'lt':
    case 'gt':
      return applyToParts(frame, OPPOSITE[op], operands).map((x) => not(frame, x));
    case 'shl':
    case 'shr':
      return shift(frame, operation);
    case 'countLeadingZeros':
    case 'countTrailingZeros':
      return frame.parts(a).map((x) => laneByLane(frame, op === 'countLeadingZeros' ? I32.clz : I32.ctz, x));
    case 'countOneBits':
      return frame
        .parts(a)
        .map((x) => code.apply(I32X4.extaddPairwiseS, code.apply(I16X8.extaddPairwiseU, code.apply(I8X16.popcnt, x))));
    case 'select':
      return select(frame, operation);
    case 'convert':
      return frame.parts(a).map((x) => convert(frame, x, type, result));
    case 'convertInRange':
      return applyToParts(frame, frame.relaxedSimd ? I32X4.relaxedTruncS : I32X4.truncSatS, operands);
    case 'abs':
    case 'bitcast':
      return frame.parts(a);
    default:
      throw new Error(`no WebAssembly for ${op} on vectors of ${type.name}`);
  }
}

/** The instruction and operands for an `fma`, with a negated factor folded in. */
export function fusedForm({ operands }: Operation): { instruction: Instruction; terms: readonly Value[] } {
  const [a, b, c] = operands;
  if (isOp(a, 'neg')) return { instruction: F32X4.relaxedNmadd, terms: [a.operands[0], b, c] };
  if (isOp(b, 'neg')) return { instruction: F32X4.relaxedNmadd, terms: [a, b.operands[0], c] };
  return { instruction: F32X4.relaxedMadd, terms: operands };
}

function applyToParts(frame: Frame, instruction: Instruction, operands: readonly Value[]): Local[] {
  const second = operands.length > 1 ? frame.parts(operands[1]) : undefined;
  const third = operands.length > 2 ? frame.parts(operands[2]) : undefined;
  return frame.parts(operands[0]).map((x, part) => frame.code.apply(instruction, x, second?.[part], third?.[part]));
}

function zipParts(frame: Frame, a: Value, b: Value, combine: (a: Input, b: Input) => Input): Input[] {
  const second = frame.parts(b);
  return frame.parts(a).map((x, part) => combine(x, second[part]));
}

function laneByLane({ code }: Frame, instruction: Instruction, a: Input, b?: Input): Local {
  const compute = (lane: number) => {
    const second = b === undefined ? undefined : code.lane(I32X4.extractLane, b, lane);
    return code.apply(instruction, code.lane(I32X4.extractLane, a, lane), second);
  };
  let result = code.apply(I32X4.splat, compute(0));
  for (let lane = 1; lane < PART_LANES; lane++) result = code.lane(I32X4.replaceLane, result, lane, compute(lane));
  return result;
}

function select(frame: Frame, { type, operands: [condition, ifTrue, ifFalse] }: Operation): Input[] {
  const masks =
    condition.type === bool
      ? new Array<Input>(partCountOf(type)).fill(frame.broadcast(condition))
      : frame.parts(condition);
  if (constantIn(ifFalse)?.bits === 0) return frame.parts(ifTrue).map((x, i) => and(frame, x, masks[i]));
  const otherwise = frame.parts(ifFalse);
  if (constantIn(ifTrue)?.bits === 0) return otherwise.map((x, i) => and(frame, x, not(frame, masks[i])));
  return frame.parts(ifTrue).map((x, i) => blend(frame, masks[i], x, otherwise[i]));
}

function shift(frame: Frame, { op, type, operands: [value, amount] }: Operation): Input[] {
  const { code } = frame;
  const isSigned = supportedScalar(type) === i32;
  const common = splatted(amount);
  if (common) {
    const instruction = op === 'shl' ? I32X4.shl : isSigned ? I32X4.shrS : I32X4.shrU;
    return frame.parts(value).map((x) => code.apply(instruction, x, frame.scalar(common)));
  }
  if (op === 'shl') return zipParts(frame, value, amount, (x, y) => code.apply(I32X4.mul, x, powerOfTwo(frame, y)));
  return zipParts(frame, value, amount, (x, y) => laneByLane(frame, isSigned ? I32.shrS : I32.shrU, x, y));
}

/** Byte `k` of 2^n is entry `n - 8k` of the table 1, 2, ... 128, and a swizzle gives zero outside its table. */
function powerOfTwo(frame: Frame, exponents: Input): Local {
  const { code } = frame;
  const inEachByte = code.apply(I32X4.mul, code.apply(V128.and, exponents, frame.filled(31)), frame.filled(0x01010101));
  const entries = code.apply(I8X16.sub, inEachByte, frame.filled(0x18100800));
  return code.apply(I8X16.swizzle, frame.vectorConstant([0x08040201, 0x80402010, 0, 0]), entries);
}

/** The upper word of the double 2^52 + 2^51. Adding it to a whole number leaves that number in the lower word. */
const INTEGER_BIAS = 0x43380000;

/** A quotient of 32-bit integers is never so near a whole number that rounding it to a double crosses one. */
function divide(frame: Frame, op: 'div' | 'rem', type: ScalarType, dividend: Input, divisor: Input): Local {
  const { code } = frame;
  const nonZero = code.apply(I32X4.sub, divisor, code.apply(I32X4.eq, divisor, frame.filled(0)));
  const widen = type === i32 ? F64X2.convertLowS : F64X2.convertLowU;
  const bias = frame.vectorConstant([0, INTEGER_BIAS, 0, INTEGER_BIAS]);
  const divideLow = (x: Input, y: Input) =>
    code.apply(
      F64X2.add,
      code.apply(F64X2.trunc, code.apply(F64X2.div, code.apply(widen, x), code.apply(widen, y))),
      bias,
    );
  const upper = (x: Input) => shuffleWords(code, x, x, [2, 3, 2, 3]);
  const [low, high] = [divideLow(dividend, nonZero), divideLow(upper(dividend), upper(nonZero))];
  const quotient = shuffleWords(code, low, high, [0, 2, 4, 6]);
  return op === 'div' ? quotient : code.apply(I32X4.sub, dividend, code.apply(I32X4.mul, quotient, nonZero));
}

function multiplyHigh({ code }: Frame, type: ScalarType, a: Input, b: Input): Local {
  const low = code.apply(type === i32 ? I64X2.extmulLowS : I64X2.extmulLowU, a, b);
  const high = code.apply(type === i32 ? I64X2.extmulHighS : I64X2.extmulHighU, a, b);
  return shuffleWords(code, low, high, [1, 3, 5, 7]);
}

function convert(frame: Frame, value: Input, from: ScalarType, to: ScalarType): Input {
  const { code } = frame;
  if (to === bool) return not(frame, code.apply(from === f32 ? F32X4.eq : I32X4.eq, value, frame.filled(0)));
  if (from === bool) return and(frame, value, frame.filled(to === f32 ? Number(encodeFloat(f32, 1)) : 1));
  if ((from === f32) === (to === f32)) return value;
  if (to === f32) return code.apply(from === i32 ? F32X4.convertS : F32X4.convertU, value);
  return code.apply(to === i32 ? I32X4.truncSatS : I32X4.truncSatU, value);
}
