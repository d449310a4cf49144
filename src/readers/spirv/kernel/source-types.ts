/**
 * The types of a kernel's arguments as its author wrote them. SPIR-V's own types have no signs and no names for
 * members. Debug information has both, and failing that the translator may have kept each type's name in a string.
 */
import { LIMITS } from '../../../base/limits.ts';
import { UniqueNames } from '../../../base/unique-names.ts';
import type { Layout, MemberLayout } from '../../../ir/layout.ts';
import { roundUp, scalarLayout, sequenceLayout } from '../../../ir/layout.ts';
import type { Module } from '../../../ir/module.ts';
import type { ScalarName, ScalarType } from '../../../ir/types.ts';
import { array, SCALARS, u32, vector } from '../../../ir/types.ts';
import type { Instruction } from '../binary.ts';
import { cLayout } from '../c-layouts.ts';
import type { Globals } from '../definitions.ts';

const MOST_DEPTH = LIMITS['depth of nested SPIR-V types'];

export interface SourceType {
  readonly name: string;
  /** Whether what a pointer points to is `const`. */
  readonly isConst: boolean;
  /** Of the value, or of what a pointer points to. Absent if that is `void` or is not told. */
  readonly layout: Layout | undefined;
}

/** The instructions of OpenCL.DebugInfo.100 that are read. */
const [BASIC, POINTER, QUALIFIER, ARRAY, VECTOR, TYPEDEF, SIGNATURE, ENUM, COMPOSITE, MEMBER] = [
  2, 3, 4, 5, 6, 7, 8, 9, 10, 11,
];
const [GLOBAL_VARIABLE, FUNCTION, LOCAL_VARIABLE, DECLARATION] = [18, 20, 26, 28];
/** The word of an extended instruction that holds its first operand. */
const FIRST = 4;

/** The first letter of a scalar's name, by `DebugBaseTypeAttributeEncoding`. */
const ENCODINGS = [undefined, undefined, 'u', 'f', 'i', 'i', 'u', 'u'];

const C_SCALARS = new Map([
  ['char', SCALARS.i8],
  ['uchar', SCALARS.u8],
  ['short', SCALARS.i16],
  ['ushort', SCALARS.u16],
  ['int', SCALARS.i32],
  ['uint', SCALARS.u32],
  ['long', SCALARS.i64],
  ['ulong', SCALARS.u64],
  ['half', SCALARS.f16],
  ['float', SCALARS.f32],
  ['double', SCALARS.f64],
]);

export function cName(type: Layout['type']): string {
  if (type.kind === 'struct') return type.name;
  const [scalar, count] = type.kind === 'vector' ? [type.element, type.count] : [type, ''];
  const [name] = [...C_SCALARS].find(([, each]) => each === scalar) ?? ['void'];
  return `${name}${count}`;
}

const vectorLayout = (scalar: ScalarType, count: number) => cLayout(vector(scalar, count));

function fromName(name: string, isConst: boolean): SourceType {
  const [, base = '', count] = /^([a-z]+?)(2|3|4|8|16)?\*?$/.exec(name) ?? [];
  const scalar = C_SCALARS.get(base);
  return { name, isConst, layout: scalar && (count ? vectorLayout(scalar, Number(count)) : scalarLayout(scalar)) };
}

export class SourceTypes {
  readonly #globals: Globals;
  readonly #strings = new Map<number, string>();
  /** These three are keyed by the name of a kernel. */
  readonly #typeNames = new Map<string, string[]>();
  readonly #qualifiers = new Map<string, string[]>();
  readonly #functions = new Map<string, Instruction>();
  readonly #entries = new Map<number, Instruction>();
  /** The debug type of each variable, by the variable's id. */
  readonly #variableTypes = new Map<number, number>();
  readonly #layouts = new Map<number, Layout | undefined>();

  constructor(globals: Globals) {
    this.#globals = globals;
  }

