/**
 * Finds a type that a target lays out with every scalar where the author's layout has it.
 *
 * Each part keeps its own type if it can. Failing that, a matrix becomes its transpose or an array, an array's element
 * is wrapped in a struct of the right size, and a struct gets padding. What cannot be one member at all, such as a
 * vector at an odd offset, is spread: its parts become members of the struct around it.
 */
import type { Layout, MemberLayout, SequenceLayout, StructLayout } from '../../../ir/layout.ts';
import { partLayout, roundUp } from '../../../ir/layout.ts';
import type { MatrixType, ScalarType, VectorType } from '../../../ir/types.ts';
import { array, bool, matrix } from '../../../ir/types.ts';
import type { Extent, LayoutRules } from '../layout-rules.ts';
import { isContiguous, isRowMajor } from '../layout-rules.ts';
import { typeSuffix } from '../type-suffix.ts';
import type { Shape } from './shapes.ts';
import { SAME } from './shapes.ts';
import type { StructTypes } from './structs.ts';
import { aggregateExtent, endOf, padTo } from './structs.ts';

interface StandIn {
  readonly layout: Layout;
  readonly shape: Shape;
  /** It is declared just as a value of the author's type would be. */
  readonly isAsWritten: boolean;
}

/** Where a part lies. */
interface Slot {
  /** What its address is known to be a multiple of. */
  readonly align: number;
  /** The bytes up to whatever follows it. */
  readonly size: number;
  /** 0 for the buffer, 1 for its struct's members and their elements, and so on. */
  readonly depth: number;
}

interface Member extends MemberLayout {
  readonly isAsWritten: boolean;
  index: number;
}

/** Where a part lies in the struct that is being declared. */
interface Site extends Slot {
  readonly name: string;
  readonly offset: number;
  readonly members: Member[];
}

const BUFFER: Slot = { align: 256, size: Infinity, depth: 0 };

const alignAt = (align: number, offset: number) => (align | offset) & -(align | offset);
const fits = (extent: Extent, slot: Slot) => extent.align <= slot.align && extent.size <= slot.size;
const isMatrix = (layout: Layout): layout is SequenceLayout & { type: MatrixType } => layout.type.kind === 'matrix';

function smallestScalar(layout: Layout): ScalarType | undefined {
  if (layout.kind !== 'struct') return layout.kind === 'scalar' ? layout.type : smallestScalar(layout.element);
  return layout.members.flatMap((member) => smallestScalar(member.layout) ?? []).sort((a, b) => a.bits - b.bits)[0];
}

/** The same bytes, seen as the transposed matrix. */
function transposed(layout: SequenceLayout & { type: MatrixType }): SequenceLayout & { type: MatrixType } {
  const column = layout.element as SequenceLayout;
  const type = matrix(layout.type.element.element, layout.type.element.count, layout.type.count);
  const size = layout.stride * (layout.type.count - 1) + column.element.size;
  const element = { ...column, type: type.element, stride: layout.stride, size };
  return { ...layout, type, element, stride: column.stride };
}

function partName(layout: Layout, index: number): string {
  if (layout.kind === 'struct') return layout.members[index].name;
  return layout.type.kind === 'vector' ? 'xyzw'[index] : `${index}`;
}

export class StandInFinder {
  readonly #rules: LayoutRules;
  readonly #structs: StructTypes;
  readonly #root: Layout;
  readonly #mostSpread: number;

  /** An array of more than `mostSpread` elements is never spread. */
  constructor(root: Layout, rules: LayoutRules, structs: StructTypes, mostSpread: number) {
    this.#root = root;
    this.#rules = rules;
    this.#structs = structs;
    this.#mostSpread = mostSpread;
  }

  find(): StandIn | undefined {
    return this.#fit(this.#root, BUFFER) ?? this.#struct(this.#root, BUFFER);
  }

