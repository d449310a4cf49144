/**
 * Readies buffers for HLSL.
 *
 * A storage buffer is addressed by bytes there, so it keeps its type, which gives the offsets, and each load and store
 * becomes those of scalars and contiguous vectors. A uniform keeps its type if a `cbuffer` can have its layout, and
 * otherwise becomes rows of words. Pointers into buffers must no longer be parameters.
 */
import type { Layout, MemberLayout } from '../../ir/layout.ts';
import { partLayout, roundUp } from '../../ir/layout.ts';
import type { Module } from '../../ir/module.ts';
import { partCount } from '../../ir/types.ts';
import type { BufferView } from './buffers/accesses.ts';
import { replaceBuffers } from './buffers/replace.ts';
import { SAME } from './buffers/shapes.ts';
import { wordsFor } from './buffers/words.ts';
import { isContiguous, ROW_SIZE } from './layout-rules.ts';

export function addressByBytes(module: Module): Module {
  return replaceBuffers(module, (_, layout, space): BufferView => {
    if (space === 'storage') return { layout, shape: SAME, splits: (part) => !isContiguous(part) };
    if (!suitsConstantBuffer(layout)) return { layout: wordsFor(layout, space), shape: 'words', splits: () => false };
    return { layout, shape: SAME, splits: (part) => part === layout && part.kind === 'struct' };
  });
}

/** The outermost members are placed by `packoffset`, which counts in words. */
function suitsConstantBuffer(layout: Layout): boolean {
  const members = layout.kind === 'struct' ? layout.members : [{ name: '', offset: 0, layout }];
  return members.every(({ offset, layout: part }, index) => {
    const isClear = index === 0 || offset >= Math.max(...possibleEnds(members[index - 1]));
    return isClear && offset % 4 === 0 && packedAt(offset, part) === offset && isPackedAlike(part);
  });
}

/** Compilers disagree on whether the next member may share the last row of an array, a matrix or a struct. */
function possibleEnds({ offset, layout }: MemberLayout): number[] {
  const end = offset + usedSize(layout);
  return isContiguous(layout) ? [end] : [end, roundUp(end, ROW_SIZE)];
}

/** Up to the end of the last scalar. */
function usedSize(layout: Layout): number {
  if (layout.kind === 'scalar') return layout.size;
  const count = partCount(layout.type);
  const last = count > 0 ? partLayout(layout, count - 1) : undefined;
  return last ? last.offset + usedSize(last.layout) : 0;
}

/** Where a `cbuffer` puts a member that may start at `offset`. */
function packedAt(offset: number, layout: Layout): number {
  const aligned = roundUp(offset, layout.kind === 'sequence' ? layout.element.size : layout.size);
  const fitsRow = isContiguous(layout) && (aligned % ROW_SIZE) + layout.size <= ROW_SIZE;
  return fitsRow ? aligned : roundUp(offset, ROW_SIZE);
}

function isPackedAlike(layout: Layout): boolean {
  if (layout.kind === 'scalar' || layout.type.kind === 'vector') return isContiguous(layout);
  if (layout.kind === 'sequence')
    return layout.stride === roundUp(usedSize(layout.element), ROW_SIZE) && isPackedAlike(layout.element);
  return layout.members.every(({ offset, layout: part }, index) => {
    const starts = index === 0 ? [0] : possibleEnds(layout.members[index - 1]);
    return starts.every((start) => packedAt(start, part) === offset) && isPackedAlike(part);
  });
}
