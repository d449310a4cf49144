/** What a layout says about the buffers that hold it. */
import type { Layout } from '../ir/layout.ts';
import { runtimeArrayOf } from '../ir/layout.ts';
import type { ScalarType } from '../ir/types.ts';

/** The one type that all of a layout's scalars have, if there is one. */
export function commonScalar(layout: Layout): ScalarType | undefined {
  if (layout.kind === 'scalar') return layout.type;
  if (layout.kind === 'sequence') return commonScalar(layout.element);
  const [first, ...rest] = layout.members.map((member) => commonScalar(member.layout));
  return rest.every((scalar) => scalar === first) ? first : undefined;
}

/** The bytes that a layout takes when its runtime-sized array, if it has one, has `length` elements. */
export function byteLengthFor(layout: Layout, length: number): number {
  const tail = runtimeArrayOf(layout);
  if (!tail) return layout.size;
  // Rounding up could make room for another element, so only the least size is padded.
  return Math.max(layout.size, tail.offset + length * tail.layout.stride);
}

/** How many elements the runtime-sized array has in a buffer of `byteLength`. Without such an array, 0. */
export function runtimeLength(layout: Layout, byteLength: number): number {
  const tail = runtimeArrayOf(layout);
  return tail ? Math.max(0, Math.floor((byteLength - tail.offset) / tail.layout.stride)) : 0;
}
