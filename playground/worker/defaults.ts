/** Values that are likely to make a shader do something, guessed from types and names. */
import type { Layout } from '../../src/ir/layout.ts';
import type { Extent } from './job.ts';
import { countOf } from './job.ts';

export function likelyNumber(name: string, extent: Extent): number {
  const [width, height] = extent;
  if (/width|col(umn)?s|^w$/i.test(name)) return width;
  if (/height|rows|^h$/i.test(name)) return height;
  // The sides of matrices, or the length of a vector.
  if (/^[kmn]$/i.test(name)) return width;
  if (/count|^len|length|size|^num|total/i.test(name)) return countOf(extent);
  if (/iter|steps|limit/i.test(name)) return 64;
  return /offset|start|first|time/i.test(name) ? 0 : 1;
}

export function hasArray(layout: Layout): boolean {
  if (layout.kind === 'struct') return layout.members.some((member) => hasArray(member.layout));
  return layout.type.kind === 'array';
}

/** As JSON, for a layout with no array. */
export function likelyValue(name: string, layout: Layout, extent: Extent): string {
  if (layout.kind === 'scalar') return layout.type.family === 'bool' ? 'true' : `${likelyNumber(name, extent)}`;
  if (layout.kind === 'struct') {
    const members = layout.members.map(
      (member) => `"${member.name}": ${likelyValue(member.name, member.layout, extent)}`,
    );
    return `{ ${members.join(', ')} }`;
  }
  const { type, element } = layout;
  if (type.kind === 'matrix')
    return listOf(type.count, (column) => listOf(type.element.count, (row) => Number(row === column)));
  const isExtent = /size|^res|resolution|dim|shape/i.test(name);
  return listOf(Number(type.count), (axis) => (isExtent ? (extent[axis] ?? 1) : likelyValue('', element, extent)));
}

function listOf(length: number, part: (index: number) => string | number): string {
  return `[${Array.from({ length }, (_, index) => part(index)).join(', ')}]`;
}
