import type { Bits } from '../../ir/bits.ts';
import { encode, wrap } from '../../ir/bits.ts';
import type { Operation, OperationOf } from '../../ir/nodes.ts';
import { isOp } from '../../ir/nodes.ts';
import type { Evaluator } from '../../ir/ops/definition.ts';
import type { AtomicOperation } from '../../ir/ops/memory.ts';
import type { ScalarType, Type } from '../../ir/types.ts';
import { scalarOf, u16, u32, u64, u8 } from '../../ir/types.ts';
import { evaluatorOf } from './evaluator.ts';
import type { State, Step } from './state.ts';
import { wordsOf } from './state.ts';

export function compileAccess(operation: Operation, state: State): Step {
  const { op, type, operands } = operation;
  if (op === 'read' || op === 'readUniformly') return compileRead(operation, storedType(operation, type), state);
  if (op === 'write') return compileWrite(operation, storedType(operation, operands[3].type), state);
  if (op === 'readRecord') return compileRead(operation, u32, state);
  if (op === 'writeRecord') return compileWrite(operation, u32, state);
  if (isOp(operation, 'update')) return compileUpdate(operation, state);
  if (isOp(operation, 'declare')) return compileDeclare(operation, state);
  throw new Error(`a lowered kernel has no '${op}'`);
}

/** What a `read` or a `write` of a value of this type has in memory. */
export function storedType({ attribute }: Operation, value: Type): ScalarType {
  return attribute === 1 ? u8 : attribute === 2 ? u16 : scalarOf(value);
}

function addressOf({ operands: [memory, offset, valid] }: Operation, state: State) {
  return {
    memory: state.memory(memory),
    offsets: state.column(offset) as Uint32Array,
    valid: state.column(valid) as Uint32Array,
  };
}

/** Reads one scalar, or the words of a record. */
function compileRead(operation: Operation, type: ScalarType, state: State): Step {
  const { memory, offsets, valid } = addressOf(operation, state);
  const results = state.columns(operation);
  if (type.bits === 32 && results.length === 1) {
    const words = wordsOf(results[0]);
    return (lanes) => memory.readWords(lanes, offsets, valid, type, words);
  }
  const zero = encode(type, 0);
  return (lanes) => {
    for (let word = 0; word < results.length; word++) {
      const result = results[word];
      for (const lane of lanes) result[lane] = valid[lane] ? memory.read(lane, offsets[lane] + 4 * word, type) : zero;
    }
  };
}

function compileWrite(operation: Operation, type: ScalarType, state: State): Step {
  const { memory, offsets, valid } = addressOf(operation, state);
  const values = state.columnsOf(operation.operands.slice(3));
  if (type.bits === 32 && values.length === 1) {
    const words = wordsOf(values[0]);
    return (lanes) => memory.writeWords(lanes, offsets, valid, type, words);
  }
  return (lanes) => {
    for (const lane of lanes) {
      if (!valid[lane]) continue;
      for (let word = 0; word < values.length; word++)
        memory.write(lane, offsets[lane] + 4 * word, type, values[word][lane]);
    }
  };
}

function compileUpdate(operation: OperationOf<'update'>, state: State): Step {
  const isPair = operation.type.kind === 'array';
  const type = isPair ? u32 : scalarOf(operation.operands.at(3)?.type ?? operation.type);
  if (operation.attribute === 'load') return compileRead(operation, type, state);
  if (operation.attribute === 'store') return compileWrite(operation, type, state);
  if (isPair) return compilePairUpdate(operation, combination(operation.attribute, u64), state);
  const { memory, offsets, valid } = addressOf(operation, state);
  const combine = combination(operation.attribute, type);
  const [first, second = first] = state.columnsOf(operation.operands.slice(3));
  const result = state.column(operation);
  const zero = encode(type, 0);
  return (lanes) => {
    for (const lane of lanes) {
      const old: Bits = valid[lane] ? memory.read(lane, offsets[lane], type) : zero;
      if (valid[lane]) memory.write(lane, offsets[lane], type, combine(old, first[lane], second[lane]));
      result[lane] = old;
    }
  };
}

function compilePairUpdate(operation: Operation, combine: Evaluator, state: State): Step {
  const { memory, offsets, valid } = addressOf(operation, state);
  const words = state.columnsOf(operation.operands.slice(3));
  const [low, high] = state.columns(operation);
  const operand = (lane: number, at: number) => BigInt(words[at][lane]) | (BigInt(words[at + 1][lane]) << 32n);
  return (lanes) => {
    for (const lane of lanes) {
      const old = BigInt(valid[lane] ? memory.read(lane, offsets[lane], u64) : 0);
      const updated = combine(old, operand(lane, 0), operand(lane, words.length - 2));
      if (valid[lane]) memory.write(lane, offsets[lane], u64, updated);
      [low[lane], high[lane]] = [wrap(u32, old), wrap(u32, old >> 32n)];
    }
  };
}

function combination(operation: Exclude<AtomicOperation, 'load' | 'store'>, type: ScalarType): Evaluator {
  if (operation === 'exchange') return (_, value) => value;
  if (operation === 'compareExchange') return (old, expected, value) => (old === expected ? value : old);
  return evaluatorOf(operation, type);
}

function compileDeclare({ operands: [declared], attribute: zeroed }: OperationOf<'declare'>, state: State): Step {
  const memory = state.memory(declared);
  const isShared = declared.kind === 'memory' && declared.space === 'workgroup';
  return (lanes) => {
    if (!isShared) for (const lane of lanes) memory.declare(lane, zeroed);
    else if (state.firstIndex === 0) memory.declare(0, zeroed);
  };
}
