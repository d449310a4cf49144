import type { Builder } from '../../../ir/builder.ts';
import type { Region, Value } from '../../../ir/nodes.ts';
import { pointer } from '../../../ir/types.ts';
import {
  behaviorOf,
  CONST,
  CONTINUE,
  type If,
  type Let,
  type Loop,
  type Statement,
  type Switch,
  type Variable,
} from '../tree.ts';
import type { ExpressionEmitter } from './expressions.ts';
import type { Globals } from './globals.ts';

/** Past this depth an `else if` chain is laid flat, so that its length never becomes the depth of a pass's recursion. */
const MOST_NESTED_CLAUSES = 48;

/** The regions that `break` and `continue` leave. */
interface Targets {
  readonly break?: Region;
  readonly continue?: Region;
}

export class StatementEmitter {
  readonly #builder: Builder;
  readonly #globals: Globals;
  readonly #expressions: ExpressionEmitter;
  readonly #emitReturn: (result: Value | undefined) => void;
  #nestedClauses = 0;

  constructor(
    builder: Builder,
    globals: Globals,
    expressions: ExpressionEmitter,
    emitReturn: (result: Value | undefined) => void,
  ) {
    this.#builder = builder;
    this.#globals = globals;
    this.#expressions = expressions;
    this.#emitReturn = emitReturn;
  }

  emitAll(statements: readonly Statement[], targets: Targets): void {
    for (const statement of statements) {
      if (!this.#builder.reachable) return;
      this.#emit(statement, targets);
    }
  }

  #emit(statement: Statement, targets: Targets): void {
    const builder = this.#builder;
    const expressions = this.#expressions;
    switch (statement.kind) {
      case 'block':
        return this.emitAll(statement.statements, targets);
      case 'if':
        return this.#emitIf(statement, targets);
      case 'switch':
        return this.#emitSwitch(statement, targets);
      case 'loop':
        return this.#emitLoop(statement);
      case 'var':
      case 'let':
        return this.#emitLocal(statement);
      case 'assign': {
        const target = (expressions.target = expressions.emit(statement.target));
        const value = expressions.emit(statement.value);
        builder.span = statement.target.span;
        return builder.perform('store', [target, value]);
      }
      case 'evaluate':
        if (statement.value.phase !== CONST) expressions.emit(statement.value);
        return;
      case 'return':
        return this.#emitReturn(statement.value && expressions.emit(statement.value));
      case 'discard':
        builder.span = statement.span;
        return builder.perform('discard', []);
      default:
        return builder.exit(targets[statement.kind] as Region);
    }
  }

  #emitLocal(local: Variable | Let): void {
    const initial = local.initializer && this.#expressions.emit(local.initializer);
    this.#builder.span = local.span;
    const value =
      local.kind === 'let'
        ? (initial as Value)
        : this.#builder.emit(
            'variable',
            pointer('function', this.#globals.layoutOf(local.type)),
            initial ? [initial] : [],
          );
    if (value.kind === 'operation' || value.kind === 'parameter') value.name ??= local.name;
    const isMadeHere = value.kind === 'operation' && (value.span?.start ?? 0) >= local.span.start;
    if (!isMadeHere) {
      const { current } = this.#builder;
      (current.aliases ??= []).push({ position: current.nodes.length, name: local.name, value, span: local.span });
    }
    if (value.kind === 'override') value.isEvaluatedEarly = false;
    this.#expressions.locals.set(local, value);
  }

  #emitIf({ clauses, otherwise, span }: If, targets: Targets): void {
    const builder = this.#builder;
    const emitClause = ({ condition, body }: If['clauses'][number], emitElse?: () => void, end?: Region) => {
      const test = this.#expressions.emit(condition);
      builder.span = condition.span;
      const emitThen = () => {
        this.emitAll(body.statements, targets);
        if (end && builder.reachable) builder.exit(end);
      };
      builder.if(test, [], emitThen, emitElse);
    };
    const emitFrom = (i: number): void =>
      i < clauses.length ? emitClause(clauses[i], () => emitFrom(i + 1)) : this.emitAll(otherwise.statements, targets);
    const added = clauses.length - 1;
    if (this.#nestedClauses + added <= MOST_NESTED_CLAUSES) {
      this.#nestedClauses += added;
      emitFrom(0);
      this.#nestedClauses -= added;
      return;
    }
    builder.span = span;
    builder.block([], (end) => {
      for (const clause of clauses) emitClause(clause, undefined, end);
      this.emitAll(otherwise.statements, targets);
    });
  }

  #emitSwitch({ selector, clauses, span }: Switch, targets: Targets): void {
    const value = this.#expressions.emit(selector);
    const cases = clauses.map(({ values, isDefault }) => ({ values, isDefault }));
    const fills = clauses.map(
      ({ body }) =>
        (region: Region) =>
          this.emitAll(body.statements, { ...targets, break: region }),
    );
    this.#builder.span = span;
    this.#builder.switch(value, [], cases, fills);
  }

  /** What comes before the first `continue` stays outside the block that it leaves, where `continuing` can see it. */
  #emitLoop({ body: { statements }, continuing, breakIf, span }: Loop): void {
    const builder = this.#builder;
    const split = statements.findIndex((statement) => behaviorOf(statement) & CONTINUE);
    builder.span = span;
    builder.loop([], [], (loop) => {
      this.emitAll(split < 0 ? statements : statements.slice(0, split), { break: loop });
      if (split >= 0 && builder.reachable) {
        builder.block([], (rest) => {
          rest.precedesContinuing = true;
          this.emitAll(statements.slice(split), { break: loop, continue: rest });
        });
      }
      this.emitAll(continuing.statements, {});
      if (breakIf && builder.reachable) builder.exitIf(this.#expressions.emit(breakIf), loop);
    });
  }
}
