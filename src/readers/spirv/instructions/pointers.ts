/** A kernel's instructions on physical pointers. */
import { remark } from '../../../ir/checks.ts';
import type { SequenceLayout } from '../../../ir/layout.ts';
import { partLayout } from '../../../ir/layout.ts';
import type { Value } from '../../../ir/nodes.ts';
import { INTEGER } from '../../../ir/ops/definition.ts';
import { typeName } from '../../../ir/types.ts';
import type { Definition, ImageHolder } from '../definitions.ts';
import { isValue } from '../definitions.ts';
import type { DataType } from '../types.ts';
import { addressAt, advance, allocate, copyAt, loadAt, pointeeAt, storeAt } from './addresses.ts';
import type { EffectReaders, Emitter, ValueReader, ValueReaders } from './emitter.ts';

/** The bit of a memory operand that says that an alignment follows. */
const ALIGNED = 2;

/** The least alignment that the memory operands from `start` on promise. A copy may have one for each side. */
function promisedAlignment(emitter: Emitter, start: number): number | undefined {
  let least: number | undefined;
  for (let at = start; at < emitter.operandCount; at++) {
    if (!(emitter.word(at) & ALIGNED)) continue;
    const alignment = emitter.word(++at);
    if (alignment === 0 || (alignment & (alignment - 1)) !== 0) emitter.fail('an alignment must be a power of two');
    least = Math.min(least ?? alignment, alignment);
  }
  return least;
}

/** An array of one element at the end of a struct stands, by an old custom, for one of any length. */
function elementOf(emitter: Emitter, array: Value, index: Value, { stride, type }: SequenceLayout): Value {
  const element = advance(emitter, array, index, stride);
  if (element !== array && element.kind === 'operation' && typeof type.count === 'number' && type.count > 1)
    remark(element, { kind: 'element', length: type.count });
  return element;
}

function walkInto(emitter: Emitter, base: Value, pointee: DataType, firstIndex: number): Value {
  let [address, data] = [base, pointee];
  for (let operand = firstIndex; operand < emitter.operandCount; operand++) {
    const { layout, parts } = data;
    const member = layout.kind === 'struct' ? emitter.fixed(operand) : 0;
    data = parts[member] ?? emitter.fail(`an index selects no part of ${typeName(data.type)}`);
    address =
      layout.kind === 'sequence'
        ? elementOf(emitter, address, emitter.value(operand), layout)
        : advance(emitter, address, partLayout(layout, member).offset, 1);
  }
  return address;
}

const accessChain: ValueReader = (emitter) => walkInto(emitter, addressAt(emitter, 0), pointeeAt(emitter, 0), 1);

const steppingChain: ValueReader = (emitter) => {
  const pointee = pointeeAt(emitter, 0);
  return walkInto(emitter, advance(emitter, addressAt(emitter, 0), emitter.value(1), pointee.layout.size), pointee, 2);
};

const difference: ValueReader = (emitter, type) => {
  const bytes = emitter.asSigned(emitter.sub(addressAt(emitter, 0), addressAt(emitter, 1)));
  return emitter.convert(emitter.div(bytes, pointeeAt(emitter, 0).layout.size), emitter.scalarIn(type, INTEGER));
};

export function kernelVariable(emitter: Emitter): Definition {
  const { instruction, globals } = emitter;
  const id = instruction.word(1);
  if (globals.types.pointsToImage(id)) return { kind: 'holder', image: undefined };
  const { storage, pointee } = globals.types.targetOf(instruction, id);
  if (storage !== 'Function') emitter.fail(`a function cannot declare a variable in ${storage}`);
  const initial = emitter.operandCount > 1 ? emitter.value(1) : undefined;
  const address = allocate(emitter, pointee.layout, globals.annotations.of(id).name, initial);
  if (address.kind === 'operation') globals.variableIds.set(address.operands[0], id);
  return address;
}

function hold(emitter: Emitter, holder: ImageHolder): void {
  const image = emitter.handle(1);
  if (holder.image || image.kind !== 'parameter') emitter.instruction.refuse('a variable that chooses among images');
  holder.image = image;
}

const load: ValueReader = (emitter, type) => {
  const source = emitter.definition(0);
  if (source.kind === 'holder') return source.image ?? emitter.fail('the variable holds no image yet');
  if (isValue(source) && source.type.kind === 'pointer') return emitter.emit('load', type, [source]);
  return loadAt(emitter, addressAt(emitter, 0), pointeeAt(emitter, 0).layout, promisedAlignment(emitter, 1));
};

const sameAddress: ValueReader = (emitter) => addressAt(emitter, 0);

/** These may also stand in `OpSpecConstantOp`. */
export const pointerArithmeticReaders = (): ValueReaders => ({
  AccessChain: accessChain,
  InBoundsAccessChain: accessChain,
  PtrAccessChain: steppingChain,
  InBoundsPtrAccessChain: steppingChain,
  ConvertPtrToU: (emitter, type) => emitter.convert(addressAt(emitter, 0), emitter.scalarIn(type, INTEGER)),
  ConvertUToPtr: (emitter, type) => emitter.convert(emitter.value(0, INTEGER), emitter.scalarIn(type, INTEGER)),
  PtrCastToGeneric: sameAddress,
  GenericCastToPtr: sameAddress,
  PtrEqual: (emitter) => emitter.compare('eq', addressAt(emitter, 0), addressAt(emitter, 1)),
  PtrNotEqual: (emitter) => emitter.compare('ne', addressAt(emitter, 0), addressAt(emitter, 1)),
  PtrDiff: difference,
  SizeOf: (emitter, type) => emitter.operand(emitter.scalarIn(type, INTEGER), pointeeAt(emitter, 0).layout.size),
});

export const pointerReaders = (): ValueReaders => ({ Load: load });

function copy(emitter: Emitter, bytes: Value | number, alignment: number | undefined): void {
  const declared = Math.min(pointeeAt(emitter, 0).layout.align, pointeeAt(emitter, 1).layout.align);
  copyAt(emitter, addressAt(emitter, 0), addressAt(emitter, 1), bytes, alignment ?? declared);
}

export const pointerEffects = (): EffectReaders => ({
  Store: (emitter) => {
    const target = emitter.definition(0);
    if (target.kind === 'holder') return hold(emitter, target);
    const { layout } = pointeeAt(emitter, 0);
    storeAt(emitter, addressAt(emitter, 0), emitter.typed(1, layout.type), layout, promisedAlignment(emitter, 2));
  },
  CopyMemory: (emitter) => copy(emitter, pointeeAt(emitter, 1).layout.size, promisedAlignment(emitter, 2)),
  CopyMemorySized: (emitter) => copy(emitter, emitter.value(2, INTEGER), promisedAlignment(emitter, 3)),
  // A variable lives as long as its function runs, which covers any shorter life.
  LifetimeStart: (emitter) => addressAt(emitter, 0),
  LifetimeStop: (emitter) => addressAt(emitter, 0),
});
