import type { Bits } from '../../ir/bits.ts';
import type { Operation, OperationOf } from '../../ir/nodes.ts';
import { isOp } from '../../ir/nodes.ts';
import type { Evaluator } from '../../ir/ops/definition.ts';
import { evaluateDouble } from '../../ir/ops/doubles.ts';
import type { InvocationId } from '../../ir/ops/execution.ts';
import { OPS } from '../../ir/ops/index.ts';
import { scalarOf } from '../../ir/types.ts';
import { compileAccess } from './accesses.ts';
import { evaluatorOf } from './evaluator.ts';
import type { Column, State, Step } from './state.ts';
import { coordinate, copying, wordsOf } from './state.ts';
import { compileBallot, compileScan, compileShuffle } from './subgroups.ts';
import { wordLoopOf } from './word-loops.ts';

/** Any instruction but a call. Some have nothing to do. */
export function compileOperation(operation: Operation, state: State): Step | undefined {
  const { op, operands } = operation;
  if (OPS[op].evaluate) return compilePrimitive(operation, state);
  if (isOp(operation, 'double')) return compileDouble(operation, state);
  if (op === 'barrier' || op === 'poll' || op === 'check') return undefined;
  if (op === 'assume') return compileAssume(state.column(operands[0]));
  const result = state.column(operation);
  if (isOp(operation, 'id')) return compileId(operation.attribute, wordsOf(result), state);
  if (isOp(operation, 'workgroupCount')) return fixing(result, state.dispatch.workgroups[operation.attribute]);
  if (op === 'byteLength') return fixing(result, state.memory(operands[0]).size);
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
  const { op, operands } = operation;
  const [operand, type] = [scalarOf(operands[0].type), scalarOf(operation.type)];
  const columns = state.columnsOf([operation, ...operands]);
  return wordLoopOf(op, operand, type, columns) ?? evaluating(evaluatorOf(op, operand, type), columns);
}

function evaluating(evaluate: Evaluator, [result, a, b = a, c = a]: readonly Column[]): Step {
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

/** A value that is the same throughout the dispatch needs no step. */
function fixing(result: Column, value: number): undefined {
  wordsOf(result).fill(value);
}

function compileId({ of, axis }: InvocationId, result: Int32Array, state: State): Step {
  const { workgroupSize: size, dispatch } = state;
  const localOf = (index: number) => (of === 'index' ? index : of === 'workgroup' ? 0 : coordinate(index, size, axis));
  const locals = Int32Array.from({ length: size[0] * size[1] * size[2] }, (_, index) => localOf(index));
  const step = of === 'global' ? size[axis] : of === 'workgroup' ? 1 : 0;
  return (lanes) => {
    const start = step * coordinate(state.finished, dispatch.workgroups, axis);
    for (const lane of lanes) result[lane] = start + locals[state.firstIndex + lane];
  };
}
