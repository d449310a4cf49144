/** What happens when a pipeline is created: overrides get their values, and every override-expression is evaluated. */

import { errorAt } from '../../../base/diagnostics.ts';
import type { Expression, GlobalValue, Override, Statement, Value } from '../tree.ts';
import { contentOf, type Type } from '../types.ts';
import { evaluate, type OverrideValues } from './evaluate.ts';

export interface PipelineValues {
  readonly overrides: OverrideValues;
  /** The workgroup sizes, array lengths and initial values of variables. */
  readonly expressions: ReadonlyMap<Expression, Value>;
}

function partsOf(statement: Statement): readonly (Statement | Expression | undefined)[] {
  switch (statement.kind) {
    case 'block':
      return statement.statements;
    case 'if':
      return [...statement.clauses.flatMap(({ condition, body }) => [condition, body]), statement.otherwise];
    case 'switch':
      return [statement.selector, ...statement.clauses.map(({ body }) => body)];
    case 'loop':
      return [statement.body, statement.continuing, statement.breakIf];
    case 'var':
    case 'let':
      return [statement.initializer];
    case 'assign':
      return [statement.target, statement.value];
    case 'evaluate':
    case 'return':
      return [statement.value];
    default:
      return [];
  }
}

function evaluateWithin(statement: Statement, overrides: OverrideValues): void {
  for (const part of partsOf(statement)) {
    if (part && 'phase' in part) evaluate(part, overrides);
    else if (part) evaluateWithin(part, overrides);
  }
}

function overrideCount(type: Type): Expression | undefined {
  const held = contentOf(type);
  return held.kind === 'array' && typeof held.count === 'object' ? held.count : undefined;
}

function valueOf(override: Override, supplied: OverrideValues, earlier: OverrideValues): Value {
  const { name, initializer, span } = override;
  const value = supplied.get(override) ?? (initializer && evaluate(initializer, earlier));
  if (value === undefined)
    throw errorAt('invalid-constant', `the override '${name}' has no default, so it needs a value`, span);
  return value;
}

export function evaluatePipeline(uses: readonly GlobalValue[], supplied: OverrideValues): PipelineValues {
  const overrides = new Map<Override, Value>();
  const expressions = new Map<Expression, Value>();
  if (!uses.some(({ kind }) => kind === 'override')) return { overrides, expressions };
  const keepSize = (size: Expression | undefined, what: string) => {
    if (!size) return;
    const value = evaluate(size, overrides) as number;
    if (value < 1) throw errorAt('invalid-constant', `${what} must be at least 1, not ${value}`, size.span);
    expressions.set(size, value);
  };
  for (const use of uses) {
    if (use.kind === 'override') {
      overrides.set(use, valueOf(use, supplied, overrides));
    } else if (use.kind === 'var') {
      keepSize(overrideCount(use.type), 'the length of an array');
      if (use.initializer) expressions.set(use.initializer, evaluate(use.initializer, overrides) as Value);
    } else {
      for (const size of use.workgroupSize ?? []) keepSize(size, 'a workgroup size');
      for (const { type } of use.parameters) keepSize(overrideCount(type), 'the length of an array');
      evaluateWithin(use.body, overrides);
    }
  }
  return { overrides, expressions };
}
