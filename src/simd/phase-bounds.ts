import type { Builder, Comparison } from '../ir/builder.ts';
import { isComparison, MIRRORED } from '../ir/comparisons.ts';
import { Copier } from '../ir/copier.ts';
import type { Func, Node, Value } from '../ir/nodes.ts';
import { OPS } from '../ir/ops/index.ts';
import { TRUE } from '../ir/values.ts';
import { rebuild } from '../passes/rebuild.ts';
import { isSubgroupOp } from './subgroups.ts';

/** The invocations that have anything to do in a phase: those whose position stands in this relation to a limit. */
export interface PhaseBound {
  readonly op: Exclude<Comparison, 'ne'>;
  /** A constant, or one of the phase's parameters. */
  readonly limit: Value;
}

/**
 * Takes the test out of a phase that is nothing but `if (id < limit) { ... }`, as in a tree reduction. The test then
 * bounds the loop over the invocations instead.
 */
export function extractBound(func: Func): PhaseBound | undefined {
  const [position] = func.parameters;
  const isPure = (node: Node) => node.kind === 'operation' && OPS[node.op].effect !== 'write';
  const [guard, ...others] = func.body.nodes.filter((node) => !isPure(node));
  if (others.length > 0 || guard?.kind !== 'region' || guard.form !== 'if' || guard.bodies[1].nodes.length > 0)
    return undefined;
  const [condition] = guard.operands;
  if (condition.kind !== 'operation' || !isComparison(condition.op) || !condition.operands.includes(position))
    return undefined;
  const isFirst = condition.operands[0] === position;
  const [op, limit] = [isFirst ? condition.op : MIRRORED[condition.op], condition.operands[isFirst ? 1 : 0]];
  const isKnownBefore = limit.kind === 'constant' || func.parameters.indexOf(limit as typeof position) > 0;
  const hasSubgroupOps = func.body.nodes.some((node) => node.kind === 'operation' && isSubgroupOp(node.op));
  if (op === 'ne' || !isKnownBefore || hasSubgroupOps) return undefined;
  guard.operands = [TRUE];
  rebuild(func, (builder) => new Copier(builder));
  return { op, limit };
}

/** The positions from `start` and before `end` that meet the bound, out of `count`. */
export function boundedRange(
  builder: Builder,
  op: PhaseBound['op'],
  limit: Value,
  count: number,
): { start: Value; end: Value } {
  const at = builder.apply('min', limit, count);
  const after = builder.add(builder.apply('min', limit, count - 1), 1);
  const [none, all] = [builder.operand(limit.type, 0), builder.operand(limit.type, count)];
  return {
    start: op === 'gt' ? after : op === 'ge' || op === 'eq' ? at : none,
    end: op === 'lt' ? at : op === 'le' || op === 'eq' ? after : all,
  };
}
