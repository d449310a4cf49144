/** Running totals across the lanes of a vector. */
import type { Value } from '../ir/nodes.ts';
import type { SubgroupScan } from '../ir/ops/execution.ts';
import { identityOf } from '../ir/ops/execution.ts';
import { scalarOf } from '../ir/types.ts';
import { constantFromBits } from '../ir/values.ts';
import type { Lanes } from './lanes.ts';

export type ScanOp = SubgroupScan['op'];

/**
 * The total of the running lanes before each lane, and last that of them all. It goes one lane after another, because
 * the order of float operations shows in the result.
 */
export function runningTotals(lanes: Lanes, op: ScanOp, value: Value): Value[] {
  const { builder, width } = lanes;
  const type = scalarOf(value.type);
  const identity = constantFromBits(type, identityOf(op, type));
  const values = builder.select(lanes.running(), lanes.vector(value), builder.splat(identity, width));
  const totals: Value[] = [identity];
  for (let lane = 0; lane < width; lane++) totals.push(builder.apply(op, totals[lane], builder.extract(values, lane)));
  return totals;
}