  /** Takes an `OpString` or a debug instruction. */
  note(instruction: Instruction): void {
    if (!this.#globals.isKernel) return;
    if (instruction.name === 'String') return this.#noteString(instruction.word(0), instruction.string(1));
    if (this.#globals.instructionSets.get(instruction.word(2)) !== 'OpenCL.DebugInfo.100') return;
    this.#entries.set(instruction.word(1), instruction);
    if (instruction.word(3) === FUNCTION) this.#functions.set(this.#string(instruction.word(FIRST)), instruction);
  }

  #noteString(id: number, text: string): void {
    this.#strings.set(id, text);
    const listed = /^kernel_arg_type(_qual)?\.([^.]+)\.(.*)/.exec(text);
    if (listed) (listed[1] ? this.#qualifiers : this.#typeNames).set(listed[2], listed[3].split(','));
  }

  /** clang's own names for variables have additions, as in `n.addr`, `i12` and `kernel.tile`. */
  restoreNames(): void {
    for (const entry of this.#entries.values()) {
      const local = entry.word(3) === DECLARATION && this.#entry(entry.word(FIRST), LOCAL_VARIABLE);
      if (local) this.#restore(entry.word(FIRST + 1), local);
      if (entry.word(3) === GLOBAL_VARIABLE) this.#restore(entry.word(FIRST + 7), entry);
    }
  }

  #restore(variable: number, description: Instruction): void {
    this.#globals.annotations.rename(variable, this.#string(description.word(FIRST)));
    this.#variableTypes.set(variable, description.word(FIRST + 1));
  }

  /** For `Module.declarationOf`. Call it once the module has been read. */
  declarations(): Module['declarationOf'] {
    if (this.#entries.size === 0) return undefined;
    return (variable) => {
      const described = this.#variableTypes.get(this.#globals.variableIds.get(variable) ?? 0);
      if (described === undefined) return undefined;
      const { pointee, isPointer } = this.#pointee(described);
      return { isPointer, layout: this.#layout(pointee, 0) };
    };
  }

  /** What is known of the `count` arguments of a kernel. */
  ofKernel(kernel: string, count: number): (SourceType | undefined)[] {
    const names = this.#typeNames.get(kernel) ?? [];
    const signature = this.#functions.get(kernel)?.word(FIRST + 1);
    const described = signature === undefined ? undefined : this.#entry(signature, SIGNATURE)?.wordsFrom(FIRST + 2);
    return Array.from({ length: count }, (_, index) => {
      const isConst = this.#qualifiers.get(kernel)?.at(index)?.includes('const') ?? false;
      if (described?.length !== count) return names[index] ? fromName(names[index], isConst) : undefined;
      const { pointee, isPointer } = this.#pointee(described[index]);
      const layout = this.#layout(pointee, 0);
      return {
        name: names[index] || `${layout ? cName(layout.type) : 'void'}${isPointer ? '*' : ''}`,
        isConst,
        layout,
      };
    });
  }

  #string(id: number): string {
    return this.#strings.get(id) ?? '';
  }

  #entry(id: number, kind: number): Instruction | undefined {
    const entry = this.#entries.get(id);
    return entry?.word(3) === kind ? entry : undefined;
  }

  /** A type without its qualifiers and other names, and the innermost of those names. */
  #plain(start: number): { id: number; alias: string } {
    let [id, alias] = [start, ''];
    for (let steps = 0; steps < MOST_DEPTH; steps++) {
      const [typedef, qualifier] = [this.#entry(id, TYPEDEF), this.#entry(id, QUALIFIER)];
      if (typedef) [id, alias] = [typedef.word(FIRST + 1), this.#string(typedef.word(FIRST))];
      else if (qualifier) id = qualifier.word(FIRST);
      else break;
    }
    return { id, alias };
  }

  #pointee(id: number): { pointee: number; isPointer: boolean } {
    const pointer = this.#entry(this.#plain(id).id, POINTER);
    return { pointee: pointer?.word(FIRST) ?? id, isPointer: !!pointer };
  }

  #number(entry: Instruction, operand: number): number {
    const id = entry.word(FIRST + operand);
    const value = this.#entries.has(id) ? undefined : this.#globals.scope.data(entry, id);
    return value?.kind === 'constant' ? value.value : 0;
  }

  #layout(described: number, depth: number): Layout | undefined {
    const { id, alias } = this.#plain(described);
    const entry = this.#entries.get(id);
    if (!entry || depth > MOST_DEPTH) return undefined;
    if (!this.#layouts.has(id)) this.#layouts.set(id, this.#layOut(entry, alias, depth + 1));
    return this.#layouts.get(id);
  }

  #layOut(entry: Instruction, alias: string, depth: number): Layout | undefined {
    switch (entry.word(3)) {
      case BASIC: {
        const name = `${ENCODINGS[entry.word(FIRST + 2)]}${this.#number(entry, 1)}`;
        return name in SCALARS ? scalarLayout(SCALARS[name as ScalarName]) : undefined;
      }
      case POINTER:
        return scalarLayout(this.#globals.types.addressType(entry));
      case ENUM:
        return this.#layout(entry.word(FIRST + 1), depth) ?? scalarLayout(u32);
      case VECTOR: {
        const [element, count] = [this.#layout(entry.word(FIRST), depth), entry.word(FIRST + 1)];
        return element?.kind === 'scalar' && count >= 2 && count <= 16 ? vectorLayout(element.type, count) : undefined;
      }
      case ARRAY:
        return this.#array(entry, depth);
      case COMPOSITE:
        return this.#struct(entry, alias, depth);
      default:
        return undefined;
    }
  }

  #array(entry: Instruction, depth: number): Layout | undefined {
    const counts = entry.wordsFrom(FIRST + 1).map((_, at) => this.#number(entry, at + 1));
    const element = this.#layout(entry.word(FIRST), depth);
    // Lower bounds, which C does not have, may follow the lengths.
    const lengths = counts.filter((count) => count > 0);
    if (!element || lengths.length === 0 || lengths.length > MOST_DEPTH) return undefined;
    return lengths.reduceRight((inner, length) => sequenceLayout(array(inner.type, length), inner), element);
  }

  /** The members of a union all lie at its start. */
  #struct(entry: Instruction, alias: string, depth: number): Layout | undefined {
    const size = this.#number(entry, 7) / 8;
    const names = new UniqueNames();
    const members: MemberLayout[] = [];
    for (const member of entry.wordsFrom(FIRST + 9).flatMap((id) => this.#entry(id, MEMBER) ?? [])) {
      const [layout, offset] = [this.#layout(member.word(FIRST + 1), depth), this.#number(member, 6) / 8];
      if (!layout || !Number.isInteger(offset) || offset + layout.size > size) return undefined;
      members.push({ name: names.take(this.#string(member.word(FIRST)) || `member${members.length}`), offset, layout });
    }
    if (members.length === 0) return undefined;
    const natural = members.reduce((most, { layout }) => Math.max(most, layout.align), 1);
    const isPacked = size !== roundUp(size, natural) || members.some(({ offset, layout }) => offset % layout.align);
    const name = this.#string(entry.word(FIRST)) || alias || 'struct';
    const parts = members.map((member) => ({ name: member.name, type: member.layout.type }));
    return {
      kind: 'struct',
      type: { kind: 'struct', name, members: parts },
      members,
      size,
      align: isPacked ? 1 : natural,
    };
  }
}
