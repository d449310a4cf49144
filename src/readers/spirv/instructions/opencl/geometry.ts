/** The common and the geometric functions of `OpenCL.std`. */
import type { Value } from '../../../../ir/nodes.ts';
import { FLOAT, lengthOf } from '../../../../ir/ops/definition.ts';
import { scalarOf, vector } from '../../../../ir/types.ts';
import { zero } from '../../../../ir/values.ts';
import type { Formula } from '../arithmetic.ts';
import { direct, onFloats } from '../arithmetic.ts';
import type { ValueReader, ValueReaders } from '../emitter.ts';

/** A zero keeps its sign, and a NaN gives zero. */
const sign: Formula = (emitter, x) => emitter.select(emitter.compare('eq', x, 0), x, emitter.apply('sign', x));

/** A fourth component is ignored, and is zero in the result. */
const cross: ValueReader = (emitter, type) => {
  const scalar = emitter.scalarIn(type, FLOAT);
  if (lengthOf(type) !== 4) emitter.expect(type, vector(scalar, 3));
  const spatial = (value: Value) => emitter.emit('shuffle', vector(scalar, 3), [value], [0, 1, 2]);
  const product = emitter.apply('cross', spatial(emitter.typed(0, type)), spatial(emitter.typed(1, type)));
  return lengthOf(type) === 4 ? emitter.emit('construct', type, [...emitter.partsOf(product), zero(scalar)]) : product;
};

const fastNormalize: Formula = (emitter, p) => {
  const square = emitter.emit('dot', scalarOf(p.type), [p, p]);
  return emitter.select(emitter.compare('eq', square, 0), p, emitter.apply('normalize', p));
};

const preciseDistance: Formula = (emitter, a, b) =>
  emitter.emit('preciseLength', scalarOf(a.type), [emitter.sub(a, b)]);

export const geometryReaders = (): ValueReaders => ({
  fclamp: onFloats((emitter, x, low, high) => emitter.apply('minNumber', emitter.apply('maxNumber', x, low), high)),
  fmax_common: direct('max', FLOAT),
  fmin_common: direct('min', FLOAT),
  degrees: direct('degrees'),
  radians: direct('radians'),
  mix: onFloats((emitter, x, y, weight) => emitter.apply('mulAdd', emitter.sub(y, x), weight, x)),
  step: onFloats((emitter, edge, x) => emitter.select(emitter.compare('lt', x, edge), emitter.operand(x.type, 0), 1)),
  smoothstep: direct('smoothstep'),
  sign: onFloats(sign),

  cross,
  length: direct('preciseLength'),
  distance: onFloats(preciseDistance),
  normalize: direct('preciseNormalize'),
  fast_length: direct('length'),
  fast_distance: direct('distance'),
  fast_normalize: onFloats(fastNormalize),
});
