/** Subgroup ops, for vectors that are exactly one subgroup wide. */
import { SUBGROUP_SIZE } from '../ir/module.ts';
import type { Operation, OperationOf, Value } from '../ir/nodes.ts';
import { isOp } from '../ir/nodes.ts';
import type { OpName } from '../ir/ops/index.ts';
import { u32 } from '../ir/types.ts';
import { Memory } from '../ir/values.ts';
import type { Lanes } from './lanes.ts';
import { runningTotals } from './scans.ts';

export function isSubgroupOp(op: OpName): boolean {
  return op === 'subgroupBallot' || op === 'subgroupShuffle' || op === 'subgroupScan';
}

export function vectoriseSubgroupOp(lanes: Lanes, operation: Operation): Value {
  if (isOp(operation, 'subgroupScan')) return scan(lanes, operation);
  return operation.op === 'subgroupBallot' ? ballot(lanes, operation.operands[0]) : shuffle(lanes, operation);
}

function ballot(lanes: Lanes, condition: Value): Value {
  const { builder } = lanes;
  let bits = builder.select(
    lanes.where(lanes.vector(condition)),
    lanes.table(u32, 'bits', (lane) => 1 << lane),
    0,
  );
  for (let distance = SUBGROUP_SIZE / 2; distance >= 1; distance /= 2) {
    const partners = Array.from({ length: SUBGROUP_SIZE }, (_, lane) => lane ^ distance);
    bits = builder.or(bits, builder.emit('shuffle', bits.type, [bits], partners));
  }
  return builder.extract(bits, 0);
}

/** The source lanes are known only at run time, so the values go through memory. */
function shuffle(lanes: Lanes, operation: Operation): Value {
  const { builder } = lanes;
  const [value, source] = operation.operands;
  const offered = builder.select(lanes.running(), lanes.vector(value), 0);
  const lane = lanes.isUniform(source) ? lanes.code(source) : lanes.vector(source);
  if (lane.kind === 'constant') return builder.extract(offered, lane.value % SUBGROUP_SIZE);
  const exchange = new Memory('workgroup', 'a shuffle', SUBGROUP_SIZE * 4);
  builder.write(exchange, 0, offered);
  return builder.read(lanes.typeOf(operation), exchange, builder.shl(builder.and(lane, SUBGROUP_SIZE - 1), 2));
}

function scan(lanes: Lanes, { type, operands, attribute: { op, covers } }: OperationOf<'subgroupScan'>): Value {
  const totals = runningTotals(lanes, op, operands[0]);
  if (covers === 'all') return totals[SUBGROUP_SIZE];
  return lanes.builder.emit(
    'construct',
    lanes.vectorType(type),
    covers === 'inclusive' ? totals.slice(1) : totals.slice(0, -1),
  );
}
