/** How each storage buffer is declared. */
import type { Layout } from '../../ir/layout.ts';
import type { Module } from '../../ir/module.ts';
import type { Value } from '../../ir/nodes.ts';
import type { Type } from '../../ir/types.ts';
import { bool, partCount } from '../../ir/types.ts';
import { measuredBuffers } from '../../passes/legalise/buffers/lengths.ts';
import { isIn, layoutAt } from '../../passes/legalise/pointers.ts';

/**
 * - `list`: a structured buffer of the author's elements. HLSL never pads those, so they must have no padding.
 * - `bytes`: a raw buffer, in which a pointer is an offset.
 * - `words`: a structured buffer of `uint`, in place of a raw one whose length is asked: DXC would give that in bytes,
 *   and glslang in words.
 */
export type BufferForm = { readonly kind: 'list'; readonly element: Type } | { readonly kind: 'bytes' | 'words' };

const LARGEST_ELEMENT = 2048;

function holdsOnlyWords(layout: Layout): boolean {
  if (layout.kind === 'struct') return layout.members.every((member) => holdsOnlyWords(member.layout));
  return layout.kind === 'scalar' ? layout.size === 4 : holdsOnlyWords(layout.element);
}

/** Do words fill the `size` bytes at `offset`, each vector aligned as glslang would have it? */
function isTight(layout: Layout, offset: number, size: number): boolean {
  if (layout.kind === 'scalar') return size === 4 && layout.size === 4 && layout.type !== bool;
  if (layout.kind === 'struct') {
    const ends = [...layout.members.slice(1).map((member) => member.offset), size];
    const fills = layout.members.every((each, at) =>
      isTight(each.layout, offset + each.offset, ends[at] - each.offset),
    );
    return layout.members.at(0)?.offset === 0 && fills;
  }
  const { type, element, stride } = layout;
  if (type.kind === 'matrix' || partCount(type) * stride !== size) return false;
  const isAligned = type.kind === 'array' || offset % (type.count === 2 ? 8 : 16) === 0;
  return isAligned && isTight(element, offset, stride) && isTight(element, offset + stride, stride);
}

/** A GLSL block of one array is that array. */
function elementOf(root: Layout): Type | undefined {
  const isWrapper = root.kind === 'struct' && root.members.length === 1 && root.members[0].offset === 0;
  const layout = isWrapper ? root.members[0].layout : root;
  if (layout.kind !== 'sequence' || layout.type.kind !== 'array') return undefined;
  const { element, stride } = layout;
  const suits = element.type.kind !== 'array' && stride <= LARGEST_ELEMENT;
  return suits && isTight(element, 0, stride) && isTight(element, stride, stride) ? element.type : undefined;
}

export function chooseBufferForms(module: Module): Map<Value, BufferForm> {
  const measured = measuredBuffers(module);
  function formOf(buffer: Value): BufferForm {
    const element = elementOf(layoutAt(buffer));
    if (element) return { kind: 'list', element };
    return { kind: measured.has(buffer) && holdsOnlyWords(layoutAt(buffer)) ? 'words' : 'bytes' };
  }
  const buffers = module.variables.filter((variable) => isIn(variable, 'storage'));
  return new Map(buffers.map((buffer) => [buffer, formOf(buffer)]));
}
