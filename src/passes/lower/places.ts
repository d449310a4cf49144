/** Logical pointers as `(memory, offset, valid)`, and whole values moved through them. */
import { checkLimit } from '../../base/limits.ts';
import { writeBits } from '../../ir/bits.ts';
import type { Builder } from '../../ir/builder.ts';
import type { Layout } from '../../ir/layout.ts';
import { naturalLayout, partLayout } from '../../ir/layout.ts';
import type { Value } from '../../ir/nodes.ts';
import type { Type } from '../../ir/types.ts';
import { bool, partCount, partType, u32 } from '../../ir/types.ts';
import type { Literal, MemorySpace } from '../../ir/values.ts';
import { constant, FALSE, Memory, TRUE } from '../../ir/values.ts';

export interface Place {
  readonly memory: Memory;
  readonly offset: Value;
  /** Whether every index on the way here was in range. */
  readonly valid: Value;
  readonly layout: Layout;
}

/** A value's scalars in order, or else a place: a pointer's target, or where a large value lies and never changes. */
export type Lowered = readonly Value[] | Place;

export function isPlace(lowered: Lowered): lowered is Place {
  return 'memory' in lowered;
}

/** A value with more scalars than this is kept in memory, so that code does not grow with the size of a type. */
const MOST_SCALARS_IN_REGISTERS = 64;

const scalarCounts = new WeakMap<Type, number>();

export function scalarCount(type: Type): number {
  if (type.kind === 'scalar') return 1;
  if (type.kind === 'void') return 0;
  if (type.kind === 'handle') return 2;
  if (type.kind !== 'struct') return partCount(type) * scalarCount(partType(type, 0));
  let count = scalarCounts.get(type);
  if (count === undefined) {
    count = type.members.reduce((sum, member) => sum + scalarCount(member.type), 0);
    scalarCounts.set(type, count);
  }
  return count;
}

export function isLarge(type: Type): boolean {
  return type.kind !== 'pointer' && scalarCount(type) > MOST_SCALARS_IN_REGISTERS;
}

export function scalarTypes(type: Type): Type[] {
  if (type.kind === 'void') return [];
  if (type.kind === 'scalar') return [type];
  if (type.kind === 'handle') return [u32, u32];
  return Array.from({ length: partCount(type) }, (_, index) => scalarTypes(partType(type, index))).flat();
}

/** The scalars of one part of a value that is held in registers. */
export function partScalars(type: Type, scalars: readonly Value[], index: number): Value[] {
  const size = scalarCount(partType(type, index));
  const before = type.kind === 'struct' ? type.members.slice(0, index) : undefined;
  const start = before ? before.reduce((sum, member) => sum + scalarCount(member.type), 0) : index * size;
  return scalars.slice(start, start + size);
}

export function startOf(memory: Memory, layout: Layout): Place {
  return { memory, offset: constant(u32, 0), valid: TRUE, layout };
}

export function newMemory(builder: Builder, space: MemorySpace, name: string, size: number): Memory {
  if (space === 'private') checkLimit('size of a private variable in bytes', size, builder.span, `'${name}'`);
  return new Memory(space, name, size);
}

/** A literal as a table in the code. */
export function tableOf(literal: Literal): Place {
  const layout = naturalLayout(literal.type);
  // Reading where nothing is valid gives zeros, so they need no table.
  if (literal.kind === 'composite' && !literal.parts) {
    return { ...startOf(new Memory('constant', 'zeros', 0), layout), valid: FALSE };
  }
  return startOf(newTable('table', literal, layout), layout);
}

export function newTable(name: string, literal: Literal, layout: Layout): Memory {
  const memory = new Memory('constant', name, layout.size);
  memory.data = new Uint8Array(layout.size);
  writeLiteral(new DataView(memory.data.buffer), 0, layout, literal);
  return memory;
}

function writeLiteral(view: DataView, offset: number, layout: Layout, literal: Literal): void {
  if (literal.kind === 'constant') return writeBits(view, offset, literal.type, literal.bits);
  literal.parts?.forEach((part, index) => {
    const inner = partLayout(layout, index);
    writeLiteral(view, offset + inner.offset, inner.layout, part);
  });
}

function advance(builder: Builder, offset: Value, bytes: number): Value {
  if (offset.kind === 'constant') return constant(u32, offset.value + bytes);
  return bytes === 0 ? offset : builder.add(offset, bytes);
}

/** A part that is known to exist. */
export function fixedPart(builder: Builder, place: Place, index: number): Place {
  const { offset, layout } = partLayout(place.layout, index);
  return { memory: place.memory, offset: advance(builder, place.offset, offset), valid: place.valid, layout };
}

/** An element of a sequence. Without `count`, the index is known to be in range. */
export function indexedPart(builder: Builder, place: Place, index: Value, count?: Value): Place {
  if (place.layout.kind !== 'sequence') throw new Error('only a sequence takes a computed index');
  const { stride, element } = place.layout;
  // A negative index becomes a huge one, so one comparison tests both ends.
  const unsigned = builder.bitcast(index, u32);
  const inRange = count ? builder.compare('lt', unsigned, count) : TRUE;
  return {
    memory: place.memory,
    offset: builder.add(builder.mul(unsigned, stride), place.offset),
    valid: place.valid === TRUE ? inRange : builder.and(place.valid, inRange),
    layout: element,
  };
}

export function loadScalars(builder: Builder, place: Place, op: 'read' | 'readUniformly' = 'read'): Value[] {
  const { memory, offset, valid, layout } = place;
  if (layout.kind !== 'scalar') {
    const parts = Array.from({ length: partCount(layout.type) }, (_, index) => index);
    return parts.flatMap((index) => loadScalars(builder, fixedPart(builder, place, index), op));
  }
  const stored = builder.emit(op, layout.type === bool ? u32 : layout.type, [memory, offset, valid]);
  return [layout.type === bool ? builder.compare('ne', stored, 0) : stored];
}

/** Leaves the padding between scalars as it is. */
export function store(builder: Builder, place: Place, value: Lowered): void {
  const { layout } = place;
  if (isPlace(value)) return copy(builder, place, value);
  if (layout.kind === 'scalar') {
    const stored = layout.type === bool ? builder.select(value[0], constant(u32, 1), 0) : value[0];
    return builder.write(place.memory, place.offset, stored, place.valid);
  }
  for (let index = 0; index < partCount(layout.type); index++) {
    store(builder, fixedPart(builder, place, index), partScalars(layout.type, value, index));
  }
}

/** Between two layouts of one type. */
export function copy(builder: Builder, to: Place, from: Place): void {
  const { type } = to.layout;
  if (!isLarge(type)) return store(builder, to, loadScalars(builder, from));
  if (type.kind === 'struct') {
    type.members.forEach((_, index) => copy(builder, fixedPart(builder, to, index), fixedPart(builder, from, index)));
    return;
  }
  builder.count(0, partCount(type), 1, (index) => {
    copy(builder, indexedPart(builder, to, index), indexedPart(builder, from, index));
  });
}
