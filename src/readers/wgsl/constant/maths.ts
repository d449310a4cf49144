/** The numeric builtins. Those that the specification defines by a formula round, and may overflow, at each step of it. */

import { roundTiesToEven } from '../../../base/float16.ts';
import type { Value } from '../tree.ts';
import { ABSTRACT_FLOAT, F16, F32, isFloat, type ScalarType } from '../types.ts';
import { componentwise, convertScalar, refuse, roundFloat, type Scalar, scaleByPowerOfTwo } from './numbers.ts';
import {
  add,
  divide,
  dot,
  type Evaluator,
  type Matrix,
  multiply,
  negate,
  subtract,
  transpose,
  type Vector,
} from './operators.ts';

function real(operation: (...args: number[]) => number): Evaluator {
  return (args, leaf, { name }) =>
    componentwise<number>((...scalars) => {
      const result = operation(...scalars);
      return Number.isFinite(result)
        ? roundFloat(result, leaf)
        : refuse(`${name}(${scalars.join(', ')}) is not finite`);
    }, args);
}

const min = <Operand extends Scalar>(a: Operand, b: Operand) => (b < a ? b : a);
const max = <Operand extends Scalar>(a: Operand, b: Operand) => (a < b ? b : a);
export const clamp = <Operand extends Scalar>(a: Operand, low: Operand, high: Operand) => min(max(a, low), high);

function length(value: Value, leaf: ScalarType): number {
  return typeof value === 'number' ? Math.abs(value) : roundFloat(Math.sqrt(dot(value, value, leaf) as number), leaf);
}

function determinant(columns: Matrix, leaf: ScalarType): Value {
  if (columns.length === 1) return columns[0][0];
  const terms = columns.map((column, i) => {
    const minor = columns.filter((_, other) => other !== i).map((other) => other.slice(1));
    return multiply(column[0], determinant(minor, leaf), leaf);
  });
  return terms.reduce((sum, term, i) => (i % 2 ? subtract : add)(sum, term, leaf));
}

const cross: Evaluator = (args, leaf) => {
  const [a, b] = args as Matrix;
  const term = (i: number, j: number) => subtract(multiply(a[i], b[j], leaf), multiply(a[j], b[i], leaf), leaf);
  return [term(1, 2), term(2, 0), term(0, 1)];
};

const refract: Evaluator = ([incident, normal, ratio], leaf) => {
  const cosine = dot(normal, incident, leaf);
  const sineSquared = subtract(1, multiply(cosine, cosine, leaf), leaf);
  const k = subtract(1, multiply(multiply(ratio, ratio, leaf), sineSquared, leaf), leaf) as number;
  if (k < 0) return (incident as Vector).map(() => 0);
  const scale = add(multiply(ratio, cosine, leaf), roundFloat(Math.sqrt(k), leaf), leaf);
  return subtract(multiply(ratio, incident, leaf), multiply(scale, normal, leaf), leaf);
};

const smoothstep: Evaluator = ([low, high, x], leaf) => {
  const ratio = divide(subtract(x, low, leaf), subtract(high, low, leaf), leaf);
  const t = componentwise<number>(clamp, [ratio, 0, 1]);
  return multiply(multiply(t, t, leaf), subtract(3, multiply(2, t, leaf), leaf), leaf);
};

/** The exponent that scales a non-zero value into [0.5, 1). */
function binaryExponent(value: number): number {
  if (value === 0) return 0;
  const estimate = Math.floor(Math.log2(Math.abs(value))) + 1;
  const fraction = Math.abs(scaleByPowerOfTwo(value, -estimate));
  return fraction < 0.5 ? estimate - 1 : fraction >= 1 ? estimate + 1 : estimate;
}

const frexp: Evaluator = (args, leaf) => [
  componentwise<number>((x) => scaleByPowerOfTwo(x, -binaryExponent(x)), args),
  componentwise<number>((x) => (leaf === ABSTRACT_FLOAT ? BigInt(binaryExponent(x)) : binaryExponent(x)), args),
];

function sign(value: number | bigint): Value {
  return typeof value === 'bigint' ? clamp<bigint>(value, -1n, 1n) : Math.sign(value);
}

export function mathsEvaluators(): Record<string, Evaluator> {
  return {
    abs: (args, leaf) =>
      componentwise<number>((x) => (isFloat(leaf) ? Math.abs(x) : x < 0 ? negate(x, leaf) : x), args),
    acos: real(Math.acos),
    acosh: real(Math.acosh),
    all: ([value]) => [value].flat().every(Boolean),
    any: ([value]) => [value].flat().some(Boolean),
    asin: real(Math.asin),
    asinh: real(Math.asinh),
    atan: real(Math.atan),
    atan2: real(Math.atan2),
    atanh: real(Math.atanh),
    ceil: real(Math.ceil),
    clamp: (args) => componentwise<Scalar>(clamp, args),
    cos: real(Math.cos),
    cosh: real(Math.cosh),
    cross,
    degrees: real((x) => x * (180 / Math.PI)),
    determinant: ([columns], leaf) => determinant(columns as Matrix, leaf),
    distance: ([a, b], leaf) => length(subtract(a, b, leaf), leaf),
    dot: ([a, b], leaf) => dot(a, b, leaf),
    exp: real(Math.exp),
    exp2: real((x) => 2 ** x),
    faceForward: ([a, b, c], leaf) => ((dot(b, c, leaf) as number) < 0 ? a : negate(a, leaf)),
    floor: real(Math.floor),
    fma: ([a, b, c], leaf) => add(multiply(a, b, leaf), c, leaf),
    fract: real((x) => x - Math.floor(x)),
    frexp,
    inverseSqrt: real((x) => 1 / Math.sqrt(x)),
    ldexp: real((x, exponent) => scaleByPowerOfTwo(x, Number(exponent))),
    length: ([value], leaf) => length(value, leaf),
    log: real(Math.log),
    log2: real(Math.log2),
    max: (args) => componentwise<Scalar>(max, args),
    min: (args) => componentwise<Scalar>(min, args),
    mix: ([a, b, t], leaf) => add(multiply(a, subtract(1, t, leaf), leaf), multiply(b, t, leaf), leaf),
    modf: (args) => [componentwise<number>((x) => x - Math.trunc(x), args), componentwise<number>(Math.trunc, args)],
    normalize: ([value], leaf) => divide(value, length(value, leaf), leaf),
    pow: real((x, y) => (x < 0 || (x === 0 && y <= 0) ? NaN : x ** y)),
    quantizeToF16: (args) => componentwise<number>((x) => convertScalar(x, F32, F16), args),
    radians: real((x) => x * (Math.PI / 180)),
    reflect: ([a, b], leaf) => subtract(a, multiply(multiply(2, dot(b, a, leaf), leaf), b, leaf), leaf),
    refract,
    round: real(roundTiesToEven),
    saturate: real((x) => clamp<number>(x, 0, 1)),
    select: (args) => componentwise<Scalar>((ifFalse, ifTrue, condition) => (condition ? ifTrue : ifFalse), args),
    sign: (args) => componentwise(sign, args),
    sin: real(Math.sin),
    sinh: real(Math.sinh),
    smoothstep,
    sqrt: real(Math.sqrt),
    step: real((edge, x) => (edge <= x ? 1 : 0)),
    tan: real(Math.tan),
    tanh: real(Math.tanh),
    transpose: ([columns]) => transpose(columns as Matrix),
    trunc: real(Math.trunc),
  };
}
