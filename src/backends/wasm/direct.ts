/** The primitives that are one instruction. */
import type { OpName } from '../../ir/ops/index.ts';
import type { ScalarType } from '../../ir/types.ts';
import { FAMILY_COLUMN } from '../machine.ts';
import type { Instruction } from './instructions.ts';
import { F32, F32X4, I32, I32X4, V128 } from './instructions.ts';

type Row = readonly (Instruction | undefined)[];
type Table = Partial<Record<OpName, Row>>;

const integers = (instruction: Instruction, float?: Instruction): Row => [instruction, instruction, float];
const floats = (instruction: Instruction): Row => [undefined, undefined, instruction];

const SCALAR: Table = {
  add: integers(I32.add, F32.add),
  sub: integers(I32.sub, F32.sub),
  mul: integers(I32.mul, F32.mul),
  div: floats(F32.div),
  neg: floats(F32.neg),
  abs: floats(F32.abs),
  sqrt: floats(F32.sqrt),
  floor: floats(F32.floor),
  ceil: floats(F32.ceil),
  trunc: floats(F32.trunc),
  round: floats(F32.nearest),
  and: integers(I32.and),
  or: integers(I32.or),
  xor: integers(I32.xor),
  shl: integers(I32.shl),
  shr: [I32.shrS, I32.shrU],
  countLeadingZeros: integers(I32.clz),
  countTrailingZeros: integers(I32.ctz),
  countOneBits: integers(I32.popcnt),
  eq: integers(I32.eq, F32.eq),
  ne: integers(I32.ne, F32.ne),
  lt: [I32.ltS, I32.ltU, F32.lt],
  le: [I32.leS, I32.leU, F32.le],
  gt: [I32.gtS, I32.gtU, F32.gt],
  ge: [I32.geS, I32.geU, F32.ge],
};

const VECTOR: Table = {
  add: integers(I32X4.add, F32X4.add),
  sub: integers(I32X4.sub, F32X4.sub),
  mul: integers(I32X4.mul, F32X4.mul),
  div: floats(F32X4.div),
  neg: integers(I32X4.neg, F32X4.neg),
  abs: [I32X4.abs, undefined, F32X4.abs],
  min: [I32X4.minS, I32X4.minU, F32X4.pmin],
  max: [I32X4.maxS, I32X4.maxU, F32X4.pmax],
  sqrt: floats(F32X4.sqrt),
  floor: floats(F32X4.floor),
  ceil: floats(F32X4.ceil),
  trunc: floats(F32X4.trunc),
  round: floats(F32X4.nearest),
  or: integers(V128.or),
  xor: integers(V128.xor),
  eq: integers(I32X4.eq, F32X4.eq),
  ne: floats(F32X4.ne),
  lt: [I32X4.ltS, undefined, F32X4.lt],
  le: [I32X4.leS, I32X4.leU, F32X4.le],
  gt: [I32X4.gtS, undefined, F32X4.gt],
  ge: [I32X4.geS, I32X4.geU, F32X4.ge],
};

export function scalarInstruction(op: OpName, operand: ScalarType): Instruction | undefined {
  return SCALAR[op]?.[FAMILY_COLUMN[operand.family]];
}

export function vectorInstruction(op: OpName, operand: ScalarType): Instruction | undefined {
  return VECTOR[op]?.[FAMILY_COLUMN[operand.family]];
}
