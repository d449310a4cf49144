/** LLVM's types and values, as text. */
import { tabulate } from '../machine.ts';

export type Element = 'i1' | 'i8' | 'i16' | 'i32' | 'i64' | 'float' | 'double' | 'ptr';

/** A scalar has one lane. */
export interface Shape {
  readonly element: Element;
  readonly lanes: number;
}

export class Term implements Shape {
  readonly element: Element;
  readonly lanes: number;
  readonly name: string;
  readonly type: string;
  /** As an operand: the type and the name. */
  readonly typed: string;

  constructor(shape: Shape, name: string) {
    this.element = shape.element;
    this.lanes = shape.lanes;
    this.name = name;
    this.type = typeText(shape);
    this.typed = `${this.type} ${name}`;
  }
}

export const POINTER: Shape = { element: 'ptr', lanes: 1 };
export const WORD: Shape = { element: 'i32', lanes: 1 };

export function madeOf(element: Element, { lanes }: Shape): Shape {
  return { element, lanes };
}

export function typeText({ element, lanes }: Shape): string {
  return lanes === 1 ? element : `<${lanes} x ${element}>`;
}

const MANGLED: Partial<Record<Element, string>> = { float: 'f32', double: 'f64', ptr: 'p0' };

/** The type as it is spelt in the name of an intrinsic. */
export function mangled({ element, lanes }: Shape): string {
  return `${lanes === 1 ? '' : `v${lanes}`}${MANGLED[element] ?? element}`;
}

/** A constant with these bits in its lanes. A float is given by its bits, because no literal keeps those of a NaN. */
export function literal(element: Element, bits: readonly number[]): Term {
  const shape = { element, lanes: bits.length };
  if (bits.every((lane) => lane === 0)) return zeros(shape);
  const names = bits.map((lane) => (element === 'float' ? `bitcast (i32 ${lane | 0} to float)` : `${lane}`));
  return new Term(shape, names.length === 1 ? names[0] : `<${element} ${names.join(`, ${element} `)}>`);
}

export function filled({ element, lanes }: Shape, bits: number): Term {
  return literal(
    element,
    tabulate(lanes, () => bits),
  );
}

export function zeros(shape: Shape): Term {
  return new Term(shape, 'zeroinitializer');
}

export function operandList(terms: readonly Term[]): string {
  return terms.map((term) => term.typed).join(', ');
}
