/** Atomics and barriers. On the CPU all are sequentially consistent; the order that they ask for is kept as fences. */
import { remark } from '../../../ir/checks.ts';
import type { Value } from '../../../ir/nodes.ts';
import { INTEGER } from '../../../ir/ops/definition.ts';
import type { SharedMemory } from '../../../ir/ops/execution.ts';
import type { AtomicOperation } from '../../../ir/ops/memory.ts';
import type { Type } from '../../../ir/types.ts';
import { isFloat, isInteger, scalarOf, typeName, voidType } from '../../../ir/types.ts';
import { integerType } from '../types.ts';
import { addressAt, atomicAt } from './addresses.ts';
import type { EffectReaders, Emitter, ValueReader, ValueReaders } from './emitter.ts';
import { texelAtomic } from './images.ts';
import type { Pointer } from './memory.ts';
import { checkWritable, throughPointer } from './memory.ts';

/** After the pointer, the scope and the semantics. */
const VALUE = 3;

const SUBGROUP_SCOPE = 3;

/** Bits of `MemorySemantics`. Acquire-release and sequential consistency count as both orders. */
const [ACQUIRE, RELEASE] = [0x1a, 0x1c];
const MEMORY_BITS = [
  ['workgroup', 0x100],
  ['storage', 0x240],
  ['texture', 0x800],
] as const;

/** The memories that the semantics at `index` put in this order. Semantics that are not constant may be any. */
function orderedBy(emitter: Emitter, index: number, order = ACQUIRE | RELEASE): SharedMemory[] {
  const semantics = emitter.value(index, INTEGER);
  const bits = semantics.kind === 'constant' ? semantics.value : -1;
  return bits & order ? MEMORY_BITS.flatMap(([memory, bit]) => (bits & bit ? memory : [])) : [];
}

function fence(emitter: Emitter, memories: readonly SharedMemory[]): void {
  for (const memory of memories) emitter.perform('fence', [], memory);
}

/** A barrier holds among the invocations that reach it, so the workgroup's also serves a subgroup. */
function controlBarrier(emitter: Emitter): void {
  const [scope] = emitter.values(INTEGER);
  if (scope.kind !== 'constant' || scope.value === SUBGROUP_SCOPE) emitter.relyOnCpu('a subgroup barrier');
  const orders = orderedBy(emitter, 2);
  const [first = 'workgroup', ...others] = emitter.globals.isKernel ? [] : orders;
  fence(emitter, others);
  const manner = scope.kind === 'constant' && scope.value === SUBGROUP_SCOPE ? 'subgroup' : 'workgroup';
  remark(emitter.emit('barrier', voidType, [], first), { kind: 'barrier', name: 'barrier', scope: manner, orders });
}

function acceptAtomicOn(emitter: Emitter, type: Type): void {
  if (!isInteger(type) || scalarOf(type).bits < 32) emitter.instruction.refuse(`an atomic on ${typeName(type)}`);
  if (scalarOf(type).bits === 64) emitter.globals.hasLongAtomics = true;
}

/** A float may be loaded, stored and exchanged, as its bits. */
function atAddress(emitter: Emitter, operation: AtomicOperation, type: Type, values: Value[]): Value {
  const stored = values.at(0)?.type ?? type;
  const movesFloat = isFloat(stored) && ['load', 'store', 'exchange'].includes(operation);
  const word = movesFloat ? integerType(false, scalarOf(stored).bits) : stored;
  acceptAtomicOn(emitter, word);
  const words = values.map((value) => emitter.bitcast(value, scalarOf(word)));
  const old = atomicAt(emitter, addressAt(emitter, 0), operation, operation === 'store' ? voidType : word, words);
  return operation === 'store' ? old : emitter.bitcast(old, scalarOf(stored));
}

function onMemory(emitter: Emitter, pointer: Pointer, operation: AtomicOperation, type: Type, values: Value[]): Value {
  const { space, layout } = pointer.type;
  if (operation !== 'load') checkWritable(emitter, pointer);
  if (space !== 'storage' && space !== 'workgroup') emitter.fail(`there are no atomics in ${space} memory`);
  // An aligned scalar is read and written whole anyway.
  if (isFloat(layout.type) && (operation === 'load' || operation === 'store'))
    return emitter.emit(operation, type, [pointer, ...values]);
  acceptAtomicOn(emitter, layout.type);
  if (operation !== 'store') emitter.expect(type, layout.type);
  return emitter.emit('atomic', type, [pointer, ...values], operation);
}

function atomic(emitter: Emitter, operation: AtomicOperation, type: Type, values: Value[]): Value {
  if (emitter.globals.isKernel) return atAddress(emitter, operation, type, values);
  const target = emitter.definition(0);
  fence(emitter, orderedBy(emitter, 2, RELEASE));
  const old =
    target.kind === 'texel'
      ? texelAtomic(emitter, target, operation, type, values)
      : throughPointer(emitter, 0, 'atomic', type, (pointer) => onMemory(emitter, pointer, operation, type, values));
  fence(emitter, orderedBy(emitter, 2, ACQUIRE));
  return old;
}

function binary(operation: AtomicOperation): ValueReader {
  return (emitter, type) => atomic(emitter, operation, type, [emitter.typed(VALUE, type)]);
}

const compareExchange: ValueReader = (emitter, type) =>
  atomic(emitter, 'compareExchange', type, [emitter.typed(VALUE + 2, type), emitter.typed(VALUE + 1, type)]);

function byOne(operation: AtomicOperation): ValueReader {
  return (emitter, type) => atomic(emitter, operation, type, [emitter.operand(emitter.scalarIn(type, INTEGER), 1)]);
}

/** The IR's `min` and `max` follow the sign of a logical pointer's target. The other sign takes a loop of exchanges. */
function extreme(operation: 'min' | 'max', signed: boolean): ValueReader {
  return (emitter, type) => {
    const scalar = integerType(signed, emitter.scalarIn(type, INTEGER).bits);
    if (scalar === type) return binary(operation)(emitter, type);
    const value = emitter.bitcast(emitter.typed(VALUE, type), scalar);
    if (emitter.globals.isKernel)
      return emitter.bitcast(atAddress(emitter, operation, scalar, [value]), scalarOf(type));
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
  AtomicCompareExchange: compareExchange,
  AtomicCompareExchangeWeak: compareExchange,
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
  ControlBarrier: controlBarrier,
  MemoryBarrier: (emitter) => {
    emitter.value(0, INTEGER);
    fence(emitter, orderedBy(emitter, 1));
  },
});
