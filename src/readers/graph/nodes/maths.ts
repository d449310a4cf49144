/** Maths on floats, and on each component of vectors and colours. */
import type { Builder } from '../../../ir/builder.ts';
import type { Value } from '../../../ir/nodes.ts';
import type { OpName } from '../../../ir/ops/index.ts';
import { choice } from '../settings.ts';
import { FLOATS, node } from './definition.ts';

const COMPONENT_WISE = { dataTypes: FLOATS, outputs: { value: 'T' } } as const;

const unary = (op: OpName, summary: string) =>
  node({ ...COMPONENT_WISE, summary, inputs: { x: ['T', 0] }, emit: (builder, { x }) => builder.apply(op, x) });

const binary = (op: OpName, summary: string, defaultB = 0) =>
  node({
    ...COMPONENT_WISE,
    summary,
    inputs: { a: ['T', 0], b: ['T', defaultB] },
    emit: (builder, { a, b }) => builder.apply(op, a, b),
  });

/** Zero where `divisor` is. */
export function divideOrZero(builder: Builder, dividend: Value, divisor: Value): Value {
  return builder.select(builder.compare('ne', divisor, 0), builder.div(dividend, divisor), 0);
}

/** Eases a position from 0 to 1 in and out. */
export function ease(builder: Builder, position: Value): Value {
  return builder.mul(builder.mul(position, position), builder.add(builder.mul(position, -2), 3));
}

export const mathsNodes = () => ({
  add: binary('add', 'a + b'),
  subtract: binary('sub', 'a − b'),
  multiply: binary('mul', 'a × b', 1),
  divide: binary('div', 'a ÷ b', 1),
  power: binary('pow', 'a to the power b', 1),
  min: binary('minNumber', 'The lesser'),
  max: binary('maxNumber', 'The greater'),
  atan2: binary('atan2', 'The angle of the point (b, a)', 1),
  modulo: node({
    ...COMPONENT_WISE,
    summary: 'a − b × floor(a ÷ b)',
    inputs: { a: ['T', 0], b: ['T', 1] },
    emit: (builder, { a, b }) => builder.sub(a, builder.mul(b, builder.apply('floor', builder.div(a, b)))),
  }),
  multiplyAdd: node({
    ...COMPONENT_WISE,
    summary: 'a × b + c',
    inputs: { a: ['T', 0], b: ['T', 1], c: ['T', 0] },
    emit: (builder, { a, b, c }) => builder.apply('mulAdd', a, b, c),
  }),
  negate: unary('neg', '−x'),
  abs: unary('abs', 'The magnitude'),
  sign: unary('sign', '−1, 0 or 1'),
  floor: unary('floor', 'Rounds down'),
  ceil: unary('ceil', 'Rounds up'),
  round: unary('round', 'Rounds to the nearest, and a tie to even'),
  trunc: unary('trunc', 'Rounds towards zero'),
  fract: unary('fract', 'x − floor(x)'),
  sqrt: unary('sqrt', 'The square root'),
  exp: unary('exp', 'e to the power x'),
  log: unary('log', 'The natural logarithm'),
  sin: unary('sin', 'The sine'),
  cos: unary('cos', 'The cosine'),
  tan: unary('tan', 'The tangent'),
  asin: unary('asin', 'The inverse sine'),
  acos: unary('acos', 'The inverse cosine'),
  atan: unary('atan', 'The inverse tangent'),
  tanh: unary('tanh', 'The hyperbolic tangent'),
  radians: unary('radians', 'Degrees to radians'),
  degrees: unary('degrees', 'Radians to degrees'),
  mix: node({
    ...COMPONENT_WISE,
    summary: 'a where the factor is 0 and b where it is 1; the factor is not clamped',
    inputs: { a: ['T', 0], b: ['T', 1], factor: ['float', 0.5] },
    emit: (builder, { a, b, factor }) =>
      builder.apply('mix', a, b, a.type.kind === 'vector' ? builder.splat(factor, a.type.count) : factor),
  }),
  clamp: node({
    ...COMPONENT_WISE,
    summary: 'min(max(x, min), max)',
    inputs: { x: ['T', 0], min: ['T', 0], max: ['T', 1] },
    emit: (builder, { x, min, max }) => builder.apply('minNumber', builder.apply('maxNumber', x, min), max),
  }),
  mapRange: node({
    ...COMPONENT_WISE,
    summary: 'Takes x from one range to another; an empty first range gives toMin',
    inputs: { x: ['T', 0], fromMin: ['T', 0], fromMax: ['T', 1], toMin: ['T', 0], toMax: ['T', 1] },
    settings: { interpolation: choice('linear', 'clamped', 'smooth') },
    emit(builder, { x, fromMin, fromMax, toMin, toMax }, { settings: { interpolation } }) {
      let position = divideOrZero(builder, builder.sub(x, fromMin), builder.sub(fromMax, fromMin));
      if (interpolation !== 'linear') position = builder.apply('saturate', position);
      if (interpolation === 'smooth') position = ease(builder, position);
      return builder.apply('mix', toMin, toMax, position);
    },
  }),
});
