import type { Element, Shape } from './terms.ts';
import { filled, literal, madeOf, mangled, operandList, POINTER, Term, typeText, zeros } from './terms.ts';

/** A number is an integer constant of the other operand's type, in every lane. */
type Operand = Term | number;

/** A basic block, and the values that each of its predecessors hands to it. */
export interface Join {
  readonly label: string;
  readonly values: readonly Term[];
  readonly arrivals: { readonly from: string; readonly values: readonly Term[] }[];
}

/** Which way a branch nearly always goes. */
export type Expectation = 'taken' | 'not-taken';

const WEIGHTS: Record<Expectation, string> = {
  taken: ', !prof !{!"branch_weights", i32 2000, i32 1}',
  'not-taken': ', !prof !{!"branch_weights", i32 1, i32 2000}',
};

/** Writes the body of one function. */
export class Writer {
  private readonly declarations: Set<string>;
  private readonly prologue: string[] = [];
  private readonly body: string[] = [];
  private lines = this.body;
  /** By the line of their label. A loop's header learns of its last predecessor long after it is written. */
  private readonly joins = new Map<number, Join>();
  private label = 'entry';
  private names = 0;

  /** The intrinsics that the function calls are added to `declarations`. */
  constructor(declarations: Set<string>) {
    this.declarations = declarations;
  }

  newName(): string {
    return `%v${this.names++}`;
  }

  line(text: string): void {
    this.lines.push(`  ${text}`);
  }

  value(shape: Shape, instruction: string): Term {
    const term = new Term(shape, this.newName());
    this.line(`${term.name} = ${instruction}`);
    return term;
  }

  /** Puts what `write` emits at the start of the function. */
  atEntry(write: () => Term): Term {
    const outer = this.lines;
    this.lines = this.prologue;
    const result = write();
    this.lines = outer;
    return result;
  }

  allocate(shape: Shape): Term {
    return this.atEntry(() => this.value(POINTER, `alloca ${typeText(shape)}, align 16`));
  }

  binary(opcode: string, a: Term, b: Operand): Term {
    return this.value(a, `${opcode} ${a.typed}, ${like(a, b).name}`);
  }

  /** `opcode` includes the predicate, as in `icmp ult`. */
  compare(opcode: string, a: Term, b: Operand): Term {
    return this.value(madeOf('i1', a), `${opcode} ${a.typed}, ${like(a, b).name}`);
  }

  select(condition: Term, ifTrue: Term, ifFalse: Operand): Term {
    return this.value(ifTrue, `select ${condition.typed}, ${ifTrue.typed}, ${like(ifTrue, ifFalse).typed}`);
  }

  cast(opcode: string, term: Term, element: Element, lanes = term.lanes): Term {
    if (term.element === element) return term;
    return this.value({ element, lanes }, `${opcode} ${term.typed} to ${typeText({ element, lanes })}`);
  }

  extract(vector: Term, lane: number): Term {
    return this.value({ element: vector.element, lanes: 1 }, `extractelement ${vector.typed}, i32 ${lane}`);
  }

  construct(scalars: readonly Term[]): Term {
    const start = zeros({ element: scalars[0].element, lanes: scalars.length });
    return scalars.reduce((vector, scalar, lane) => this.insert(vector, scalar, lane), start);
  }

  splat(scalar: Term, lanes: number): Term {
    const first = this.insert(new Term({ element: scalar.element, lanes }, 'poison'), scalar, 0);
    return this.shuffle(first, first, new Array<number>(lanes).fill(0));
  }

  shuffle(a: Term, b: Term, lanes: readonly number[]): Term {
    const shape = { element: a.element, lanes: lanes.length };
    return this.value(shape, `shufflevector ${a.typed}, ${b.typed}, ${literal('i32', lanes).typed}`);
  }

