/** Declares structs whose members lie at given offsets, by a target's rules. */
import type { Layout, MemberLayout, StructLayout } from '../../../ir/layout.ts';
import { naturalLayout, roundUp } from '../../../ir/layout.ts';
import type { ScalarType, StructType, Type } from '../../../ir/types.ts';
import { array, u32, vector } from '../../../ir/types.ts';
import type { Extent, LayoutRules } from '../layout-rules.ts';
import { ROW_SIZE } from '../layout-rules.ts';

/** More padding scalars than this are declared as an array. */
const MOST_PADDING_SCALARS = 3;

export interface Padding {
  readonly rules: LayoutRules;
  /** The buffer's smallest scalar, which the target must have anyway. */
  readonly smallest: ScalarType;
  /** The greatest alignment that the struct may get. */
  readonly align: number;
}

/** The first of the members that fill `size` bytes from `offset`. */
function paddingType(offset: number, size: number, { rules, smallest, align }: Padding): Type {
  const scalar = offset % 4 === 0 && size >= 4 && align >= 4 ? u32 : smallest;
  if (rules.aggregateAlign < ROW_SIZE) {
    const count = Math.floor(size / (scalar.bits / 8));
    return count > MOST_PADDING_SCALARS ? array(scalar, count) : scalar;
  }
  const rows = offset % ROW_SIZE === 0 ? Math.floor(size / ROW_SIZE) : 0;
  return rows > 1 ? array(vector(u32, 4), rows) : rows === 1 ? vector(u32, 4) : scalar;
}

/** Adds members that fill the bytes from the end of the last one up to `end`. */
export function padTo(members: MemberLayout[], end: number, padding: Padding): void {
  for (let offset = endOf(members); offset < end; offset = endOf(members))
    members.push({
      name: `padding${offset}`,
      offset,
      layout: naturalLayout(paddingType(offset, end - offset, padding)),
    });
}

export function endOf(members: readonly MemberLayout[]): number {
  const last = members.at(-1);
  return last ? last.offset + last.layout.size : 0;
}

/** Gives each struct type one layout, and each layout one stand-in, throughout a module. */
export class StructTypes {
  readonly #isNameTaken: (type: StructType) => boolean;
  readonly #numbers = new Map<StructType, number>();
  readonly #claims = new Map<StructType, string>();
  readonly #standIns = new Map<string, StructType>();

  /** A stand-in has the name of the author's struct, unless the output needs that struct too. */
  constructor(isNameTaken: (type: StructType) => boolean) {
    this.#isNameTaken = isNameTaken;
  }

  nameFor(type: StructType, rules: LayoutRules): string {
    return this.#isNameTaken(type) ? `${type.name}_${rules.name}` : type.name;
  }

  /** Whether the author's struct is free to have this layout. If so, it has it from now on. */
  claim(type: StructType, members: readonly MemberLayout[], declaredSize: number | undefined): boolean {
    const signature = this.#signature(members, declaredSize);
    if (!this.#claims.has(type)) this.#claims.set(type, signature);
    return this.#claims.get(type) === signature;
  }

  standIn(name: string, members: readonly MemberLayout[], extent: Extent): StructLayout {
    const key = `${name} ${this.#signature(members, extent.size)}`;
    const declared = members.map((member) => ({ name: member.name, type: member.layout.type }));
    const type = this.#standIns.get(key) ?? { kind: 'struct', name, members: declared };
    this.#standIns.set(key, type);
    return { kind: 'struct', type, members, ...extent };
  }

  #signature(members: readonly MemberLayout[], size: number | undefined): string {
    return `${size} ${members.map(({ name, offset, layout }) => `${name}@${offset}:${this.#describe(layout)}`).join()}`;
  }

  #describe(layout: Layout): string {
    if (layout.kind === 'scalar') return `${layout.type.name}${layout.atomic ? '!' : ''}`;
    if (layout.kind === 'struct') {
      if (!this.#numbers.has(layout.type)) this.#numbers.set(layout.type, this.#numbers.size);
      return `#${this.#numbers.get(layout.type)}`;
    }
    const { type, stride, align, element } = layout;
    const count = typeof type.count === 'number' ? type.count : '';
    return `${type.kind}${count}/${stride}/${type.kind === 'vector' ? align : ''}(${this.#describe(element)})`;
  }
}

/** What an array or a struct needs of the place where it lies. */
export function aggregateExtent({ size, align }: Extent, rules: LayoutRules): Extent {
  const least = Math.max(align, rules.aggregateAlign);
  return { size: roundUp(size, least), align: least };
}
