import { encode } from '../../ir/bits.ts';
import { SUBGROUP_SIZE } from '../../ir/module.ts';
import type { Operation, OperationOf } from '../../ir/nodes.ts';
import { identityOf } from '../../ir/ops/execution.ts';
import { scalarOf } from '../../ir/types.ts';
import { evaluatorOf } from './evaluator.ts';
import type { Lanes, State, Step } from './state.ts';

/** Hands `step` the running lanes of one subgroup at a time. */
function bySubgroup(step: Step): Step {
  const subgroupOf = (lane: number) => Math.floor(lane / SUBGROUP_SIZE);
  return (lanes: Lanes) => {
    for (let start = 0, end = 0; start < lanes.length; start = end) {
      while (end < lanes.length && subgroupOf(lanes[end]) === subgroupOf(lanes[start])) end++;
      step(lanes.slice(start, end));
    }
  };
}

export function compileBallot(operation: Operation, state: State): Step {
  const [result, votes] = state.columnsOf([operation, operation.operands[0]]);
  return bySubgroup((lanes) => {
    let ballot = 0;
    for (const lane of lanes) if (votes[lane]) ballot |= 1 << (lane % SUBGROUP_SIZE);
    for (const lane of lanes) result[lane] = ballot;
  });
}

export function compileShuffle(operation: Operation, state: State): Step {
  const [result, values, wanted] = state.columnsOf([operation, ...operation.operands]);
  const zero = encode(scalarOf(operation.type), 0);
  return bySubgroup((lanes) => {
    for (const lane of lanes) {
      const source = lanes.find((other) => other % SUBGROUP_SIZE === Number(wanted[lane]) % SUBGROUP_SIZE);
      result[lane] = source === undefined ? zero : values[source];
    }
  });
}

export function compileScan(operation: OperationOf<'subgroupScan'>, state: State): Step {
  const { op, covers } = operation.attribute;
  const type = scalarOf(operation.type);
  const [result, values] = state.columnsOf([operation, operation.operands[0]]);
  const combine = evaluatorOf(op, type);
  const start = identityOf(op, type);
  return bySubgroup((lanes) => {
    let total = start;
    for (const lane of lanes) {
      const before = total;
      total = combine(total, values[lane], 0);
      result[lane] = covers === 'exclusive' ? before : total;
    }
    if (covers === 'all') for (const lane of lanes) result[lane] = total;
  });
}
