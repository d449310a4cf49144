/** Core instructions that only kernels have, or to which OpenCL gives a stricter meaning. */
import type { Value } from '../../../ir/nodes.ts';
import { FLOAT } from '../../../ir/ops/definition.ts';
import { bool, scalarOf, u32 } from '../../../ir/types.ts';
import { constant } from '../../../ir/values.ts';
import type { Formula } from './arithmetic.ts';
import { arithmeticReaders, differ, direct, onFloats } from './arithmetic.ts';
import { atomicReaders } from './atomics.ts';
import { call } from './calls.ts';
import { extract, extractDynamic } from './composites.ts';
import type { EffectReaders, Emitter, ValueReader, ValueReaders } from './emitter.ts';
import { groupCopyEffects, groupCopyReaders } from './group-copies.ts';
import { libraryFunction } from './opencl/declared/index.ts';

const LEAST_NORMAL: Readonly<Record<number, number>> = { 16: 2 ** -14, 32: 2 ** -126, 64: 2 ** -1022 };

const isFinite: Formula = (emitter, x) => emitter.compare('lt', emitter.apply('abs', x), Infinity);

const isNormal: Formula = (emitter, x) =>
  emitter.and(
    isFinite(emitter, x),
    emitter.compare('ge', emitter.apply('abs', x), LEAST_NORMAL[scalarOf(x.type).bits]),
  );

const hasSignBit: Formula = (emitter, x) => emitter.compare('lt', emitter.asSigned(x), 0);

const unordered: Formula = (emitter, a, b) => emitter.or(emitter.compare('ne', a, a), emitter.compare('ne', b, b));

/** The remainder with the sign of the divisor. */
const modulo: Formula = (emitter, a, b) => {
  const remainder = emitter.apply('fmod', a, b);
  const signsDiffer = emitter.compare('ne', hasSignBit(emitter, remainder), hasSignBit(emitter, b));
  const needsShift = emitter.and(signsDiffer, emitter.compare('ne', remainder, 0));
  return emitter.apply('copysign', emitter.select(needsShift, emitter.add(remainder, b), remainder), b);
};

function component(axisOf: (emitter: Emitter) => Value, otherwise: ValueReader): ValueReader {
  return (emitter, type) =>
    emitter.globals.workItems.alongAxis(emitter, emitter.value(0), axisOf(emitter)) ?? otherwise(emitter, type);
}

/**
 * A function that the module only declares must be one of the library's. So is a helper that llvm-spirv has written
 * for an intrinsic, since those shift by the whole width and divide by zero.
 */
function callOrLibrary(core: ValueReaders): ValueReader {
  return (emitter, type) => {
    const { functions, annotations } = emitter.globals;
    const callee = emitter.word(0);
    const { linkName = '', name = linkName || `%${callee}` } = annotations.of(callee);
    const isDefined = functions.has(callee);
    const library = !isDefined || linkName.startsWith('spirv.llvm_') ? libraryFunction(linkName, core) : undefined;
    if (library) return library(emitter, type);
    return isDefined ? call(emitter, type) : emitter.fail(`the function '${name}' is not defined`);
  };
}

const floatTests = (): ValueReaders => ({
  IsFinite: onFloats(isFinite),
  IsNormal: onFloats(isNormal),
  SignBitSet: onFloats(hasSignBit),
  LessOrGreater: onFloats(differ),
  Ordered: onFloats((emitter, a, b) => emitter.not(unordered(emitter, a, b))),
  Unordered: onFloats(unordered),
});

export const kernelReaders = (): ValueReaders => ({
  ...groupCopyReaders(),
  FRem: direct('fmod', FLOAT),
  FMod: onFloats(modulo),
  ...floatTests(),
  CompositeExtract: component((emitter) => constant(u32, emitter.word(1)), extract),
  VectorExtractDynamic: component((emitter) => emitter.index(1), extractDynamic),
  FunctionCall: callOrLibrary({ ...arithmeticReaders(), ...atomicReaders(), ...floatTests() }),
  CopyObject: (emitter) => emitter.value(0),
  ExpectKHR: (emitter) => emitter.value(0),
});

export const kernelEffects = (): EffectReaders => ({
  ...groupCopyEffects(),
  AssumeTrueKHR: (emitter) => emitter.typed(0, bool),
});
