/** WGSL's subgroup and quad builtins, in terms of a ballot, a shuffle and a scan. */
import type { Builder, Operand } from '../ir/builder.ts';
import type { Value } from '../ir/nodes.ts';
import type { SubgroupScan } from '../ir/ops/execution.ts';
import { identityOf } from '../ir/ops/execution.ts';
import { SUBGROUP_SIZE } from '../ir/module.ts';
import type { Type } from '../ir/types.ts';
import { partCount, scalarOf, u32 } from '../ir/types.ts';
import { constant, constantFromBits, TRUE } from '../ir/values.ts';
import type { Scalars } from './expansion.ts';

const QUAD_SIZE = 4;

export const SCANS: Readonly<Record<string, SubgroupScan | undefined>> = {
  subgroupAdd: { op: 'add', covers: 'all' },
  subgroupInclusiveAdd: { op: 'add', covers: 'inclusive' },
  subgroupExclusiveAdd: { op: 'add', covers: 'exclusive' },
  subgroupMul: { op: 'mul', covers: 'all' },
  subgroupInclusiveMul: { op: 'mul', covers: 'inclusive' },
  subgroupExclusiveMul: { op: 'mul', covers: 'exclusive' },
  subgroupMin: { op: 'min', covers: 'all' },
  subgroupMax: { op: 'max', covers: 'all' },
  subgroupAnd: { op: 'and', covers: 'all' },
  subgroupOr: { op: 'or', covers: 'all' },
  subgroupXor: { op: 'xor', covers: 'all' },
};

function ballot(builder: Builder, vote: Value): Value {
  return builder.emit('subgroupBallot', u32, [vote]);
}

/** The invocation's place in its subgroup. */
export function ownLane(builder: Builder): Value {
  return builder.and(builder.emit('id', u32, [], { of: 'index', axis: 0 }), SUBGROUP_SIZE - 1);
}

function firstRunningLane(builder: Builder): Value {
  return builder.apply('countTrailingZeros', ballot(builder, TRUE));
}

/** `subgroupScan` in terms of the op that it combines with, for types whose arithmetic takes several instructions. */
export function scanLaneByLane(builder: Builder, value: Value, { op, covers }: SubgroupScan): Value {
  const type = scalarOf(value.type);
  const running = ballot(builder, TRUE);
  const coveredCount = builder.emit('subgroupScan', u32, [constant(u32, 1)], { op: 'add', covers });
  let total: Value = constantFromBits(type, identityOf(op, type));
  for (let lane = 0; lane < SUBGROUP_SIZE; lane++) {
    const runs = builder.compare('ne', builder.and(running, 1 << lane), 0);
    const rank = builder.apply('countOneBits', builder.and(running, (1 << lane) - 1));
    const next = builder.apply(op, total, builder.emit('subgroupShuffle', type, [value, constant(u32, lane)]));
    total = builder.select(builder.and(runs, builder.compare('lt', rank, coveredCount)), next, total);
  }
  return total;
}

/** The lane that a builtin which moves values reads from. */
function sourceLane(builder: Builder, name: string, selector: Operand): Value {
  switch (name) {
    case 'subgroupBroadcast':
    case 'subgroupShuffle':
      return builder.operand(u32, selector);
    case 'subgroupBroadcastFirst':
      return firstRunningLane(builder);
    case 'subgroupShuffleUp':
      return builder.sub(ownLane(builder), selector);
    case 'subgroupShuffleDown':
      return builder.add(ownLane(builder), selector);
    case 'subgroupShuffleXor':
      return builder.apply('xor', ownLane(builder), selector);
    case 'quadBroadcast':
      return builder.or(builder.and(ownLane(builder), -QUAD_SIZE), selector);
    case 'quadSwapX':
      return builder.apply('xor', ownLane(builder), 1);
    case 'quadSwapY':
      return builder.apply('xor', ownLane(builder), 2);
    case 'quadSwapDiagonal':
      return builder.apply('xor', ownLane(builder), 3);
    default:
      throw new Error(`${name} is not a subgroup builtin`);
  }
}

/** Expands the op `subgroup`, whose attribute is `name`. */
export function expandSubgroup(builder: Builder, name: string, operands: readonly Scalars[], type: Type): Value[] {
  const [values] = operands;
  switch (name) {
    case 'subgroupElect':
      return [builder.compare('eq', ownLane(builder), firstRunningLane(builder))];
    case 'subgroupAny':
      return [builder.compare('ne', ballot(builder, values[0]), 0)];
    case 'subgroupAll':
      return [builder.compare('eq', ballot(builder, builder.not(values[0])), 0)];
    case 'subgroupBallot':
      return [ballot(builder, values[0]), ...Array<Value>(partCount(type) - 1).fill(constant(u32, 0))];
  }
  const scan = SCANS[name];
  if (scan) return values.map((value) => builder.emit('subgroupScan', value.type, [value], scan));
  const lane = sourceLane(builder, name, operands.length > 1 ? builder.convert(operands[1][0], u32) : 0);
  return values.map((value) => builder.emit('subgroupShuffle', value.type, [value, lane]));
}
