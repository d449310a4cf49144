/** Atomics and barriers. All are sequentially consistent, so scopes and semantics change nothing. */
import type { Value } from '../../../ir/nodes.ts';
import { INTEGER } from '../../../ir/ops/definition.ts';
import type { AtomicOperation } from '../../../ir/ops/memory.ts';
import type { Type } from '../../../ir/types.ts';
import { isFloat, isInteger, scalarOf, typeName, voidType } from '../../../ir/types.ts';
import { integerType } from '../types.ts';
import type { EffectReaders, Emitter, ValueReader, ValueReaders } from './emitter.ts';
import { texelAtomic } from './images.ts';
import type { Pointer } from './memory.ts';
import { checkWritable, throughPointer } from './memory.ts';

/** After the pointer, the scope and the semantics. */
const VALUE = 3;

function onMemory(emitter: Emitter, pointer: Pointer, operation: AtomicOperation, type: Type, values: Value[]): Value {
  const { space, layout } = pointer.type;
  if (operation !== 'load') checkWritable(emitter, pointer);
  if (space !== 'storage' && space !== 'workgroup') emitter.fail(`there are no atomics in ${space} memory`);
  // An aligned scalar is read and written whole anyway.
  if (isFloat(layout.type) && (operation === 'load' || operation === 'store'))
    return emitter.emit(operation, type, [pointer, ...values]);
  if (!isInteger(layout.type) || layout.size !== 4) emitter.instruction.refuse(`an atomic on ${typeName(layout.type)}`);
  if (operation !== 'store') emitter.expect(type, layout.type);
  return emitter.emit('atomic', type, [pointer, ...values], operation);
}

function atomic(emitter: Emitter, operation: AtomicOperation, type: Type, values: Value[]): Value {
  const target = emitter.definition(0);
  if (target.kind === 'texel') return texelAtomic(emitter, target, operation, type, values);
  return throughPointer(emitter, 0, type, (pointer) => onMemory(emitter, pointer, operation, type, values));
}

function binary(operation: AtomicOperation): ValueReader {
  return (emitter, type) => atomic(emitter, operation, type, [emitter.typed(VALUE, type)]);
}

function byOne(operation: AtomicOperation): ValueReader {
  return (emitter, type) => atomic(emitter, operation, type, [emitter.operand(emitter.scalarIn(type, INTEGER), 1)]);
}

/** The IR's `min` and `max` follow the memory's sign. With the other sign, they take a loop of exchanges. */
function extreme(operation: 'min' | 'max', signed: boolean): ValueReader {
  return (emitter, type) => {
    const scalar = integerType(signed, emitter.scalarIn(type, INTEGER).bits);
    if (scalar === type) return binary(operation)(emitter, type);
    const value = emitter.bitcast(emitter.typed(VALUE, type), scalar);
    const [old] = emitter.loop([atomic(emitter, 'load', type, [])], [type], (loop) => {
      const [expected] = loop.parameters;
      const wanted = emitter.apply(operation, emitter.bitcast(expected, scalar), value);
      const found = atomic(emitter, 'compareExchange', type, [expected, emitter.bitcast(wanted, scalarOf(type))]);
      emitter.exitIf(emitter.compare('eq', found, expected), loop, [found]);
      return [found];
    });
    return old;
  };
}

export const atomicReaders = (): ValueReaders => ({
  AtomicLoad: (emitter, type) => atomic(emitter, 'load', type, []),
  AtomicExchange: binary('exchange'),
  AtomicCompareExchange: (emitter, type) =>
    atomic(emitter, 'compareExchange', type, [emitter.typed(VALUE + 2, type), emitter.typed(VALUE + 1, type)]),
  AtomicIIncrement: byOne('add'),
  AtomicIDecrement: byOne('sub'),
  AtomicIAdd: binary('add'),
  AtomicISub: binary('sub'),
  AtomicSMin: extreme('min', true),
  AtomicUMin: extreme('min', false),
  AtomicSMax: extreme('max', true),
  AtomicUMax: extreme('max', false),
  AtomicAnd: binary('and'),
  AtomicOr: binary('or'),
  AtomicXor: binary('xor'),
});

export const atomicEffects = (): EffectReaders => ({
  AtomicStore: (emitter) => atomic(emitter, 'store', voidType, [emitter.value(VALUE)]),
  // A barrier holds among the invocations that reach it, so the workgroup's also serves a subgroup.
  ControlBarrier: (emitter) => {
    emitter.values(INTEGER);
    emitter.perform('barrier', [], 'workgroup');
  },
  // One thread runs a whole workgroup, so within it there is nothing to flush.
  MemoryBarrier: (emitter) => emitter.values(INTEGER),
});
