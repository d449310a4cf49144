/** Where a type's scalars lie in memory. Layout belongs to pointers and variables, never to values. */
import type { ArrayType, MatrixType, ScalarType, StructType, Type, VectorType } from './types.ts';
import { typeName } from './types.ts';

export type Layout = ScalarLayout | SequenceLayout | StructLayout;

interface Extent {
  /** In bytes. An array whose length is not fixed counts as one element, the least that can be bound. */
  readonly size: number;
  readonly align: number;
}

export interface ScalarLayout extends Extent {
  readonly kind: 'scalar';
  readonly type: ScalarType;
  readonly atomic: boolean;
}

/**
 * Evenly spaced parts. In a row-major matrix the columns are one scalar apart,
 * and the components of a column are a whole row apart.
 */
export interface SequenceLayout extends Extent {
  readonly kind: 'sequence';
  readonly type: VectorType | MatrixType | ArrayType;
  readonly element: Layout;
  readonly stride: number;
  /** For an array whose length the buffer decides: its last element counts even without the padding after it. */
  readonly endsUnpadded?: boolean;
}

export interface StructLayout extends Extent {
  readonly kind: 'struct';
  readonly type: StructType;
  readonly members: readonly MemberLayout[];
}

export interface MemberLayout {
  readonly name: string;
  readonly offset: number;
  readonly layout: Layout;
}

export function roundUp(value: number, multiple: number): number {
  return Math.ceil(value / multiple) * multiple;
}

export function scalarLayout(type: ScalarType, atomic = false): ScalarLayout {
  return { kind: 'scalar', type, atomic, size: type.bits / 8, align: type.bits / 8 };
}

/** Parts one after another, each aligned. */
export function sequenceLayout(type: SequenceLayout['type'], element: Layout): SequenceLayout {
  const stride = roundUp(element.size, element.align);
  const count = typeof type.count === 'number' ? type.count : 1;
  const align = type.kind === 'vector' ? stride * (count === 3 ? 4 : count) : element.align;
  return { kind: 'sequence', type, element, stride, size: stride * count, align };
}

/** Members one after another, each aligned. A member may ask for more than its own `size` and `align`. */
export function structLayout(
  type: StructType,
  parts: readonly { layout: Layout; size?: number | undefined; align?: number | undefined }[],
): StructLayout {
  let end = 0;
  let structAlign = 1;
  const members = parts.map(({ layout, size = layout.size, align = layout.align }, index) => {
    const offset = roundUp(end, align);
    end = offset + size;
    structAlign = Math.max(structAlign, align);
    return { name: type.members[index].name, offset, layout };
  });
  return { kind: 'struct', type, members, size: roundUp(end, structAlign), align: structAlign };
}

const naturalLayouts = new WeakMap<Type, Layout>();

/** WGSL's layout for a type without attributes. */
export function naturalLayout(type: Type): Layout {
  let layout = naturalLayouts.get(type);
  if (!layout) naturalLayouts.set(type, (layout = layOut(type)));
  return layout;
}

function layOut(type: Type): Layout {
  if (type.kind === 'scalar') return scalarLayout(type);
  if ('element' in type) return sequenceLayout(type, naturalLayout(type.element));
  if (type.kind !== 'struct') throw new Error(`${typeName(type)} has no layout`);
  return structLayout(
    type,
    type.members.map((member) => ({ layout: naturalLayout(member.type) })),
  );
}

/** A composite's part and its offset. */
export function partLayout(layout: Layout, index: number): { offset: number; layout: Layout } {
  if (layout.kind === 'struct') return layout.members[index];
  if (layout.kind === 'sequence') return { offset: index * layout.stride, layout: layout.element };
  throw new Error(`${typeName(layout.type)} has no parts`);
}

/** The array whose length the bound buffer decides, if the layout ends in one. */
export function runtimeArrayOf(layout: Layout): { offset: number; layout: SequenceLayout } | undefined {
  const last = layout.kind === 'struct' ? layout.members.at(-1) : { offset: 0, layout };
  if (last?.layout.kind !== 'sequence' || last.layout.type.count !== undefined) return undefined;
  return { offset: last.offset, layout: last.layout };
}
