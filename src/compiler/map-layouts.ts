/** How the elements of mapped arrays lie in memory. */
import type { Layout, MemberLayout, SequenceLayout, StructLayout } from '../ir/layout.ts';
import { scalarLayout, sequenceLayout, structLayout } from '../ir/layout.ts';
import type { StructType, Type } from '../ir/types.ts';
import { array, typeName } from '../ir/types.ts';

const packedLayouts = new WeakMap<Type, Layout>();

/** Scalars one after another, each aligned only to its own size: a `vec3<f32>` is three floats. */
export function packedLayout(type: Type): Layout {
  let layout = packedLayouts.get(type);
  if (!layout) packedLayouts.set(type, (layout = pack(type)));
  return layout;
}

function pack(type: Type): Layout {
  if (type.kind === 'scalar') return scalarLayout(type);
  if (type.kind === 'struct') return packStruct(type);
  if (!('element' in type)) throw new Error(`${typeName(type)} has no layout`);
  const element = packedLayout(type.element);
  return { ...sequenceLayout(type, element), align: element.align };
}

export function packStruct(type: StructType): StructLayout {
  return structLayout(
    type,
    type.members.map((member) => ({ layout: packedLayout(member.type) })),
  );
}

/** Whether scalars of different sizes leave gaps. */
export function hasPadding(layout: Layout): boolean {
  if (layout.kind !== 'struct') return layout.kind === 'sequence' && hasPadding(layout.element);
  const filled = layout.members.reduce((sum, member) => sum + member.layout.size, 0);
  return filled < layout.size || layout.members.some((member) => hasPadding(member.layout));
}

/** Members wherever they are said to be. They may overlap. */
export function recordLayout(members: readonly MemberLayout[]): StructLayout {
  const type: StructType = {
    kind: 'struct',
    name: 'record',
    members: members.map(({ name, layout }) => ({ name, type: layout.type })),
  };
  const size = Math.max(...members.map(({ offset, layout }) => offset + layout.size));
  return { kind: 'struct', type, members, size, align: Math.max(...members.map(({ layout }) => layout.align)) };
}

/** As many elements as the buffer holds, `stride` bytes apart. */
export function stridedLayout(element: Layout, stride = element.size): SequenceLayout {
  const { size, align } = element;
  return { kind: 'sequence', type: array(element.type, undefined), element, stride, size, align, endsUnpadded: true };
}
