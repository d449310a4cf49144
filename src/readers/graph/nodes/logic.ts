/** Comparisons, boolean logic, and maths on integers, which wraps. */
import type { Builder, Comparison } from '../../../ir/builder.ts';
import type { Value } from '../../../ir/nodes.ts';
import type { OpName } from '../../../ir/ops/index.ts';
import { bool, i32 } from '../../../ir/types.ts';
import { node } from './definition.ts';

const ordering = (op: Comparison, summary: string) =>
  node({
    summary,
    dataTypes: ['int', 'float'],
    inputs: { a: ['T', 0], b: ['T', 0] },
    outputs: { value: 'bool' },
    emit: (builder, { a, b }) => builder.compare(op, a, b),
  });

function equal(builder: Builder, a: Value, b: Value, epsilon: Value): Value {
  const same = builder.compare('eq', a, b);
  if (a.type === i32) return same;
  const distance = builder.apply('abs', builder.sub(a, b));
  if (a.type.kind !== 'vector') return builder.or(same, builder.compare('le', distance, epsilon));
  const near = builder.compare('le', distance, builder.splat(epsilon, a.type.count));
  return builder.emit('all', bool, [builder.or(same, near)]);
}

const equality = (wanted: boolean, summary: string) =>
  node({
    summary,
    dataTypes: ['int', 'float', 'vector', 'color'],
    inputs: { a: ['T', 0], b: ['T', 0], epsilon: ['float', 0] },
    outputs: { value: 'bool' },
    emit(builder, { a, b, epsilon }) {
      const isEqual = equal(builder, a, b, epsilon);
      return wanted ? isEqual : builder.not(isEqual);
    },
  });

const connective = (op: OpName, summary: string) =>
  node({
    summary,
    inputs: { a: ['bool', false], b: ['bool', false] },
    outputs: { value: 'bool' },
    emit: (builder, { a, b }) => builder.apply(op, a, b),
  });

type Combine = (builder: Builder, a: Value, b: Value) => Value;

const integer = (op: OpName | Combine, summary: string, defaultB = 0) =>
  node({
    summary,
    inputs: { a: ['int', 0], b: ['int', defaultB] },
    outputs: { value: 'int' },
    emit: (builder, { a, b }) => (typeof op === 'string' ? builder.apply(op, a, b) : op(builder, a, b)),
  });

/** Whether a truncating division that left this remainder has rounded up. */
function roundedUp(builder: Builder, remainder: Value, divisor: Value): Value {
  const signsDiffer = builder.compare('lt', builder.apply('xor', remainder, divisor), 0);
  return builder.and(builder.compare('ne', remainder, 0), signsDiffer);
}

export function flooredModulo(builder: Builder, a: Value, b: Value): Value {
  const remainder = builder.apply('rem', a, b);
  return builder.add(remainder, builder.select(roundedUp(builder, remainder, b), b, 0));
}

function flooredDivide(builder: Builder, a: Value, b: Value): Value {
  return builder.sub(builder.div(a, b), builder.convert(roundedUp(builder, builder.apply('rem', a, b), b), i32));
}

export const logicNodes = () => ({
  lessThan: ordering('lt', 'a < b'),
  lessOrEqual: ordering('le', 'a ≤ b'),
  greaterThan: ordering('gt', 'a > b'),
  greaterOrEqual: ordering('ge', 'a ≥ b'),
  equal: equality(true, 'Whether every component is within epsilon; ints must be the same'),
  notEqual: equality(false, 'The opposite of equal'),
  and: connective('and', 'Both'),
  or: connective('or', 'Either or both'),
  xor: connective('xor', 'Just one'),
  not: node({
    summary: 'The opposite',
    inputs: { x: ['bool', false] },
    outputs: { value: 'bool' },
    emit: (builder, { x }) => builder.not(x),
  }),
  intAdd: integer('add', 'a + b'),
  intSubtract: integer('sub', 'a − b'),
  intMultiply: integer('mul', 'a × b', 1),
  intDivide: integer(flooredDivide, 'a ÷ b, rounded down; a where b is 0', 1),
  intModulo: integer(flooredModulo, 'The remainder, with the sign of b; 0 where b is 0', 1),
  intMin: integer('min', 'The lesser'),
  intMax: integer('max', 'The greater'),
});
