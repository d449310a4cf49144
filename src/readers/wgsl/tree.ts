/** The checked program: typed, with loads and conversions explicit and const-expressions folded. */

import type { Severity } from '../../base/diagnostics.ts';
import type { Span } from '../../base/source.ts';
import type { Stage, StageVariable } from '../../ir/module.ts';
import type { AccessMode, AddressSpace, ScalarType, Type } from './types.ts';

/** An abstract integer is a bigint. A composite is a list of its parts, and a matrix one of columns. */
export type Value = boolean | number | bigint | readonly Value[];

/** The earliest time at which an expression's value is known. */
export const CONST = 0;
export const OVERRIDE = 1;
export const RUNTIME = 2;

interface Node {
  readonly type: Type;
  readonly phase: number;
  readonly span: Span;
  readonly args: readonly Expression[];
}

/** A call of a builtin function or an operator. Negation is named `unary-`. */
export interface BuiltinCall extends Node {
  readonly kind: 'builtin';
  readonly name: string;
  /** The scalar type that the chosen overload works in. */
  readonly leaf: ScalarType;
  /** Set where the call needs uniform control flow: how to report that it may not be. */
  readonly severity?: Severity;
}

export interface FunctionCall extends Node {
  readonly kind: 'call';
  readonly callee: UserFunction;
}

/**
 * A `view` is `&` or `*`. A `member` is also one component of a vector. `previous` is what the target of the enclosing
 * compound assignment holds. A `convert` keeps the shape and changes the scalar type.
 */
export type Expression =
  | BuiltinCall
  | FunctionCall
  | (Node & { readonly kind: 'constant'; readonly value: Value })
  | (Node & { readonly kind: 'name'; readonly symbol: Variable | Let | Parameter | Override })
  | (Node & { readonly kind: 'member'; readonly index: number })
  | (Node & { readonly kind: 'swizzle'; readonly indices: readonly number[] })
  | (Node & { readonly kind: 'load' | 'view' | 'previous' | 'index' | 'construct' | 'convert' | 'and' | 'or' });

/**
 * Computes a result for each node bottom-up. A chain of operators is as deep as it is long, always through the first
 * operand, so that one is reached by iteration: `step` gets its result, and visits the other operands itself.
 */
export function foldChain<Result>(
  root: Expression,
  start: (innermost: Expression) => Result,
  step: (node: Expression, first: Result) => Result,
): Result {
  const chain: Expression[] = [];
  let node = root;
  for (; isChainLink(node); node = node.args[0]) chain.push(node);
  let result = start(node);
  for (let i = chain.length - 1; i >= 0; i--) result = step(chain[i], result);
  return result;
}

function isChainLink({ kind, args }: Expression): boolean {
  return kind === 'and' || kind === 'or' || (kind === 'builtin' && args.length > 0);
}

interface Declared {
  readonly name: string;
  readonly span: Span;
  readonly type: Type;
}

/** Its `type` is the store type. */
export interface Variable extends Declared {
  readonly kind: 'var';
  readonly space: AddressSpace;
  readonly access: AccessMode;
  readonly binding?: { readonly group: number; readonly binding: number };
  readonly initializer?: Expression;
}

export interface Let extends Declared {
  readonly kind: 'let';
  readonly initializer: Expression;
  /** Set for a pointer. */
  readonly root?: Root;
}

export interface Parameter extends Declared {
  readonly kind: 'parameter';
  readonly io?: StageIo;
}

export interface Override extends Declared {
  readonly kind: 'override';
  readonly id?: number;
  readonly initializer?: Expression;
}

/** What first gives a function access to some memory. */
export type Root = Variable | Parameter;

export function rootOf(view: Expression): Root {
  let node = view;
  while (node.kind !== 'name') node = node.args[0];
  return (node.symbol.kind === 'let' ? node.symbol.root : node.symbol) as Root;
}

export type StageIo = Omit<StageVariable, 'name' | 'type'>;

export const READ = 1;
export const WRITE = 2;

/** Its `type` is the return type. */
export interface UserFunction extends Declared {
  readonly kind: 'function';
  readonly parameters: readonly Parameter[];
  readonly resultIo?: StageIo;
  readonly mustUse: boolean;
  /** Its body has no statement at all, not even one that does nothing. */
  readonly isEmpty: boolean;
  readonly stage?: Stage;
  readonly workgroupSize?: readonly Expression[];
  readonly body: Block;
  readonly facts: BodyFacts;
}

/** Gathered while a body is checked, so that later analyses need not walk it. None of it covers callees. */
export interface BodyFacts {
  readonly calls: FunctionCall[];
  /** `READ` and `WRITE` bits. */
  readonly accesses: Map<Root, number>;
  /** For each stage that the function cannot be part of, the first reason. */
  readonly barred: { [stage in Stage]?: { readonly what: string; readonly span: Span } };
  needsUniformity: boolean;
}

/** The ways in which a statement can finish, as bits. */
export const NEXT = 1;
export const BREAK = 2;
export const CONTINUE = 4;
export const RETURN = 8;

export interface Block {
  readonly kind: 'block';
  readonly statements: readonly Statement[];
  readonly behavior: number;
}

export interface If {
  readonly kind: 'if';
  readonly span: Span;
  readonly clauses: readonly { readonly condition: Expression; readonly body: Block }[];
  readonly otherwise: Block;
  readonly behavior: number;
}

export interface Switch {
  readonly kind: 'switch';
  readonly span: Span;
  readonly selector: Expression;
  readonly clauses: readonly {
    readonly values: readonly number[];
    readonly isDefault: boolean;
    readonly body: Block;
  }[];
  readonly behavior: number;
}

/** Also a `for` or `while` loop, whose condition is the first statement of the body. */
export interface Loop {
  readonly kind: 'loop';
  readonly span: Span;
  readonly body: Block;
  readonly continuing: Block;
  readonly breakIf?: Expression;
  readonly behavior: number;
}

export type Statement =
  | Block
  | If
  | Switch
  | Loop
  | Variable
  | Let
  | { readonly kind: 'assign'; readonly span: Span; readonly target: Expression; readonly value: Expression }
  | { readonly kind: 'evaluate'; readonly span: Span; readonly value: Expression }
  | { readonly kind: 'return'; readonly span: Span; readonly value?: Expression }
  | { readonly kind: 'break' | 'continue' | 'discard'; readonly span: Span };

export function behaviorOf(statement: Statement): number {
  switch (statement.kind) {
    case 'block':
    case 'if':
    case 'switch':
    case 'loop':
      return statement.behavior;
    case 'return':
      return RETURN;
    case 'break':
      return BREAK;
    case 'continue':
      return CONTINUE;
    default:
      return NEXT;
  }
}

export type GlobalValue = Variable | Override | UserFunction;

export interface EntryPoint {
  readonly function: UserFunction;
  readonly stage: Stage;
  /** Everything that it statically accesses, itself included, each after what it depends on. */
  readonly uses: readonly GlobalValue[];
}

export interface Program {
  /** Each comes after what it depends on. */
  readonly globals: readonly GlobalValue[];
  readonly entryPoints: readonly EntryPoint[];
  /** Everything that the function of that name statically accesses, as an entry point's `uses`. */
  usesOf(name: string): readonly GlobalValue[];
}
