/** Vectorises one instruction. */
import { isDecidable, isVarying } from '../analysis/lane-shape.ts';
import { callType } from '../ir/builder.ts';
import type { Func, Operation, OperationOf, Value } from '../ir/nodes.ts';
import { isOp } from '../ir/nodes.ts';
import { bool, isInteger } from '../ir/types.ts';
import { TRUE } from '../ir/values.ts';
import { memoryOf } from '../ir/walk.ts';
import { divideByInvariant } from '../passes/divide-by-invariant.ts';
import type { AccessContext } from './accesses.ts';
import { vectoriseAccess } from './accesses.ts';
import type { Lanes } from './lanes.ts';
import { isSubgroupOp, vectoriseSubgroupOp } from './subgroups.ts';

export interface InstructionContext extends AccessContext {
  /** The vectorised form of each callee, which takes the mask and the position before its own parameters. */
  readonly callees: ReadonlyMap<Func, Func>;
  /** Leaves the vector to the general code if the condition holds. */
  readonly giveUpIf?: ((condition: Value) => void) | undefined;
}

export function vectoriseInstruction(context: InstructionContext, operation: Operation): Value {
  const { lanes } = context;
  const { builder } = lanes;
  const { op, type, operands, attribute } = operation;
  const memory = memoryOf(operation);
  if (memory) return vectoriseAccess(context, operation, memory);
  if (isOp(operation, 'call')) return vectoriseCall(context, operation);
  if (isSubgroupOp(op)) return vectoriseSubgroupOp(lanes, operation);
  if (op === 'firstLane') return lanes.first(operands[0]);
  if (op === 'inEveryLane') return inEveryLane(lanes, operands[0]);
  if (op === 'inAnyLane') return inAnyLane(lanes, operands[0]);
  if (isOp(operation, 'quadShuffle')) return shuffleQuads(lanes, operation);
  if (op === 'extract') return builder.extract(lanes.code(operands[0]), operands[1]);
  if (op === 'assume') {
    if (!context.giveUpIf) throw new Error('general code makes an assumption');
    context.giveUpIf(builder.not(inEveryLane(lanes, operands[0])));
    return TRUE;
  }
  if (type.kind === 'void' || !isVarying(lanes.shapes.of(operation))) {
    return builder.emit(
      op,
      type,
      operands.map((operand) => lanes.code(operand)),
      attribute,
    );
  }
  if ((op === 'div' || op === 'rem') && isInteger(type) && lanes.isUniform(operands[1])) {
    return divideByInvariant(builder, op, lanes.vector(operands[0]), lanes.code(operands[1]));
  }
  const keepsScalar = (operand: Value, index: number) => op === 'select' && index === 0 && lanes.isUniform(operand);
  const vectors = operands.map((operand, index) =>
    keepsScalar(operand, index) ? lanes.code(operand) : lanes.vector(operand),
  );
  return builder.emit(op, lanes.vectorType(type), vectors, attribute);
}

function inEveryLane(lanes: Lanes, condition: Value): Value {
  const { builder } = lanes;
  if (isDecidable(lanes.shapes.of(condition))) return lanes.everywhere(condition);
  if (!lanes.mask) return builder.emit('all', bool, [lanes.vector(condition)]);
  return builder.not(lanes.any(lanes.where(builder.not(lanes.vector(condition)))));
}

function inAnyLane(lanes: Lanes, condition: Value): Value {
  return lanes.isUniform(condition) ? lanes.code(condition) : lanes.any(lanes.where(lanes.vector(condition)));
}

function shuffleQuads(lanes: Lanes, { operands: [value], attribute }: OperationOf<'quadShuffle'>): Value {
  if (lanes.isUniform(value)) return lanes.code(value);
  const sources = Array.from({ length: lanes.width }, (_, lane) => (lane & ~3) + attribute[lane & 3]);
  return lanes.builder.emit('shuffle', lanes.vectorType(value.type), [lanes.vector(value)], sources);
}

function vectoriseCall({ lanes, callees, position }: InstructionContext, call: OperationOf<'call'>): Value {
  const callee = callees.get(call.attribute);
  if (!callee) throw new Error(`${call.attribute.name} is called before it is vectorised`);
  const operands = [lanes.running(), position, ...call.operands.map((operand) => lanes.vector(operand))];
  return lanes.builder.emit('call', callType(callee), operands, callee);
}
