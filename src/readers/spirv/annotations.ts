/** The names and decorations of ids and of their members. */
import type { Instruction } from './binary.ts';

/** What is said about one id, or one member of a struct. */
export class Annotation {
  name: string | undefined;
  /** The name under which it is imported or exported. */
  linkName: string | undefined;
  /** The first parameter of each decoration, or 0. */
  readonly decorations = new Map<string, number>();

  has(decoration: string): boolean {
    return this.decorations.has(decoration);
  }

  get(decoration: string): number | undefined {
    return this.decorations.get(decoration);
  }
}

const NOTHING = new Annotation();

/** Decorations that are of no use without their parameter. */
const PARAMETERISED =
  /^(SpecId|(Array|Matrix)Stride|BuiltIn|Location|Component|Index|Binding|DescriptorSet|Offset|FP\w+Mode|Alignment)$/;
const BY_VALUE = 2;

export class Annotations {
  readonly #annotations = new Map<number | string, Annotation>();

  of(id: number, member?: number): Annotation {
    return this.#annotations.get(keyOf(id, member)) ?? NOTHING;
  }

  /** This name wins over that of a later `OpName`. */
  rename(id: number, name: string): void {
    if (name) this.#entry(id).name = name;
  }

  /** Whether anything in the module has this decoration. */
  isUsed(decoration: string): boolean {
    return [...this.#annotations.values()].some((annotation) => annotation.has(decoration));
  }

  /** Says whether the instruction was an annotation. */
  read(instruction: Instruction): boolean {
    switch (instruction.name) {
      case 'Name':
        this.#entry(instruction.word(0)).name ??= instruction.string(1) || undefined;
        return true;
      case 'MemberName':
        this.#entry(instruction.word(0), instruction.word(1)).name = instruction.string(2) || undefined;
        return true;
      case 'Decorate':
        this.#decorate(this.#entry(instruction.word(0)), instruction, 1);
        return true;
      case 'MemberDecorate':
        this.#decorate(this.#entry(instruction.word(0), instruction.word(1)), instruction, 2);
        return true;
      case 'GroupDecorate':
        for (const id of instruction.wordsFrom(1)) this.#applyGroup(instruction, id);
        return true;
      case 'GroupMemberDecorate':
        for (let at = 1; at < instruction.length; at += 2)
          this.#applyGroup(instruction, instruction.word(at), instruction.word(at + 1));
        return true;
      default:
        return false;
    }
  }

  #decorate(annotation: Annotation, instruction: Instruction, at: number): void {
    const name = instruction.enumerant('Decoration', at);
    if (name === 'FuncParamAttr' && instruction.word(at + 1) === BY_VALUE) annotation.decorations.set('ByVal', 0);
    if (name === 'LinkageAttributes') annotation.linkName = instruction.string(at + 1);
    if (!name.startsWith('#'))
      annotation.decorations.set(name, PARAMETERISED.test(name) ? instruction.word(at + 1) : 0);
  }

  #applyGroup(instruction: Instruction, id: number, member?: number): void {
    const { decorations } = this.#entry(id, member);
    this.of(instruction.word(0)).decorations.forEach((parameter, name) => decorations.set(name, parameter));
  }

  #entry(id: number, member?: number): Annotation {
    const key = keyOf(id, member);
    let annotation = this.#annotations.get(key);
    if (!annotation) this.#annotations.set(key, (annotation = new Annotation()));
    return annotation;
  }
}

function keyOf(id: number, member: number | undefined): number | string {
  return member === undefined ? id : `${id}.${member}`;
}
