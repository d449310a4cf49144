/** What the readers of a kernel's instructions do with physical pointers, which are integers of `types.address`. */
import type { Layout } from '../../../ir/layout.ts';
import type { Value } from '../../../ir/nodes.ts';
import type { AtomicOperation } from '../../../ir/ops/memory.ts';
import { WILD_STEP } from '../../../ir/ops/addresses.ts';
import type { Type } from '../../../ir/types.ts';
import { isInteger, pointer, scalarOf, typeName, u32 } from '../../../ir/types.ts';
import { constant } from '../../../ir/values.ts';
import { cLayout } from '../c-layouts.ts';
import { isValue } from '../definitions.ts';
import type { DataType } from '../types.ts';
import { integerType } from '../types.ts';
import type { Emitter } from './emitter.ts';

export function addressOf(emitter: Emitter, variable: Value, isNull?: Value): Value {
  return emitter.emit(
    'addressOf',
    emitter.globals.types.addressType(emitter.instruction),
    isNull ? [variable, isNull] : [variable],
  );
}

/** The pointer that is an operand. */
export function addressAt(emitter: Emitter, operand: number): Value {
  const found = emitter.definition(operand);
  if (isValue(found) && found.type.kind === 'pointer') return addressOf(emitter, found);
  return emitter.typed(operand, emitter.globals.types.addressType(emitter.instruction));
}

/** What the pointer that is an operand is declared to point to. */
export function pointeeAt(emitter: Emitter, operand: number): DataType {
  return emitter.globals.types.targetOf(emitter.instruction, emitter.word(operand)).pointee;
}

/** The address of a new private variable, which starts as `initial` or as zero. */
export function allocate(emitter: Emitter, layout: Layout, name?: string, initial?: Value): Value {
  const variable = emitter.emit('variable', pointer('function', layout), initial ? [initial] : []);
  if (variable.kind === 'operation') variable.name = name;
  return addressOf(emitter, variable);
}

/** `index` steps of `stride` bytes on. An integer of any size is taken as signed. */
export function advance(emitter: Emitter, address: Value, index: Value | number, stride: number): Value {
  if (typeof index !== 'number' && !isInteger(index.type)) emitter.fail(`an index cannot be ${typeName(index.type)}`);
  const steps = typeof index === 'number' ? constant(scalarOf(address.type), index) : index;
  const { bits } = scalarOf(steps.type);
  if (steps.kind !== 'constant')
    return emitter.emit('advance', address.type, [address, emitter.asSigned(steps)], stride);
  const count = BigInt.asIntN(bits, BigInt(steps.bits));
  const bytes = count * BigInt(stride);
  if (bytes === 0n) return address;
  if (address.kind === 'constant' && Math.abs(Number(bytes)) < WILD_STEP)
    return constant(address.type, BigInt(address.bits) + bytes);
  return emitter.emit('advance', address.type, [address, constant(integerType(true, bits), count)], stride);
}

/** Without a layout, the type has C's, with no struct packed. Without an alignment, the address has the layout's. */
export function loadAt(emitter: Emitter, address: Value, what: Type | Layout, alignment?: number): Value {
  const layout = 'align' in what ? what : cLayout(what);
  return emitter.emit('loadAt', layout.type, [address], { layout, alignment: alignment ?? layout.align });
}

export function storeAt(
  emitter: Emitter,
  address: Value,
  value: Value,
  layout = cLayout(value.type),
  alignment = layout.align,
): void {
  emitter.perform('storeAt', [address, value], { layout, alignment });
}

/** The values' type gives the size and the sign. The result is of `type`, which is void for `store`. */
export function atomicAt(
  emitter: Emitter,
  address: Value,
  operation: AtomicOperation,
  type: Type,
  values: readonly Value[],
): Value {
  return emitter.emit('atomicAt', type, [address, ...values], operation);
}

/** Both addresses are multiples of `alignment`. */
export function copyAt(emitter: Emitter, to: Value, from: Value, bytes: Value | number, alignment: number): void {
  emitter.perform('copyAt', [to, from, emitter.operand(u32, bytes)], alignment);
}

/** The address of a private copy of what lies at an address, as a parameter marked `ByVal` needs. */
export function privateCopy(emitter: Emitter, address: Value, layout: Layout, name?: string): Value {
  const copy = allocate(emitter, layout, name);
  copyAt(emitter, copy, address, layout.size, layout.align);
  return copy;
}
