/** Variables, accesses, atomics, barriers and calls. */
import { errorAt } from '../../../base/diagnostics.ts';
import type { OperationOf, Value } from '../../../ir/nodes.ts';
import type { SharedMemory } from '../../../ir/ops/execution.ts';
import type { AtomicOperation } from '../../../ir/ops/memory.ts';
import type { Handle, HandleType, Type } from '../../../ir/types.ts';
import { scalarOf } from '../../../ir/types.ts';
import type { Constant } from '../../../ir/values.ts';
import { layoutAt } from '../../../passes/legalise/pointers.ts';
import type { Emitter, Writer, Writers } from '../emitter.ts';
import { within } from '../emitter.ts';
import type { Place } from '../globals.ts';

const [DEVICE_SCOPE, WORKGROUP_SCOPE] = [1, 2];

/** Bits of `MemorySemantics`. */
const [RELAXED, ACQUIRE_RELEASE] = [0, 0x8];
const MEMORY_BITS: Readonly<Record<SharedMemory, number>> = { workgroup: 0x100, storage: 0x40, texture: 0x800 };

const ATOMICS: Readonly<Record<AtomicOperation, string>> = {
  load: 'Load',
  store: 'Store',
  add: 'IAdd',
  sub: 'ISub',
  min: 'Min',
  max: 'Max',
  and: 'And',
  or: 'Or',
  xor: 'Xor',
  exchange: 'Exchange',
  compareExchange: 'CompareExchange',
};

/** `type` is what lies at the place, and `values` are in the IR's order. */
export function atomic(
  emitter: Emitter,
  operation: AtomicOperation,
  place: Place,
  type: Type,
  values: readonly Value[],
): number | void {
  const { constants } = emitter;
  const { bits, family } = scalarOf(type);
  if (bits === 64) emitter.assembly.require('Int64Atomics');
  const scope = constants.word(place.storage === 'Workgroup' ? WORKGROUP_SCOPE : DEVICE_SCOPE);
  const semantics = (operation === 'compareExchange' ? [RELAXED, RELAXED] : [RELAXED]).map((word) =>
    constants.word(word),
  );
  const operands = [emitter.pointerTo(place, type), scope, ...semantics, ...emitter.ids(values).reverse()];
  if (operation === 'store') return emitter.code.add('AtomicStore', operands);
  const sign = operation === 'min' || operation === 'max' ? (family === 'signed' ? 'S' : 'U') : '';
  return emitter.emit(`Atomic${sign}${ATOMICS[operation]}`, type, operands);
}

/** The scope and the semantics that order this memory among all who share it. */
function ordering({ constants }: Emitter, memory: SharedMemory): number[] {
  const scope = memory === 'workgroup' ? WORKGROUP_SCOPE : DEVICE_SCOPE;
  return [constants.word(scope), constants.word(ACQUIRE_RELEASE | MEMORY_BITS[memory])];
}

function barrier(emitter: Emitter, memory: SharedMemory): void {
  emitter.globals.ordered.add(memory);
  emitter.code.add('ControlBarrier', [emitter.constants.word(WORKGROUP_SCOPE), ...ordering(emitter, memory)]);
}

const workgroupUniformLoad: Writer = (emitter, { type, operands: [source] }) => {
  barrier(emitter, 'workgroup');
  const value = emitter.load(emitter.place(source), type);
  barrier(emitter, 'workgroup');
  return value;
};

/** An initialiser would hold only on entry to the function, and not each time round a loop. */
const variable: Writer = (emitter, operation) => {
  const [{ type }, initial] = [layoutAt(operation), operation.operands.at(0)];
  const place = emitter.newVariable(type);
  emitter.assembly.name(place.base, operation.name);
  emitter.store(place, type, initial ? emitter.id(initial) : emitter.constants.zero(type));
  return place;
};

/** SPIR-V asks by the block and the array's position in it. */
const arrayLength: Writer = (emitter, { type, operands: [array] }) => {
  const place = emitter.place(array);
  const { depth, type: blockType } = place.block as NonNullable<Place['block']>;
  const block = emitter.pointerTo({ ...place, indices: place.indices.slice(0, depth) }, blockType);
  const member = array.kind === 'operation' ? (array.operands[1] as Constant).value : 0;
  return emitter.emit('ArrayLength', type, [block, member]);
};

function handleArgument(emitter: Emitter, operand: Value, { span }: OperationOf<'call'>): number {
  const place = emitter.place(operand);
  const type = emitter.types.handle(operand.type as HandleType);
  const declared = emitter.types.handle({ ...(operand.type as HandleType), handle: place.handle as Handle });
  if (place.sampler || type !== declared)
    throw errorAt('unsupported', 'SPIR-V cannot pass a texture that was joined to or parted from a sampler', span);
  return emitter.pointerTo(place, type);
}

/** The passes have left only whole variables as pointer arguments. */
const call: Writer<OperationOf<'call'>> = (emitter, operation) => {
  const ids = operation.operands.map((operand) => {
    if (operand.type.kind === 'handle') return handleArgument(emitter, operand, operation);
    return operand.type.kind === 'pointer' ? emitter.place(operand).base : emitter.id(operand);
  });
  return emitter.emit('FunctionCall', operation.type, [
    emitter.globals.functions.get(operation.attribute) as number,
    ...ids,
  ]);
};

export const MEMORY: Writers = {
  variable,
  access: (emitter, { operands: [base, index] }) => within(emitter.place(base), emitter.id(index)),
  load: (emitter, { type, operands }) => emitter.load(emitter.place(operands[0]), type),
  store: (emitter, { operands: [target, value] }) =>
    emitter.store(emitter.place(target), value.type, emitter.id(value)),
  atomic: (emitter, { attribute, operands: [target, ...values] }) =>
    atomic(emitter, attribute, emitter.place(target), layoutAt(target).type, values),
  barrier: (emitter, { attribute }) => barrier(emitter, attribute),
  fence: (emitter, { attribute }) => emitter.code.add('MemoryBarrier', ordering(emitter, attribute)),
  arrayLength,
  workgroupUniformLoad,
  call,
};
