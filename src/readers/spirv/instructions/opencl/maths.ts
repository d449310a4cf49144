/** The maths functions of `OpenCL.std`. */
import type { Value } from '../../../../ir/nodes.ts';
import { FLOAT, INTEGER } from '../../../../ir/ops/definition.ts';
import type { OpName } from '../../../../ir/ops/index.ts';
import type { Type } from '../../../../ir/types.ts';
import { f32, i32, scalarOf, withScalar } from '../../../../ir/types.ts';
import { addressAt, pointeeAt, storeAt } from '../addresses.ts';
import type { Formula } from '../arithmetic.ts';
import type { Emitter, ValueReader, ValueReaders } from '../emitter.ts';

/** The bit `Fast` of `FPFastMathMode`. */
const FAST = 0x10;

type Recipe = Formula | OpName;

/** Those that are the IR's op of the same name. */
const SAME_NAME = `acospi asinpi atanpi atan2pi cospi sinpi tanpi cbrt erf erfc exp10 expm1 log10 log1p lgamma tgamma hypot
  powr ceil floor trunc sqrt fma copysign fdim maxmag minmag nextafter logb fmod remainder`;

const RENAMED: Readonly<Record<string, OpName>> = {
  acos: 'preciseAcos',
  acosh: 'preciseAcosh',
  asin: 'preciseAsin',
  asinh: 'preciseAsinh',
  atan: 'preciseAtan',
  atan2: 'preciseAtan2',
  atanh: 'preciseAtanh',
  cos: 'preciseCos',
  cosh: 'preciseCosh',
  sin: 'preciseSin',
  sinh: 'preciseSinh',
  tan: 'preciseTan',
  tanh: 'preciseTanh',
  exp: 'preciseExp',
  exp2: 'preciseExp2',
  log: 'preciseLog',
  log2: 'preciseLog2',
  pow: 'precisePow',
  rsqrt: 'inverseSqrt',
  fmax: 'maxNumber',
  fmin: 'minNumber',
  fabs: 'abs',
  mad: 'mulAdd',
  rint: 'round',
  round: 'roundAway',
};

const reciprocal: Formula = (emitter, x) => emitter.div(emitter.operand(x.type, 1), x);
const fastExp10: Formula = (emitter, x) => emitter.apply('exp2', emitter.mul(x, Math.LN10 * Math.LOG2E));
const fastLog10: Formula = (emitter, x) => emitter.mul(emitter.apply('log2', x), Math.LN2 * Math.LOG10E);

/** WGSL's `pow` takes no negative base. */
const fastPow: Formula = (emitter, x, y) => {
  const magnitude = emitter.apply('pow', emitter.apply('abs', x), y);
  const isOdd = emitter.compare('eq', emitter.apply('fract', emitter.mul(y, 0.5)), 0.5);
  return emitter.select(emitter.and(isOdd, emitter.compare('lt', x, 0)), emitter.apply('neg', magnitude), magnitude);
};

/**
 * What meets the limits of `-cl-fast-relaxed-math` in single precision. The fast `tan` of a large angle does not, and
 * nor does `fastLog10`.
 */
const RELAXED: Readonly<Record<string, Recipe | undefined>> = {
  acos: 'acos',
  acosh: 'acosh',
  asin: 'asin',
  asinh: 'asinh',
  atan: 'atan',
  atan2: 'atan2',
  atanh: 'atanh',
  cos: 'cos',
  cosh: 'cosh',
  sin: 'sin',
  sinh: 'sinh',
  tanh: 'tanh',
  exp: 'exp',
  exp2: 'exp2',
  exp10: fastExp10,
  log: 'log',
  log2: 'log2',
  fmax: 'max',
  fmin: 'min',
  pow: fastPow,
  powr: 'pow',
};

/** The functions with the prefix `native_`, whose accuracy is the implementation's choice. */
const NATIVE: Readonly<Record<string, Recipe>> = {
  cos: 'cos',
  sin: 'sin',
  tan: 'tan',
  exp: 'exp',
  exp2: 'exp2',
  exp10: fastExp10,
  log: 'log',
  log2: 'log2',
  log10: fastLog10,
  powr: 'pow',
  sqrt: 'sqrt',
  rsqrt: 'inverseSqrt',
  divide: 'div',
  recip: reciprocal,
};

/** Those with `half_` must be within 8192 ulp for angles of up to 2^16, and have the usual special values. */
const HALF: typeof NATIVE = { ...NATIVE, cos: 'preciseCos', sin: 'preciseSin', tan: 'preciseTan', powr: 'powr' };

