/** The syntax tree. Parentheses leave no node, and names of local declarations are already bound. */

import type { Span } from '../../../base/source.ts';
import type { Token } from './lexer.ts';

export interface Identifier {
  readonly kind: 'identifier';
  readonly span: Span;
  readonly name: string;
  readonly template?: readonly Expression[];
  /** Absent for a name that is declared at module scope, predeclared or unknown. */
  readonly local?: ValueDeclaration;
}

export interface Call {
  readonly kind: 'call';
  readonly span: Span;
  readonly callee: Identifier;
  readonly args: readonly Expression[];
}

export interface Binary {
  readonly kind: 'binary';
  readonly span: Span;
  readonly operator: string;
  readonly left: Expression;
  readonly right: Expression;
}

export type Expression =
  | Identifier
  | Call
  | Binary
  | { readonly kind: 'literal'; readonly span: Token }
  | { readonly kind: 'unary'; readonly span: Span; readonly operator: string; readonly operand: Expression }
  | { readonly kind: 'index'; readonly span: Span; readonly base: Expression; readonly index: Expression }
  | { readonly kind: 'member'; readonly span: Span; readonly base: Expression; readonly member: Token };

/** The arguments are `words` for `@builtin`, `@interpolate` and `@diagnostic`, and expressions otherwise. */
export interface Attribute {
  readonly name: string;
  readonly span: Span;
  readonly args: readonly Expression[];
  readonly words: readonly Token[];
}

interface Attributed {
  readonly span: Span;
  readonly attributes: readonly Attribute[];
}

/** Its span is that of the name. */
interface Named extends Attributed {
  readonly name: string;
}

export interface ValueDeclaration extends Named {
  readonly kind: 'var' | 'let' | 'const' | 'override' | 'parameter';
  /** The address space and access mode of a `var`. */
  readonly template?: readonly Expression[];
  readonly type?: Identifier;
  readonly initializer?: Expression;
}

export interface TypedName extends Named {
  readonly type: Identifier;
}

export interface Parameter extends ValueDeclaration {
  readonly kind: 'parameter';
  readonly type: Identifier;
}

export interface Block extends Attributed {
  readonly kind: 'block';
  readonly statements: readonly Statement[];
}

export interface If extends Attributed {
  readonly kind: 'if';
  readonly clauses: readonly { readonly condition: Expression; readonly body: Block }[];
  readonly otherwise?: Block;
}

export interface SwitchClause {
  readonly selectors: readonly (Expression | { readonly kind: 'default'; readonly span: Span })[];
  readonly body: Block;
}

export interface Switch extends Attributed {
  readonly kind: 'switch';
  readonly selector: Expression;
  readonly bodyAttributes: readonly Attribute[];
  readonly clauses: readonly SwitchClause[];
}

export interface Loop extends Attributed {
  readonly kind: 'loop';
  readonly body: Block;
  readonly continuing?: Block;
  readonly breakIf?: Expression;
}

/** A `while` loop is one of these with only a condition. */
export interface For extends Attributed {
  readonly kind: 'for';
  readonly initializer?: Statement;
  readonly condition?: Expression;
  readonly update?: Statement;
  readonly body: Block;
}

export interface Assignment {
  readonly kind: 'assignment';
  readonly span: Span;
  readonly target: Expression;
  /** The operator of a compound assignment, without its `=`. */
  readonly operator?: string;
  readonly value: Expression;
}

export interface Assertion {
  readonly kind: 'assertion';
  readonly span: Span;
  readonly condition: Expression;
}

export type Statement =
  | Block
  | If
  | Switch
  | Loop
  | For
  | Assignment
  | Assertion
  | Call
  | ValueDeclaration
  | { readonly kind: 'phony'; readonly span: Span; readonly value: Expression }
  | { readonly kind: 'increment'; readonly span: Span; readonly target: Expression; readonly operator: string }
  | { readonly kind: 'return'; readonly span: Span; readonly value?: Expression }
  | { readonly kind: 'break' | 'continue' | 'discard'; readonly span: Span };

export interface FunctionDeclaration extends Named {
  readonly kind: 'function';
  readonly parameters: readonly Parameter[];
  readonly result?: { readonly type: Identifier; readonly attributes: readonly Attribute[] };
  readonly body: Block;
}

export interface StructDeclaration extends Named {
  readonly kind: 'struct';
  readonly members: readonly TypedName[];
}

export interface AliasDeclaration extends TypedName {
  readonly kind: 'alias';
}

export type Declaration = ValueDeclaration | FunctionDeclaration | StructDeclaration | AliasDeclaration | Assertion;

export interface Global {
  readonly declaration: Declaration;
  /** Every identifier in the declaration that no local declaration binds. */
  readonly freeNames: readonly Identifier[];
}

export interface TranslationUnit {
  readonly enables: readonly Token[];
  readonly requires: readonly Token[];
  readonly diagnostics: readonly Attribute[];
  readonly globals: readonly Global[];
}