  /** With a vector of offsets, a vector of pointers. It promises nothing about bounds, so it is never poison. */
  displace(pointer: Term, bytes: Term | number): Term {
    if (bytes === 0) return pointer;
    const offset = typeof bytes === 'number' ? literal('i64', [bytes]) : bytes;
    const lanes = Math.max(pointer.lanes, offset.lanes);
    return this.value({ element: 'ptr', lanes }, `getelementptr i8, ${pointer.typed}, ${offset.typed}`);
  }

  load(shape: Shape, pointer: Term): Term {
    return this.value(shape, `load ${typeText(shape)}, ${pointer.typed}, align ${alignmentOf(shape)}`);
  }

  store(term: Term, pointer: Term): void {
    this.line(`store ${term.typed}, ${pointer.typed}, align ${alignmentOf(term)}`);
  }

  /** `overloads` are the types that are part of its name. */
  intrinsic(name: string, result: Shape, operands: readonly Term[], overloads: readonly Shape[] = [result]): Term {
    return this.value(result, this.callText(name, typeText(result), operands, overloads));
  }

  voidIntrinsic(name: string, operands: readonly Term[], overloads: readonly Shape[]): void {
    this.line(this.callText(name, 'void', operands, overloads));
  }

  newJoin(shapes: readonly Shape[] = []): Join {
    return { label: `b${this.names++}`, values: shapes.map((shape) => new Term(shape, this.newName())), arrivals: [] };
  }

  /** Starts to write that block. The one before must have ended. */
  enter(join: Join): readonly Term[] {
    this.label = join.label;
    this.joins.set(this.body.push(`${join.label}:`) - 1, join);
    return join.values;
  }

  jump(join: Join, values: readonly Term[] = []): void {
    join.arrivals.push({ from: this.label, values });
    this.line(`br label %${join.label}`);
  }

  /** Each of the two must end the block that it is in. */
  branch(condition: Term, writeThen: () => void, writeElse: () => void, expectation?: Expectation): void {
    const [then, otherwise] = [this.newJoin(), this.newJoin()];
    this.line(
      `br ${condition.typed}, label %${then.label}, label %${otherwise.label}${expectation ? WEIGHTS[expectation] : ''}`,
    );
    this.enter(then);
    writeThen();
    this.enter(otherwise);
    writeElse();
  }

  /** Gives the values of whichever arm ran. The first is expected to. */
  either(
    condition: Term,
    shapes: readonly Shape[],
    usual: () => readonly Term[],
    rare: () => readonly Term[],
  ): readonly Term[] {
    const end = this.newJoin(shapes);
    this.branch(
      condition,
      () => this.jump(end, usual()),
      () => this.jump(end, rare()),
      'taken',
    );
    return this.enter(end);
  }

  finish(): string {
    for (const [line, { values, arrivals }] of this.joins) {
      values.forEach((value, index) => {
        const sources = arrivals.map((arrival) => `[${arrival.values[index].name}, %${arrival.from}]`);
        this.body[line] += `\n  ${value.name} = phi ${value.type} ${sources.join(', ')}`;
      });
    }
    return ['entry:'].concat(this.prologue, this.body).join('\n');
  }

  private insert(vector: Term, scalar: Term, lane: number): Term {
    return this.value(vector, `insertelement ${vector.typed}, ${scalar.typed}, i32 ${lane}`);
  }

  private callText(name: string, result: string, operands: readonly Term[], overloads: readonly Shape[]): string {
    const callee = `${result} @llvm.${name}.${overloads.map(mangled).join('.')}`;
    this.declarations.add(`declare ${callee}(${operands.map((operand) => operand.type).join(', ')})`);
    return `call ${callee}(${operandList(operands)})`;
  }
}

function like(model: Shape, operand: Operand): Term {
  return typeof operand === 'number' ? filled(model, operand) : operand;
}

/** A vector in memory is aligned only as its scalars are. */
export function alignmentOf({ element }: Shape): number {
  return element === 'i8' || element === 'i1' ? 1 : element === 'i16' ? 2 : 4;
}
