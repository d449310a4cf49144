/**
 * Typed SSA with structured regions, at three levels:
 *
 * - `high`: what a reader makes. Vectors, matrices, structs, logical pointers and all builtins.
 * - `lowered`: one invocation's work in scalars and primitives, with `(memory, byte offset)` accesses. There is no
 *   `switch`, a loop's only `continue` ends its body, and a function's only `return` ends its body.
 * - `machine`: lowered, and vectorised. A vector holds one value for each lane; there are no barriers or ids.
 *
 * A value is visible from its definition to the end of its block, nested regions included. It leaves a region only
 * as one of the region's results.
 */
import type { Span } from '../base/source.ts';
import type { Bits } from './bits.ts';
import type { Attribute, AttributeOf, OpName } from './ops/index.ts';
import type { Type } from './types.ts';
import type { Cell, Composite, Constant, Memory, Override, Variable } from './values.ts';
import { newId } from './values.ts';

export type Level = 'high' | 'lowered' | 'machine';

export type Value = Operation | Parameter | Constant | Composite | Override | Variable | Memory | Cell;

export type Node = Operation | Region;

/** An instruction from the op table, and the value that it gives. */
export class Operation {
  readonly kind = 'operation';
  readonly id = newId();
  readonly op: OpName;
  readonly type: Type;
  operands: Value[];
  readonly attribute: Attribute;
  readonly span: Span | undefined;
  /** The author's name for the value. */
  name: string | undefined;
  /** An access whose offset is `(index << shift) + constant`, where the shift is known to lose no bits. Not copied. */
  isIndexed = false;

  constructor(op: OpName, type: Type, operands: Value[], attribute: Attribute, span: Span | undefined) {
    this.op = op;
    this.type = type;
    this.operands = operands;
    this.attribute = attribute;
    this.span = span;
  }
}

export type OperationOf<Name extends OpName> = Operation & { op: Name; attribute: AttributeOf<Name> };

export function isOp<Name extends OpName>(node: Value | Node, op: Name): node is OperationOf<Name> {
  return node.kind === 'operation' && node.op === op;
}

/** A scalar constant, or the one that fills a vector. */
export function constantIn(value: Value): Constant | undefined {
  if (value.kind === 'constant') return value;
  return isOp(value, 'splat') && value.operands[0].kind === 'constant' ? value.operands[0] : undefined;
}

export function typesOf(values: readonly { readonly type: Type }[]): Type[] {
  return values.map((value) => value.type);
}

/** A parameter of a function or a loop, or a result of a region. */
export class Parameter {
  readonly kind = 'parameter';
  readonly id = newId();
  readonly type: Type;
  name: string | undefined;
  /** A pointer through which its function gives a result, and which it never reads. */
  declare isResult?: true;

  constructor(type: Type, name?: string) {
    this.type = type;
    this.name = name;
  }
}

export interface SwitchCase {
  readonly values: readonly Bits[];
  readonly isDefault: boolean;
}

/**
 * | Form | Operands | Bodies |
 * | --- | --- | --- |
 * | `block` | none | one |
 * | `if` | the condition | then, else |
 * | `switch` | the selector | one for each of `cases`, of which exactly one is the default |
 * | `loop` | the parameters' first values | one |
 */
export class Region {
  readonly kind = 'region';
  readonly id = newId();
  readonly form: 'block' | 'if' | 'switch' | 'loop';
  operands: Value[];
  bodies: Block[] = [];
  parameters: Parameter[] = [];
  results: Parameter[];
  /** Every `exit` that targets this region. The builder keeps the list. */
  exits: Jump[] = [];
  cases: readonly SwitchCase[] | undefined;
  /** High level: marks the `block` that a source `continue` leaves. What follows it is its loop's continuing part. */
  precedesContinuing = false;
  readonly span: Span | undefined;

  constructor(form: Region['form'], operands: Value[], results: Parameter[], span: Span | undefined) {
    this.form = form;
    this.operands = operands;
    this.results = results;
    this.span = span;
  }
}

/**
 * How a block ends. `exit` leaves `target`, any enclosing region, with its results; `continue` starts the next
 * iteration of the loop `target`. `unreachable` follows a region that has no exit, and never runs.
 */
export class Jump {
  readonly kind = 'jump';
  readonly form: 'exit' | 'continue' | 'return' | 'unreachable';
  readonly target: Region | undefined;
  operands: Value[];

  constructor(form: Jump['form'], target: Region | undefined, operands: Value[]) {
    this.form = form;
    this.target = target;
    this.operands = operands;
  }
}

/** The end of a block that is still being built. */
export const UNFINISHED = new Jump('unreachable', undefined, []);

export class Block {
  nodes: Node[] = [];
  end: Jump = UNFINISHED;
  /** For a trace, in order. Not copied. */
  declare aliases?: Alias[];
}

/** A name that the author gave, after so many of a block's nodes, to a constant or to a value from elsewhere. */
export interface Alias {
  readonly position: number;
  readonly name: string;
  readonly value: Value;
  readonly span: Span;
}

/** An empty function whose calls, on the CPU, print or assert their arguments. */
export interface Probe {
  readonly kind: 'print' | 'assertion';
  readonly label: string;
}

/** Functions never recurse. At the high level one has at most one result. */
export class Func {
  readonly name: string;
  parameters: Parameter[];
  readonly resultTypes: readonly Type[];
  body = new Block();
  span: Span | undefined;
  /** Not copied, so a translation keeps the empty function. */
  declare probe?: Probe;

  constructor(name: string, parameters: Parameter[], resultTypes: readonly Type[]) {
    this.name = name;
    this.parameters = parameters;
    this.resultTypes = resultTypes;
  }
}
