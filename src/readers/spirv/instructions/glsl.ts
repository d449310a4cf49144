/** The extended instructions of `GLSL.std.450`. */
import type { Value } from '../../../ir/nodes.ts';
import { FLOAT, INTEGER } from '../../../ir/ops/definition.ts';
import type { OpName } from '../../../ir/ops/index.ts';
import type { Type } from '../../../ir/types.ts';
import { f32, i32, scalarOf, u32, vector, withScalar } from '../../../ir/types.ts';
import { integerType } from '../types.ts';
import { direct, onFloats, onIntegers, pairOf } from './arithmetic.ts';
import type { Emitter, ValueReader, ValueReaders } from './emitter.ts';
import { matrixInverse } from './matrices.ts';
import { asPointer, pointeeOf, storeThrough, throughPointer, trace } from './memory.ts';

/** Those that are the IR's op of the same name, but for its first letter. */
const SAME_NAME = `Round Trunc Floor Ceil Fract Radians Degrees Sin Cos Tan Asin Acos Atan Sinh Cosh Tanh Asinh Acosh Atanh
  Atan2 Pow Exp Log Exp2 Log2 Sqrt InverseSqrt Step Length Distance Normalize FaceForward Reflect`;

function pack(op: OpName): ValueReader {
  return (emitter, type) => emitter.bitcast(emitter.emit(op, u32, emitter.values()), emitter.scalarIn(type, INTEGER));
}

function unpack(op: OpName): ValueReader {
  return (emitter, type) => emitter.emit(op, type, [emitter.bitcast(emitter.value(0, INTEGER), u32)]);
}

/** The result may be of another size than the operand, and is -1 where there is no such bit. */
function findBit(op: OpName, signed: boolean): ValueReader {
  return (emitter, type) => {
    const value = emitter.value(0, INTEGER);
    const { bits } = scalarOf(value.type);
    const position = emitter.apply(op, emitter.bitcast(value, integerType(signed, bits)));
    return emitter.convert(emitter.bitcast(position, integerType(true, bits)), emitter.scalarIn(type, INTEGER));
  };
}

function exponentOf(emitter: Emitter, x: Value, type: Type): Value {
  return emitter.convert(emitter.emit('frexpExponent', withScalar(x.type, i32), [x]), emitter.scalarIn(type, INTEGER));
}

const modf: ValueReader = (emitter) => {
  const x = emitter.value(0, FLOAT);
  storeThrough(emitter, 1, emitter.apply('trunc', x));
  return emitter.apply('modfFraction', x);
};

const frexp: ValueReader = (emitter) => {
  const x = emitter.value(0, FLOAT);
  storeThrough(emitter, 1, exponentOf(emitter, x, pointeeOf(emitter, 1)));
  return emitter.apply('frexpFraction', x);
};

const modfStruct: ValueReader = (emitter, type) => {
  const x = emitter.value(0, FLOAT);
  return emitter.emit('construct', type, [emitter.apply('modfFraction', x), emitter.apply('trunc', x)]);
};

const frexpStruct: ValueReader = (emitter, type) => {
  const x = emitter.value(0, FLOAT);
  const exponent = exponentOf(emitter, x, pairOf(emitter, type)[1]);
  return emitter.emit('construct', type, [emitter.apply('frexpFraction', x), exponent]);
};

const cross: ValueReader = (emitter, type) => {
  emitter.expect(type, vector(emitter.scalarIn(type, FLOAT), 3));
  return emitter.emit('cross', type, emitter.values());
};

/** The ratio may be of another size than the vectors. */
const refract = onFloats((emitter, incident, normal, ratio) =>
  emitter.apply('refract', incident, normal, emitter.convert(ratio, scalarOf(incident.type))),
);

/** Interpolates the whole input afresh, and takes the part that the pointer names. */
function interpolate(place: (emitter: Emitter) => Value[]): ValueReader {
  return (emitter, type) =>
    throughPointer(emitter, 0, 'read', type, (pointer) => {
      const { root, path } = trace(pointer);
      const found = root.kind === 'variable' ? emitter.globals.interfaces.get(root) : undefined;
      if (!found?.isInput) return emitter.fail('only an input can be interpolated');
      emitter.scalarIn(pointer.type.layout.type, FLOAT);
      const member = asPointer(emitter, root).type.layout.kind === 'struct' ? path.shift() : undefined;
      const input = found.parts[member?.kind === 'constant' ? member.value : 0];
      const whole = emitter.emit('interpolate', input.type, place(emitter), input);
      return path.reduce((value, index) => emitter.extract(value, index), whole);
    });
}

export const glslReaders = (): ValueReaders => ({
  ...Object.fromEntries(
    SAME_NAME.split(/\s+/).map((name) => [name, direct((name[0].toLowerCase() + name.slice(1)) as OpName, FLOAT)]),
  ),
  RoundEven: direct('round'),
  FAbs: direct('abs', FLOAT),
  FSign: direct('sign', FLOAT),
  FMin: direct('minNumber'),
  FMax: direct('maxNumber'),
  FClamp: direct('clamp', FLOAT),
  NMin: direct('minNumber'),
  NMax: direct('maxNumber'),
  NClamp: onFloats((emitter, x, low, high) => emitter.apply('minNumber', emitter.apply('maxNumber', x, low), high)),
  FMix: direct('mix'),
  SmoothStep: direct('smoothstep'),
  Fma: direct('mulAdd'),
  Cross: cross,
  Refract: refract,
  Determinant: direct('determinant'),
  MatrixInverse: matrixInverse,
  Modf: modf,
  ModfStruct: modfStruct,
  Frexp: frexp,
  FrexpStruct: frexpStruct,
  Ldexp: (emitter) => emitter.apply('ldexp', emitter.value(0, FLOAT), emitter.convert(emitter.value(1, INTEGER), i32)),

  SAbs: onIntegers('signed', 'abs'),
  SSign: onIntegers('signed', 'sign'),
  SMin: onIntegers('signed', 'min'),
  SMax: onIntegers('signed', 'max'),
  SClamp: onIntegers('signed', 'clamp'),
  UMin: onIntegers('unsigned', 'min'),
  UMax: onIntegers('unsigned', 'max'),
  UClamp: onIntegers('unsigned', 'clamp'),
  FindILsb: findBit('firstTrailingBit', false),
  FindSMsb: findBit('firstLeadingBit', true),
  FindUMsb: findBit('firstLeadingBit', false),

  PackSnorm4x8: pack('pack4x8snorm'),
  PackUnorm4x8: pack('pack4x8unorm'),
  PackSnorm2x16: pack('pack2x16snorm'),
  PackUnorm2x16: pack('pack2x16unorm'),
  PackHalf2x16: pack('pack2x16float'),
  PackDouble2x32: direct('repack', INTEGER),
  UnpackSnorm4x8: unpack('unpack4x8snorm'),
  UnpackUnorm4x8: unpack('unpack4x8unorm'),
  UnpackSnorm2x16: unpack('unpack2x16snorm'),
  UnpackUnorm2x16: unpack('unpack2x16unorm'),
  UnpackHalf2x16: unpack('unpack2x16float'),
  UnpackDouble2x32: direct('repack', FLOAT),

  InterpolateAtCentroid: interpolate(() => []),
  InterpolateAtSample: interpolate((emitter) => [emitter.bitcast(emitter.index(1), u32)]),
  InterpolateAtOffset: interpolate((emitter) => [emitter.convert(emitter.value(1, FLOAT), f32)]),
});