  #fit(layout: Layout, slot: Slot): StandIn | undefined {
    if (layout.kind === 'scalar')
      return layout.type !== bool && fits(layout, slot) ? { layout, shape: SAME, isAsWritten: true } : undefined;
    if (layout.kind === 'struct') return this.#struct(layout, slot);
    if (layout.type.kind === 'vector') return this.#vector(layout, layout.type, slot);
    if (!isMatrix(layout)) return this.#array(layout, slot);
    return isRowMajor(layout)
      ? this.#rowMajor(layout, slot)
      : (this.#matrix(layout, slot) ?? this.#array(layout, slot));
  }

  #vector(layout: SequenceLayout, type: VectorType, slot: Slot): StandIn | undefined {
    const spellings = isContiguous(layout) && type.element !== bool ? this.#rules.vectors(type) : [];
    const extent = spellings.find((spelling) => fits(spelling, slot));
    if (!extent) return undefined;
    const { size, align } = extent;
    return { layout: { ...layout, size, align }, shape: SAME, isAsWritten: extent === spellings[0] };
  }

  #matrix(layout: SequenceLayout & { type: MatrixType }, slot: Slot): StandIn | undefined {
    const [column] = this.#rules.vectors(layout.type.element);
    const extent = { size: layout.stride * layout.type.count, align: Math.max(column.align, this.#rules.columnAlign) };
    if (!this.#allowsStride(layout.stride, column.size, extent.align) || !fits(extent, slot)) return undefined;
    const element = { ...layout.element, size: column.size, align: column.align };
    return { layout: { ...layout, element, ...extent }, shape: SAME, isAsWritten: true };
  }

  #rowMajor(layout: SequenceLayout & { type: MatrixType }, slot: Slot): StandIn | undefined {
    const rows = this.#fit(transposed(layout), slot);
    if (!rows) return undefined;
    if (isMatrix(rows.layout) && slot.depth > 0 && this.#declaresOffsets(slot.depth))
      return { ...rows, layout: transposed(rows.layout) };
    return { layout: rows.layout, shape: { kind: 'transposed', rows: rows.shape }, isAsWritten: false };
  }

  /** For an array, or for a matrix as an array of its columns. */
  #array(layout: SequenceLayout, slot: Slot): StandIn | undefined {
    const { type, stride } = layout;
    const size = stride * (typeof type.count === 'number' ? type.count : 1);
    const inner = { align: alignAt(slot.align, stride), size: stride, depth: slot.depth || 1 };
    if (size > slot.size || inner.align < this.#rules.aggregateAlign) return undefined;
    const element = this.#element(layout.element, inner);
    if (!element) return undefined;
    const isAsWritten = element.isAsWritten && type.kind === 'array';
    const extent = this.#declared({ size, align: element.layout.align });
    const declared = isAsWritten ? type : array(element.layout.type, type.count);
    return {
      layout: { ...layout, type: declared, element: element.layout, ...extent },
      shape: isAsWritten ? SAME : { kind: 'elements', element: element.shape },
      isAsWritten,
    };
  }

  /** An element whose stride is the size of `slot`. */
  #element(layout: Layout, slot: Slot): StandIn | undefined {
    const plain = this.#fit(layout, slot);
    if (plain && this.#allowsStride(slot.size, plain.layout.size, this.#declared(plain.layout).align)) return plain;
    return this.#struct(layout, slot, slot.size);
  }

  /** The author's struct or its stand-in, or a struct around anything else. */
  #struct(layout: Layout, slot: Slot, wantedSize?: number): StandIn | undefined {
    if (slot.align < this.#rules.aggregateAlign) return undefined;
    const site: Site = { ...slot, depth: slot.depth + 1, name: '', offset: 0, members: [] };
    const shape =
      layout.kind === 'struct' ? this.#spread(layout, site) : this.#place(layout, { ...site, name: 'value' });
    if (!shape) return undefined;
    const members = this.#padded(site, wantedSize);
    const declaresSize = this.#rules.declares === 'sizes';
    const align = members.reduce((most, member) => Math.max(most, member.layout.align), 1);
    const end = declaresSize ? Math.max(endOf(members), wantedSize ?? layout.size) : endOf(members);
    const extent = this.#declared({ size: roundUp(end, align), align });
    if (!fits(aggregateExtent(extent, this.#rules), slot)) return undefined;
    const mayBeAsWritten = layout.kind === 'struct' && wantedSize === undefined && keepsMembers(layout, site, members);
    if (mayBeAsWritten && this.#structs.claim(layout.type, members, declaresSize ? extent.size : undefined))
      return { layout: { ...layout, members, ...extent }, shape: SAME, isAsWritten: true };
    const name =
      layout.kind === 'struct' ? this.#structs.nameFor(layout.type, this.#rules) : `Padded_${typeSuffix(layout.type)}`;
    return { layout: this.#structs.standIn(name, members, extent), shape, isAsWritten: false };
  }

  /** The members in order, with padding where the target could not otherwise be told their offsets. */
  #padded({ members, align, depth }: Site, wantedSize: number | undefined): MemberLayout[] {
    const rules = this.#rules;
    const padded: MemberLayout[] = [];
    const fill = (end: number, implied: number) => {
      const isDeclared = this.#declaresOffsets(depth) || (rules.declares === 'sizes' && padded.length > 0);
      const smallest = !isDeclared && roundUp(endOf(padded), implied) < end && smallestScalar(this.#root);
      if (smallest) padTo(padded, end, { rules, smallest, align });
    };
    for (const member of members.toSorted((a, b) => a.offset - b.offset)) {
      const { name, offset, layout } = member;
      fill(offset, layout.align);
      member.index = padded.push({ name, offset, layout }) - 1;
    }
    const structAlign = padded.reduce((most, member) => Math.max(most, member.layout.align), rules.aggregateAlign);
    if (wantedSize !== undefined) fill(wantedSize, structAlign);
    return padded;
  }

  /** Makes it one member of the site's struct if it can be, and otherwise several. */
  #place(layout: Layout, site: Site): Shape | undefined {
    const whole = this.#fit(layout, site);
    if (!whole) return this.#spread(layout, site);
    const member = {
      name: site.name,
      offset: site.offset,
      layout: whole.layout,
      isAsWritten: whole.isAsWritten,
      index: 0,
    };
    site.members.push(member);
    return { kind: 'member', member, shape: whole.shape };
  }

  #spread(layout: Layout, site: Site): Shape | undefined {
    if (isMatrix(layout) && isRowMajor(layout)) {
      const rows = this.#spread(transposed(layout), site);
      return rows && { kind: 'transposed', rows };
    }
    const count = layout.kind === 'sequence' ? layout.type.count : layout.kind === 'struct' && layout.members.length;
    if (typeof count !== 'number' || (layout.kind === 'sequence' && count > this.#mostSpread)) return undefined;
    const inOrder = Array.from({ length: count }, (_, index) => ({ ...partLayout(layout, index), index })).sort(
      (a, b) => a.offset - b.offset,
    );
    const parts = Array<Shape>(count);
    for (const [at, { offset, layout: part, index }] of inOrder.entries()) {
      const shape = this.#place(part, {
        ...site,
        name: site.name ? `${site.name}_${partName(layout, index)}` : partName(layout, index),
        offset: site.offset + offset,
        align: alignAt(site.align, offset),
        size: (inOrder.at(at + 1)?.offset ?? site.size) - offset,
      });
      if (!shape) return undefined;
      parts[index] = shape;
    }
    return { kind: 'parts', parts };
  }

  #declaresOffsets(depth: number): boolean {
    const { declares } = this.#rules;
    return declares === 'everything' || (declares === 'block-offsets' && depth === 1 && this.#root.kind === 'struct');
  }

  #allowsStride(stride: number, size: number, align: number): boolean {
    if (this.#rules.declares !== 'everything') return stride === roundUp(size, align);
    return stride >= size && stride % align === 0;
  }

  /** The size and alignment that the target itself gives an array or a struct. */
  #declared({ size, align }: Extent): Extent {
    return this.#rules.declares === 'sizes' ? { size, align } : aggregateExtent({ size, align }, this.#rules);
  }
}

/** Are these the author's members, in the author's order, and no others? */
function keepsMembers(layout: StructLayout, site: Site, members: readonly MemberLayout[]): boolean {
  return (
    members.length === layout.members.length &&
    site.members.every(({ isAsWritten, name, index }) => isAsWritten && name === layout.members[index].name)
  );
}
