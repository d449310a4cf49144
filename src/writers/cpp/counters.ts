/** Signed overflow is undefined in C++, but `i++` can stay as it is where its loop's test shows that it has room. */
import { integerLimits } from '../../ir/bits.ts';
import type { Block, Func, Node, Operation, Region, Value } from '../../ir/nodes.ts';
import { isOp } from '../../ir/nodes.ts';
import { i32 } from '../../ir/types.ts';
import { loopsOf, walkOperations } from '../../ir/walk.ts';

/** The sums and differences that step a loop's counter and cannot overflow. */
export function safeSteps(func: Func): Operation[] {
  return loopsOf(func.body).flatMap((loop) => safeStepOf(loop) ?? []);
}

function safeStepOf(loop: Region): Operation | undefined {
  const [body] = loop.bodies;
  const test = openingTest(loop);
  const counter = test && counterIn(test.operands[0], body.nodes);
  const store = counter && onlyWrite(body, counter);
  if (!store || store.op !== 'store' || !body.nodes.includes(store)) return undefined;
  const step = store.operands[1];
  if (!isOp(step, 'add') && !isOp(step, 'sub')) return undefined;
  const [old, amount] = step.operands;
  if (counterIn(old, body.nodes) !== counter || amount.kind !== 'constant') return undefined;
  return hasRoom(test, step.op === 'add' ? amount.value : -amount.value) ? step : undefined;
}

/** The condition that must hold to get past the loop's first statement, if nothing is stored before it. */
function openingTest(loop: Region): Operation | undefined {
  const first = loop.bodies[0].nodes.find((node) => node.kind === 'region' || node.op === 'store');
  if (first?.kind !== 'region' || first.form !== 'if') return undefined;
  const [condition] = first.operands;
  const [holds, failing] = isOp(condition, 'not') ? [condition.operands[0], 0] : [condition, 1];
  const { form, target } = first.bodies[failing].end;
  return form === 'exit' && target === loop && holds.kind === 'operation' ? holds : undefined;
}

/** The local `i32` that one of these nodes loads as `value`. */
function counterIn(value: Value | undefined, nodes: readonly Node[]): Value | undefined {
  const isLoad = value?.type === i32 && isOp(value, 'load') && nodes.includes(value);
  return isLoad && isOp(value.operands[0], 'variable') ? value.operands[0] : undefined;
}

function onlyWrite(body: Block, counter: Value): Operation | undefined {
  const writes: Operation[] = [];
  walkOperations(body, (operation) => {
    if (operation.op !== 'load' && operation.operands.includes(counter)) writes.push(operation);
  });
  return writes.length === 1 ? writes[0] : undefined;
}

function hasRoom({ op, operands }: Operation, step: number): boolean {
  const [least, greatest] = integerLimits(i32);
  const limit = operands[1]?.kind === 'constant' ? operands[1].value : step > 0 ? greatest : least;
  if (step > 0) return (op === 'lt' || op === 'le') && limit - Number(op === 'lt') + step <= greatest;
  return (op === 'gt' || op === 'ge') && limit + Number(op === 'gt') + step >= least;
}
