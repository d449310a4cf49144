/** Running totals across the lanes of a vector. */
import { integerLimits } from '../ir/bits.ts';
import type { Value } from '../ir/nodes.ts';
import type { SubgroupScan } from '../ir/ops/execution.ts';
import type { ScalarType } from '../ir/types.ts';
import { scalarOf } from '../ir/types.ts';
import { constant } from '../ir/values.ts';
import type { Lanes } from './lanes.ts';

export type ScanOp = SubgroupScan['op'];

/**
 * The total of the running lanes before each lane, and last that of them all. It goes one lane after another, because
 * the order of float operations shows in the result.
 */
export function runningTotals(lanes: Lanes, op: ScanOp, value: Value): Value[] {
  const { builder, width } = lanes;
  const type = scalarOf(value.type);
  const identity = constant(type, identityOf(op, type));
  const values = builder.select(lanes.running(), lanes.vector(value), builder.splat(identity, width));
  const totals: Value[] = [identity];
  for (let lane = 0; lane < width; lane++) totals.push(builder.apply(op, totals[lane], builder.extract(values, lane)));
  return totals;
}

function identityOf(op: ScanOp, type: ScalarType): number {
  const [least, greatest] = type.family === 'float' ? [-Infinity, Infinity] : integerLimits(type);
  return { add: 0, or: 0, xor: 0, mul: 1, and: -1, min: greatest, max: least }[op];
}
