/** Const- and override-expressions, evaluated on the checked tree. */
import { type ErrorCode, errorAt } from '../../../base/diagnostics.ts';
import type { Span } from '../../../base/source.ts';
import { type Expression, foldChain, type Override, RUNTIME, type Value } from '../tree.ts';
import { contentOf, leafOf, partType, type Type } from '../types.ts';
import { bitEvaluators } from './bits.ts';
import { checkDomain, checkIndex } from './domains.ts';
import { mathsEvaluators } from './maths.ts';
import { convertScalar, EvaluationError, type Scalar } from './numbers.ts';
import { type Evaluator, operatorEvaluators, type Vector } from './operators.ts';

/** The values of a pipeline's overrides. Where it is absent, a shader module is being created. */
export type OverrideValues = ReadonlyMap<Override, Value>;

let operators: Record<string, Evaluator> | undefined;
let functions: Record<string, Evaluator> | undefined;

function evaluatorFor(name: string): Evaluator {
  operators ??= operatorEvaluators();
  return operators[name] ?? (functions ??= { ...mathsEvaluators(), ...bitEvaluators() })[name];
}

/** Runs `compute`, and reports its failure at `span`. */
export function evaluatingAt<Result>(span: Span, code: ErrorCode, compute: () => Result): Result {
  try {
    return compute();
  } catch (error) {
    throw error instanceof EvaluationError ? errorAt(code, error.message, span) : error;
  }
}

/** By the scalar type converted to. A table is converted once however often it is used, and equal parts stay shared. */
const conversions = new WeakMap<Vector, Map<Type | undefined, Value>>();

function convertValue(value: Value, from: Type, to: Type): Value {
  if (from.kind === 'scalar' && to.kind === 'scalar') return convertScalar(value as Scalar, from, to);
  const parts = value as Vector;
  const convertParts = () => parts.map((part, i) => convertValue(part, partType(from, i), partType(to, i)));
  if (to.kind !== 'array') return convertParts();
  const known = conversions.get(parts) ?? new Map<Type | undefined, Value>();
  const converted = known.get(leafOf(to)) ?? convertParts();
  conversions.set(parts, known.set(leafOf(to), converted));
  return converted;
}

function construct(type: Type, parts: readonly Value[]): Value {
  if (type.kind !== 'vector') return parts;
  const components = parts.flat();
  return components.length === 1 ? new Array<Value>(type.count).fill(components[0]) : components;
}

function compute(node: Expression, args: readonly Value[]): Value {
  switch (node.kind) {
    case 'builtin':
      return evaluatorFor(node.name)(args, node.leaf, node);
    case 'convert':
      return convertValue(args[0], node.args[0].type, node.type);
    case 'construct':
      return construct(node.type, args);
    case 'member':
      return (args[0] as Vector)[node.index];
    case 'swizzle':
      return node.indices.map((index) => (args[0] as Vector)[index]);
    case 'index':
      return (args[0] as Vector)[Number(args[1])];
    default:
      throw new Error(`a '${node.kind}' node has no early value`);
  }
}

function knownCount(indexed: Type, overrides: OverrideValues | undefined): number | undefined {
  const { count } = contentOf(indexed) as Type & { count?: number | Expression };
  return typeof count === 'object' ? overrides && Number(evaluate(count, overrides)) : count;
}

/** Checks one node against those of its operands that are known, and gives its value if that is known too. */
export function evaluateNode(
  node: Expression,
  args: readonly (Value | undefined)[],
  overrides?: OverrideValues,
): Value | undefined {
  return evaluatingAt(node.span, overrides ? 'invalid-constant' : 'invalid-shader', () => {
    if (node.kind === 'builtin') checkDomain(node, args);
    else if (node.kind === 'index') checkIndex(args[1], knownCount(node.args[0].type, overrides));
    return node.phase === RUNTIME || args.includes(undefined) ? undefined : compute(node, args as Value[]);
  });
}

/** Evaluates as much of an expression as is known before it runs, and gives its value if that is all of it. */
export function evaluate(root: Expression, overrides?: OverrideValues): Value | undefined {
  const operands = (nodes: readonly Expression[]) => nodes.map((node) => evaluate(node, overrides));
  return foldChain(
    root,
    (node) => {
      if (node.kind === 'constant') return node.value;
      if (node.kind === 'name') return node.symbol.kind === 'override' ? overrides?.get(node.symbol) : undefined;
      return evaluateNode(node, operands(node.args), overrides);
    },
    (node, first) => {
      if (node.kind === 'builtin') return evaluateNode(node, [first, ...operands(node.args.slice(1))], overrides);
      const isDecided = first === (node.kind === 'or');
      const value = isDecided ? first : evaluate(node.args[1], overrides);
      return node.phase === RUNTIME ? undefined : value;
    },
  );
}
