/** Lowers loads, stores and copies at addresses to those of scalars. */
import type { Builder } from '../../../ir/builder.ts';
import type { Layout } from '../../../ir/layout.ts';
import { naturalLayout, partLayout } from '../../../ir/layout.ts';
import type { Operation, Value } from '../../../ir/nodes.ts';
import { isOp } from '../../../ir/nodes.ts';
import type { AddressedAccess } from '../../../ir/ops/addresses.ts';
import { WILD_STEP } from '../../../ir/ops/addresses.ts';
import type { ScalarName, ScalarType } from '../../../ir/types.ts';
import { bool, i32, partCount, scalarOf, SCALARS, u32, u64, u8, unsignedOfSize, voidType } from '../../../ir/types.ts';
import { constant, zero } from '../../../ir/values.ts';
import type { Lowered, Place } from '../places.ts';
import { fixedPart, indexedPart, isLarge, isPlace, loadScalars, store } from '../places.ts';
import type { Access } from './access.ts';
import { emitAccess, originAt } from './access.ts';
import { alignmentOf, memoryAtRoot, pathOf } from './paths.ts';

/** A longer copy is a loop. */
const MOST_UNROLLED_PIECES = 64;

interface Source {
  readonly builder: Builder;
  lower(value: Value): Lowered;
  declare(name: string, layout: Layout, zeroed: boolean): Place;
}

/** A scalar within a value that lies at an address. */
interface Part {
  readonly type: ScalarType;
  readonly displacement: number;
}

const unsignedOf = (bytes: number) => SCALARS[`u${8 * bytes}` as ScalarName];

export function lowerAddressOperation(source: Source, operation: Operation): Lowered {
  const { builder } = source;
  const { op, type } = operation;
  const [first, ...rest] = operation.operands.map((operand) => source.lower(operand));
  const values = rest.flatMap((operand) => (isPlace(operand) ? [] : operand));
  // Only `addressOf` takes a variable.
  if (isPlace(first)) {
    const isNull = values[0]?.kind === 'constant' && values[0].value === 1;
    return [isNull ? zero(type) : builder.emit(op, type, [first.memory])];
  }
  const [address] = first;
  if (isOp(operation, 'loadAt')) return load(source, address, operation.attribute as AddressedAccess);
  if (isOp(operation, 'storeAt')) return storeValue(builder, address, operation.attribute as AddressedAccess, rest[0]);
  if (isOp(operation, 'copyAt')) return copy(builder, address, values[0], values[1], operation.attribute);
  if (isOp(operation, 'atomicAt'))
    return [accessAt(builder, address, { op: 'atomicAt', type, values, attribute: operation.attribute })];
  return [builder.emit(op, type, [address, ...values], operation.attribute)];
}

/** An access straight to a variable is settled at once, which is most of what an unoptimised kernel has. */
function accessAt(builder: Builder, address: Value, access: Access): Value {
  const path = pathOf(address);
  const memory = memoryAtRoot(path);
  if (memory) return emitAccess(builder, access, [originAt({ memory, displacement: 0 })], path);
  return builder.emit(access.op, access.type, [address, ...access.values], access.attribute);
}

function stepped(builder: Builder, address: Value, index: Value | number, stride: number): Value {
  return builder.emit('advance', address.type, [address, builder.operand(i32, index)], stride);
}

function partsOf(layout: Layout, displacement = 0): Part[] {
  if (layout.kind === 'scalar') return [{ type: layout.type, displacement }];
  return Array.from({ length: partCount(layout.type) }, (_, index) => partLayout(layout, index)).flatMap((part) =>
    partsOf(part.layout, displacement + part.offset),
  );
}

function extentOf(parts: readonly Part[]): number {
  const last = parts.at(-1);
  return last ? last.displacement + last.type.bits / 8 : 0;
}

/** The pieces that a scalar is moved in: itself, unless its address is not aligned for that. */
function piecesOf(part: Part, alignment: number): Part[] {
  const { type, displacement } = part;
  const [bytes, most] = [type.bits / 8, Math.min(alignment, alignmentOf(displacement))];
  if (bytes <= most) return [part];
  return runOf(unsignedOf(most), displacement, displacement + bytes);
}

/** Scalars of one type, from the byte `start` up to `end`. */
function runOf(type: ScalarType, start: number, end: number): Part[] {
  const bytes = type.bits / 8;
  return Array.from({ length: (end - start) / bytes }, (_, at) => ({ type, displacement: start + at * bytes }));
}

const inMemory = (part: Part): Part => (part.type === bool ? { ...part, type: u32 } : part);

/** From narrower scalars, the lowest first. */
function join(builder: Builder, pieces: readonly Value[], type: ScalarType): Value {
  if (pieces.length === 1) return pieces[0];
  const narrow = unsignedOfSize(scalarOf(pieces[0].type));
  const widened = pieces.map((piece) => builder.convert(builder.bitcast(piece, narrow), unsignedOfSize(type)));
  return builder.bitcast(
    widened.reduce((low, piece, at) => builder.or(low, builder.shl(piece, at * narrow.bits))),
    type,
  );
}

