/** How each target lays out a buffer, and what a writer asks of a layout that has been fitted to those rules. */
import type { Layout, StructLayout } from '../../ir/layout.ts';
import { naturalLayout, roundUp } from '../../ir/layout.ts';
import type { VectorType } from '../../ir/types.ts';
import type { Variable } from '../../ir/values.ts';
import { isIn } from './pointers.ts';

export interface Extent {
  readonly size: number;
  readonly align: number;
}

export interface LayoutRules {
  /** Ends the name of a stand-in for a struct. */
  readonly name: string;
  /** The ways to declare a vector, the ordinary one first. */
  vectors(type: VectorType): readonly Extent[];
  /** The least alignment of an array, its elements and a struct. */
  readonly aggregateAlign: number;
  /** The least alignment of a matrix's columns. */
  readonly columnAlign: number;
  /**
   * What a declaration can say:
   *
   * - `sizes`: each member's size. `aggregateAlign` is then only checked, and moves nothing by itself.
   * - `block-offsets`: the offsets and the matrix order of the outermost struct's members.
   * - `everything`: all offsets, strides and matrix orders.
   */
  readonly declares: 'nothing' | 'sizes' | 'block-offsets' | 'everything';
  /** Storing a whole value may write to the padding within it. */
  readonly overwritesPadding: boolean;
}

/** The bytes of a `vec4<u32>`, to which uniform buffers align much of what they hold. */
export const ROW_SIZE = 16;

const STD430: LayoutRules = {
  name: 'std430',
  vectors: (type) => [naturalLayout(type)],
  aggregateAlign: 1,
  columnAlign: 1,
  declares: 'block-offsets',
  overwritesPadding: true,
};
const STD140: LayoutRules = { ...STD430, name: 'std140', aggregateAlign: ROW_SIZE, columnAlign: ROW_SIZE };

const WGSL_STORAGE: LayoutRules = { ...STD430, name: 'storage', declares: 'sizes', overwritesPadding: false };
const WGSL_UNIFORM: LayoutRules = { ...WGSL_STORAGE, name: 'uniform', aggregateAlign: ROW_SIZE };

export const METAL: LayoutRules = {
  ...STD430,
  name: 'packed',
  vectors(type) {
    const { size, align } = naturalLayout(type);
    return [
      { size: align, align },
      { size, align: type.element.bits / 8 },
    ];
  },
  declares: 'nothing',
};

/** Push constants are laid out as storage is. */
const isUniformBlock = (variable: Variable) => isIn(variable, 'uniform') && (variable.bindingPoint?.group ?? 0) >= 0;

export const wgslRules = (variable: Variable) => (isIn(variable, 'uniform') ? WGSL_UNIFORM : WGSL_STORAGE);
export const glslRules = (variable: Variable) => (isUniformBlock(variable) ? STD140 : STD430);
export const vulkanRules = (variable: Variable): LayoutRules => ({ ...glslRules(variable), declares: 'everything' });
export const metalRules = () => METAL;

/** The room that a member takes, where that is more than its type and its successor's alignment imply. */
export function declaredSize({ members, size, align }: StructLayout, index: number): number | undefined {
  const { offset, layout } = members[index];
  const next = members.at(index + 1);
  const end = next?.offset ?? size;
  return roundUp(offset + layout.size, next?.layout.align ?? align) === end ? undefined : end - offset;
}

/** Is it a matrix that lies by rows, or an array of them? */
export function isRowMajor(layout: Layout): boolean {
  if (layout.kind !== 'sequence' || layout.type.kind === 'vector') return false;
  return layout.type.kind === 'array' ? isRowMajor(layout.element) : !isContiguous(layout.element);
}

/** Is it a scalar, or a vector whose components are neighbours? */
export function isContiguous(layout: Layout): boolean {
  if (layout.kind !== 'sequence') return layout.kind === 'scalar';
  return layout.type.kind === 'vector' && layout.stride === layout.element.size;
}

/** Is it a vector that is aligned only as its components are? */
export function isPacked(layout: Layout): boolean {
  return layout.kind === 'sequence' && layout.type.kind === 'vector' && layout.align === layout.element.align;
}
