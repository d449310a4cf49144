/** How to find the parts of the author's type in the type that stands in for it. */
import type { Value } from '../../../ir/nodes.ts';
import { u32 } from '../../../ir/types.ts';
import { constant } from '../../../ir/values.ts';

export type Shape =
  /** The stand-in is the author's type. */
  | { readonly kind: 'same' }
  /** It all lies in one member of a struct. */
  | { readonly kind: 'member'; readonly member: { readonly index: number }; readonly shape: Shape }
  /** The stand-in is an array, with an element for each part. */
  | { readonly kind: 'elements'; readonly element: Shape }
  /** Each part has members of its own in one struct. */
  | { readonly kind: 'parts'; readonly parts: readonly Shape[] }
  /** A matrix, of which the stand-in holds the transpose. */
  | { readonly kind: 'transposed'; readonly rows: Shape };

export const SAME: Shape = { kind: 'same' };

/** Each `path` is the indices into the stand-in. */
export type Location =
  | { readonly kind: 'whole' | 'transposed' | 'elements'; readonly path: readonly Value[] }
  | { readonly kind: 'parts' }
  /** The author's index at `position` picks one of `count` members, which no pointer can do. */
  | { readonly kind: 'choice'; readonly position: number; readonly count: number };

export function locate(root: Shape, indices: readonly Value[]): Location {
  function follow(shape: Shape, positions: readonly number[], path: readonly Value[]): Location {
    const [position, ...rest] = positions;
    switch (shape.kind) {
      case 'same':
        return { kind: 'whole', path: [...path, ...positions.map((at) => indices[at])] };
      case 'member':
        return follow(shape.shape, positions, [...path, constant(u32, shape.member.index)]);
      case 'elements':
        if (positions.length === 0) return { kind: 'elements', path };
        return follow(shape.element, rest, [...path, indices[position]]);
      case 'parts': {
        if (positions.length === 0) return { kind: 'parts' };
        const index = indices[position];
        const part = index.kind === 'constant' && index.value >= 0 ? shape.parts.at(index.value) : undefined;
        return part ? follow(part, rest, path) : { kind: 'choice', position, count: shape.parts.length };
      }
      case 'transposed': {
        if (positions.length === 1) return { kind: 'parts' };
        const found = follow(shape.rows, positions.toReversed(), path);
        if (positions.length === 2) return found;
        return found.kind === 'whole' ? { kind: 'transposed', path: found.path } : { kind: 'parts' };
      }
    }
  }
  return follow(root, [...indices.keys()], []);
}