function split(builder: Builder, whole: Value, piece: ScalarType): Value[] {
  const type = scalarOf(whole.type);
  if (type === piece) return [whole];
  const bits = builder.bitcast(whole, unsignedOfSize(type));
  return Array.from({ length: type.bits / piece.bits }, (_, at) =>
    builder.bitcast(builder.convert(builder.shr(bits, at * piece.bits), unsignedOfSize(piece)), piece),
  );
}

function loadParts(builder: Builder, address: Value, parts: readonly Part[], alignment: number): Value[] {
  const extent = extentOf(parts);
  const read = ({ type, displacement }: Part) =>
    accessAt(builder, address, { op: 'loadAt', type, values: [], attribute: { displacement, extent } });
  return parts.map((part) => {
    const stored = inMemory(part);
    return builder.convert(join(builder, piecesOf(stored, alignment).map(read), stored.type), part.type);
  });
}

function storeParts(
  builder: Builder,
  address: Value,
  parts: readonly Part[],
  alignment: number,
  values: readonly Value[],
): void {
  const extent = extentOf(parts);
  parts.map(inMemory).forEach((part, index) => {
    const pieces = piecesOf(part, alignment);
    split(builder, builder.convert(values[index], part.type), pieces[0].type).forEach((value, at) => {
      const attribute = { displacement: pieces[at].displacement, extent };
      accessAt(builder, address, { op: 'storeAt', type: voidType, values: [value], attribute });
    });
  });
}

/** Visits the parts of a large value that are small enough for registers, with where each lies in `place`. */
function eachSmallPart(
  builder: Builder,
  address: Value,
  access: AddressedAccess,
  place: Place,
  visit: (address: Value, access: AddressedAccess, place: Place) => void,
): void {
  const { layout, alignment } = access;
  if (!isLarge(layout.type)) return visit(address, access, place);
  const descend = (index: Value | number, stride: number, inner: Layout, part: Place) => {
    const within = { layout: inner, alignment: Math.min(alignment, alignmentOf(stride)) };
    eachSmallPart(builder, stepped(builder, address, index, stride), within, part, visit);
  };
  if (layout.kind === 'struct')
    layout.members.forEach((member, at) => descend(1, member.offset, member.layout, fixedPart(builder, place, at)));
  else if (layout.kind === 'sequence')
    builder.count(0, partCount(layout.type), 1, (at) =>
      descend(at, layout.stride, layout.element, indexedPart(builder, place, at)),
    );
}

/** A vector of narrow numbers, such as a pixel, is moved in whole words. In a variable it is better left apart. */
function wordsOf(address: Value, { layout: { type, size }, alignment }: AddressedAccess): Part[] | undefined {
  if (type.kind !== 'vector' || type.element.bits >= 32 || type.count === 3 || size < 4 || alignment < 4)
    return undefined;
  return memoryAtRoot(pathOf(address))?.space === 'private' ? undefined : runOf(u32, 0, size);
}

function load(source: Source, address: Value, access: AddressedAccess): Lowered {
  const { builder } = source;
  const { layout, alignment } = access;
  const words = wordsOf(address, access);
  if (words)
    return loadParts(builder, address, words, alignment).flatMap((word) => split(builder, word, scalarOf(layout.type)));
  if (!isLarge(layout.type)) return loadParts(builder, address, partsOf(layout), alignment);
  const snapshot = source.declare('a value', naturalLayout(layout.type), false);
  eachSmallPart(builder, address, access, snapshot, (at, part, place) => store(builder, place, load(source, at, part)));
  return snapshot;
}

function storeValue(builder: Builder, address: Value, access: AddressedAccess, value: Lowered): Lowered {
  if (!isPlace(value)) {
    const words = wordsOf(address, access);
    const each = words ? value.length / words.length : 1;
    const stored = words?.map((_, at) => join(builder, value.slice(each * at, each * (at + 1)), u32)) ?? value;
    storeParts(builder, address, words ?? partsOf(access.layout), access.alignment, stored);
  } else
    eachSmallPart(builder, address, access, value, (at, part, place) =>
      storeValue(builder, at, part, loadScalars(builder, place)),
    );
  return [];
}

function copy(builder: Builder, to: Value, from: Value, size: Value, alignment: number): Lowered {
  const width = Math.min(alignment, 4);
  const move = (target: Value, source: Value, parts: readonly Part[]) =>
    storeParts(builder, target, parts, width, loadParts(builder, source, parts, width));
  if (size.kind === 'constant' && size.value >= 0 && size.value <= MOST_UNROLLED_PIECES * width) {
    const whole = size.value - (size.value % width);
    move(to, from, [...runOf(unsignedOf(width), 0, whole), ...runOf(u8, whole, size.value)]);
    return [];
  }
  const unsigned = builder.convert(size, u64);
  const bytes = builder.convert(builder.apply('min', unsigned, WILD_STEP), u32);
  const moveEach = (start: Value, end: Value, stride: number) =>
    builder.count(start, end, 1, (index) =>
      move(
        stepped(builder, to, index, stride),
        stepped(builder, from, index, stride),
        runOf(unsignedOf(stride), 0, stride),
      ),
    );
  moveEach(constant(u32, 0), builder.div(bytes, width), width);
  if (width > 1 && !(size.kind === 'constant' && size.value % width === 0))
    moveEach(builder.and(bytes, -width), bytes, 1);
  return [];
}
