import type { Bits } from '../../ir/bits.ts';
import type { Triple } from '../../ir/module.ts';
import type { Operation, OperationOf } from '../../ir/nodes.ts';
import { isOp } from '../../ir/nodes.ts';
import { evaluateDouble } from '../../ir/ops/doubles.ts';
import type { Axis, InvocationId } from '../../ir/ops/execution.ts';
import { OPS } from '../../ir/ops/index.ts';
import { scalarOf } from '../../ir/types.ts';
import { compileAccess } from './accesses.ts';
import { evaluatorOf } from './evaluator.ts';
import type { Column, State, Step } from './state.ts';
import { copying } from './state.ts';
import { compileBallot, compileScan, compileShuffle } from './subgroups.ts';

/** Any instruction but a call. */
export function compileOperation(operation: Operation, state: State): Step {
  const { op, operands } = operation;
  if (OPS[op].evaluate) return compilePrimitive(operation, state);
  if (isOp(operation, 'double')) return compileDouble(operation, state);
  if (op === 'barrier' || op === 'poll') return () => undefined;
  if (op === 'assume') return compileAssume(state.column(operands[0]));
  const result = state.column(operation);
  if (isOp(operation, 'id')) return filling(result, (lane) => idOf(operation.attribute, lane, state));
  if (isOp(operation, 'workgroupCount')) return filling(result, () => state.dispatch.workgroups[operation.attribute]);
  if (op === 'byteLength') return filling(result, () => state.memory(operands[0]).size);
  if (op === 'extract' && operands[1].kind === 'constant')
    return copying([state.columns(operands[0])[operands[1].value]], [result]);
  // Each invocation counts as a vector of its own.
  if (op === 'firstLane' || op === 'inEveryLane') return copying([state.column(operands[0])], [result]);
  if (op === 'inAnyLane') return compileAny(state.column(operands[0]), result);
  if (isOp(operation, 'quadShuffle')) {
    const values = state.column(operands[0]);
    return filling(result, (lane) => values[(lane & ~3) + operation.attribute[lane & 3]]);
  }
  if (op === 'subgroupBallot') return compileBallot(operation, state);
  if (op === 'subgroupShuffle') return compileShuffle(operation, state);
  if (isOp(operation, 'subgroupScan')) return compileScan(operation, state);
  return compileAccess(operation, state);
}

function compilePrimitive(operation: Operation, state: State): Step {
  const evaluate = evaluatorOf(operation.op, scalarOf(operation.operands[0].type), scalarOf(operation.type));
  const result = state.column(operation);
  const [a, b = a, c = a] = state.columnsOf(operation.operands);
  return (lanes) => {
    for (let index = 0, previous = -1; index < lanes.length; previous = lanes[index++]) {
      // Neighbours often have the same operands, and evaluating costs far more than comparing.
      const lane = lanes[index];
      const repeats = index > 0 && a[lane] === a[previous] && b[lane] === b[previous] && c[lane] === c[previous];
      result[lane] = repeats ? result[previous] : evaluate(a[lane], b[lane], c[lane]);
    }
  };
}

function compileDouble(operation: OperationOf<'double'>, state: State): Step {
  const columns = state.columnsOf(operation.operands);
  const wordsIn = (lane: number) => columns.map((column) => column[lane]);
  const type = scalarOf(operation.type);
  return filling(state.column(operation), (lane) => evaluateDouble(operation.attribute, type, wordsIn(lane)));
}

function compileAssume(guess: Column): Step {
  return (lanes) => {
    if (!lanes.every((lane) => guess[lane])) throw new Error("an 'assume' does not hold");
  };
}

function compileAny(votes: Column, result: Column): Step {
  return (lanes) => {
    const any = Number(lanes.some((lane) => votes[lane]));
    for (const lane of lanes) result[lane] = any;
  };
}

function filling(result: Column, value: (lane: number) => Bits): Step {
  return (lanes) => {
    for (const lane of lanes) result[lane] = value(lane);
  };
}

function idOf({ of, axis }: InvocationId, lane: number, state: State): number {
  const index = state.firstIndex + lane;
  if (of === 'index') return index;
  const local = coordinate(index, state.workgroupSize, axis);
  if (of === 'local') return local;
  const workgroup = coordinate(state.finished, state.dispatch.workgroups, axis);
  return of === 'workgroup' ? workgroup : (workgroup * state.workgroupSize[axis] + local) >>> 0;
}

/** In a grid that is counted along x, then y, then z. */
function coordinate(index: number, extent: Triple, axis: Axis): number {
  const step = axis === 0 ? 1 : axis === 1 ? extent[0] : extent[0] * extent[1];
  return Math.floor(index / step) % extent[axis];
}
