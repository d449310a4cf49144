import { type Diagnostic, diagnostic, type Severity } from '../../../base/diagnostics.ts';
import type { Span } from '../../../base/source.ts';
import { ZeroValues } from '../constant/zeros.ts';
import { fail } from '../errors.ts';
import type * as ast from '../syntax/ast.ts';
import type { BodyFacts, Expression, Let, Override, Parameter, UserFunction, Variable } from '../tree.ts';
import type { Type } from '../types.ts';

/** What a declared name stands for. */
export type Meaning =
  | Variable
  | Let
  | Parameter
  | Override
  | UserFunction
  | { readonly kind: 'const'; readonly initializer: Expression }
  | { readonly kind: 'type'; readonly type: Type };

export type DiagnosticFilters = ReadonlyMap<string, Severity | 'off'>;

/** A loop or a `switch` around the statement being checked. */
export interface Construct {
  readonly kind: 'loop' | 'switch';
  firstContinue?: Span;
  /** Set while the loop's `continuing` block is being checked. */
  continuing?: Span;
}

export function emptyFacts(): BodyFacts {
  return { calls: [], accesses: new Map(), barred: {}, needsUniformity: false };
}

export function templateArguments(
  { name, template = [], span }: ast.Identifier,
  least: number,
  most = least,
): readonly ast.Expression[] {
  if (template.length >= least && template.length <= most) return template;
  const count = most === 0 ? 'no' : least === most ? least : `${least} or ${most}`;
  return fail(`'${name}' takes ${count} template argument${most === 1 ? '' : 's'}`, span);
}

/** The state of checking one module. */
export class Context {
  readonly enabled = new Set<string>();
  readonly warnings: Diagnostic[] = [];
  readonly globals = new Map<string, Meaning>();
  readonly locals = new Map<ast.ValueDeclaration, Meaning>();
  readonly constructs: Construct[] = [];
  readonly zeros = new ZeroValues();
  /** Types already found fit for an address space. */
  readonly laidOut = { uniform: new Set<Type>(), elsewhere: new Set<Type>() };
  filters: DiagnosticFilters = new Map();
  facts = emptyFacts();
  returnType: Type | undefined;
  /** True in an operand that a constant `&&` or `||` skips, which is typed but never evaluated. */
  unevaluated = false;
  /** Expressions contain types and the length of an array is an expression, so types reach that checker from here. */
  readonly checkValue: (context: Context, expression: ast.Expression) => Expression;

  constructor(checkValue: Context['checkValue']) {
    this.checkValue = checkValue;
  }

  /** Absent for a name that is predeclared or unknown. */
  lookUp({ local, name }: ast.Identifier): Meaning | undefined {
    return local ? this.locals.get(local) : this.globals.get(name);
  }

  /** A predeclared name such as an address space, which a declaration can hide like any other. */
  enumerant<Name extends string>(expression: ast.Expression, allowed: readonly Name[], what: string): Name {
    const isPlainName = expression.kind === 'identifier' && !expression.template && !this.lookUp(expression);
    const name = isPlainName && allowed.find((candidate) => candidate === expression.name);
    return name || fail(`expected ${what}: ${allowed.join(', ')}`, expression.span);
  }

  requireExtension(extension: string, what: string, span: Span): void {
    if (!this.enabled.has(extension)) fail(`${what} needs 'enable ${extension};'`, span);
  }

  warn(message: string, span: Span): void {
    this.warnings.push(diagnostic('warning', message, span));
  }
}