function follow(emitter: Emitter, recipe: Recipe, type: Type, operands: Value[]): Value {
  return typeof recipe === 'string' ? emitter.emit(recipe, type, operands) : recipe(emitter, ...operands);
}

function isRelaxed({ globals, instruction }: Emitter, type: Type): boolean {
  const mode = globals.annotations.of(instruction.word(1)).get('FPFastMathMode') ?? 0;
  return (globals.relaxedMath || (mode & FAST) !== 0) && scalarOf(type) === f32;
}

/** The function of this name, as accurate as the instruction must be. */
function compute(emitter: Emitter, name: string, operands: Value[]): Value {
  const { type } = operands[0];
  const relaxed = isRelaxed(emitter, type) ? RELAXED[name] : undefined;
  return follow(emitter, relaxed ?? RENAMED[name] ?? (name as OpName), type, operands);
}

function withPrefix(prefix: string, recipes: typeof NATIVE): [string, ValueReader][] {
  return Object.entries(recipes).map(([name, recipe]) => [
    prefix + name,
    (emitter, type) => follow(emitter, recipe, type, emitter.values(FLOAT)),
  ]);
}

function withInteger(op: OpName): ValueReader {
  return (emitter) => emitter.apply(op, emitter.value(0, FLOAT), emitter.bitcast(emitter.value(1, INTEGER), i32));
}

function integerOf(emitter: Emitter, op: OpName, ...operands: Value[]): Value {
  return emitter.emit(op, withScalar(operands[0].type, i32), operands);
}

/** Stores a result through the pointer that is an operand. An integer takes the signedness of its place. */
export function storeResult(emitter: Emitter, operand: number, value: Value): void {
  const { type } = pointeeAt(emitter, operand);
  const stored = scalarOf(value.type) === i32 ? emitter.bitcast(value, emitter.scalarIn(type, INTEGER)) : value;
  emitter.expect(type, stored.type);
  storeAt(emitter, addressAt(emitter, operand), stored);
}

/** The last operand points to the place for a second result. */
function withSecondResult(first: Recipe, second: Formula): ValueReader {
  return (emitter, type) => {
    emitter.scalarIn(type, FLOAT);
    const operands = emitter.wordsFrom(1).map((_, index) => emitter.typed(index, type));
    storeResult(emitter, operands.length, second(emitter, ...operands));
    return follow(emitter, first, type, operands);
  };
}

export const sine: Formula = (emitter, x) => compute(emitter, 'sin', [x]);
export const cosine: Formula = (emitter, x) => compute(emitter, 'cos', [x]);

/** A quiet NaN, with as much of the operand as fits in its significand. */
const nan: ValueReader = (emitter, type) => {
  const [code, scalar] = [emitter.value(0, INTEGER), emitter.scalarIn(type, FLOAT)];
  const infinity = emitter.bitcast(emitter.operand(type, Infinity), scalarOf(code.type));
  const payload = emitter.shr(emitter.shl(code, 1), 1);
  return emitter.bitcast(emitter.or(emitter.or(infinity, emitter.shr(infinity, 1)), payload), scalar);
};

export const mathsReaders = (): ValueReaders => ({
  ...Object.fromEntries([
    ...[...SAME_NAME.split(/\s+/), ...Object.keys(RENAMED)].map((name): [string, ValueReader] => [
      name,
      (emitter) => compute(emitter, name, emitter.values(FLOAT)),
    ]),
    ...withPrefix('native_', NATIVE),
    ...withPrefix('half_', HALF),
  ]),
  ldexp: withInteger('ldexp'),
  pown: withInteger('pown'),
  rootn: withInteger('rootn'),
  ilogb: (emitter, type) =>
    emitter.bitcast(integerOf(emitter, 'ilogb', emitter.value(0, FLOAT)), emitter.scalarIn(type, INTEGER)),
  nan,
  fract: withSecondResult('preciseFract', (emitter, x) => emitter.apply('floor', x)),
  modf: withSecondResult('preciseModfFraction', (emitter, x) => emitter.apply('trunc', x)),
  frexp: withSecondResult('frexpFraction', (emitter, x) => integerOf(emitter, 'frexpExponent', x)),
  lgamma_r: withSecondResult('lgamma', (emitter, x) => integerOf(emitter, 'gammaSign', x)),
  remquo: withSecondResult('remainder', (emitter, x, y) => integerOf(emitter, 'remainderQuotient', x, y)),
  sincos: withSecondResult(sine, cosine),
});
