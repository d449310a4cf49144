/** The operators, on values that are known before the shader runs. */
import type { BuiltinCall, Value } from '../tree.ts';
import { ABSTRACT_INT, BOOL, isFloat, type ScalarType } from '../types.ts';
import { componentwise, isLowestInteger, refuse, roundFloat, type Scalar, wrapInteger } from './numbers.ts';

/** Computes a builtin's result in the scalar type `leaf`. */
export type Evaluator = (args: readonly Value[], leaf: ScalarType, call: BuiltinCall) => Value;

export type Vector = readonly Value[];
export type Matrix = readonly Vector[];

function arithmetic(onFloats: (a: number, b: number) => number, onIntegers: (a: bigint, b: bigint) => bigint) {
  return (left: Value, right: Value, leaf: ScalarType): Value =>
    isFloat(leaf)
      ? componentwise<number>((a, b) => roundFloat(onFloats(a, b), leaf), [left, right])
      : componentwise<Scalar>((a, b) => wrapInteger(onIntegers(BigInt(a), BigInt(b)), leaf), [left, right]);
}

export const add = arithmetic(
  (a, b) => a + b,
  (a, b) => a + b,
);
export const subtract = arithmetic(
  (a, b) => a - b,
  (a, b) => a - b,
);
export const multiply = arithmetic(
  (a, b) => a * b,
  (a, b) => a * b,
);
export const divide = arithmetic(
  (a, b) => a / b,
  (a, b) => a / b,
);
const remainder = arithmetic(
  (a, b) => a % b,
  (a, b) => a % b,
);

export function dot(left: Value, right: Value, leaf: ScalarType): Value {
  return (multiply(left, right, leaf) as Vector).reduce((sum, term) => add(sum, term, leaf));
}

export function transpose(columns: Matrix): Matrix {
  return columns[0].map((_, row) => columns.map((column) => column[row]));
}

const product: Evaluator = ([left, right], leaf, { args: [{ type: leftType }, { type: rightType }] }) => {
  const dotEach = (vectors: Matrix, other: Value) => vectors.map((vector) => dot(vector, other, leaf));
  if (leftType.kind === 'vector' && rightType.kind === 'matrix') return dotEach(right as Matrix, left);
  if (leftType.kind !== 'matrix' || rightType.kind === 'scalar') return multiply(left, right, leaf);
  const rows = transpose(left as Matrix);
  return rightType.kind === 'vector' ? dotEach(rows, right) : (right as Matrix).map((column) => dotEach(rows, column));
};

function division(operation: typeof divide): Evaluator {
  return (args, leaf) =>
    componentwise<Scalar>((a, b) => {
      if (isLowestInteger(a, leaf) && Number(b) === -1) refuse(`dividing ${a} by -1 overflows '${leaf.name}'`);
      return operation(a, b, leaf);
    }, args);
}

export function negate(value: Value, leaf: ScalarType): Value {
  return componentwise<number | bigint>(
    (a) => (isFloat(leaf) ? -a : isLowestInteger(a, leaf) ? a : wrapInteger(-BigInt(a), leaf)),
    [value],
  );
}

function bitwise(operation: (a: bigint, b: bigint) => bigint): Evaluator {
  return (args, leaf) =>
    componentwise<Scalar>((a, b = 0) => {
      const bits = operation(BigInt(a), BigInt(b));
      return leaf === BOOL ? bits !== 0n : wrapInteger(bits, leaf);
    }, args);
}

const shiftLeft: Evaluator = (args, leaf) =>
  componentwise<Scalar>((a, count) => {
    const exact = BigInt(a) << BigInt(Math.min(Number(count), 64));
    const result = leaf === ABSTRACT_INT ? BigInt.asIntN(64, exact) : wrapInteger(exact, leaf);
    return BigInt(result) === exact ? result : refuse(`shifting ${a} left by ${count} overflows '${leaf.name}'`);
  }, args);

function comparison(holds: (a: Scalar, b: Scalar) => boolean): Evaluator {
  return (args) => componentwise(holds, args);
}

export function operatorEvaluators(): Record<string, Evaluator> {
  return {
    '+': ([left, right], leaf) => add(left, right, leaf),
    '-': ([left, right], leaf) => subtract(left, right, leaf),
    '*': product,
    '/': division(divide),
    '%': division(remainder),
    'unary-': ([value], leaf) => negate(value, leaf),
    '!': (args) => componentwise((a) => !a, args),
    '~': bitwise((a) => ~a),
    '&': bitwise((a, b) => a & b),
    '|': bitwise((a, b) => a | b),
    '^': bitwise((a, b) => a ^ b),
    '<<': shiftLeft,
    '>>': bitwise((a, count) => a >> count),
    '==': comparison((a, b) => a === b),
    '!=': comparison((a, b) => a !== b),
    '<': comparison((a, b) => a < b),
    '<=': comparison((a, b) => a <= b),
    '>': comparison((a, b) => a > b),
    '>=': comparison((a, b) => a >= b),
  };
}
