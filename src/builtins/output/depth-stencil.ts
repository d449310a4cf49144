/** The depth and stencil tests of one sample, and their writes. */
import type { Builder } from '../../ir/builder.ts';
import { COMPARISON_OF } from '../../ir/comparisons.ts';
import type { Value } from '../../ir/nodes.ts';
import type { CompareFunction } from '../../ir/textures.ts';
import { bool, f32, i32, u32 } from '../../ir/types.ts';
import { constant, FALSE, TRUE } from '../../ir/values.ts';
import { both } from '../expansion.ts';
import { encodeTexel } from '../texels/index.ts';
import type { DepthState, OutputState, StencilFace, StencilState } from './state.ts';
import { STENCIL_BITS, writesStencil } from './state.ts';
import type { Texel } from './texel.ts';
import { mergeBits } from './texel.ts';

export interface TestedSample {
  readonly covered: Value;
  /** Within the viewport's range. */
  readonly depth: Value;
  readonly frontFacing: Value;
  readonly stencilReference: Value;
  /** Each is absent if the state neither reads nor writes it. */
  readonly depthTexel: Texel | undefined;
  readonly stencilTexel: Texel | undefined;
  readonly writes: boolean;
}

/** Gives whether the sample is still covered. */
export function testSample(builder: Builder, { depth, stencil }: OutputState, sample: TestedSample): Value {
  const words = depth ? encodeTexel(builder, depth.format, [sample.depth]) : [];
  const depthPassed = depth ? testDepth(builder, depth, words[0], sample) : TRUE;
  const stencilPassed = stencil ? testStencil(builder, stencil, depthPassed, sample) : TRUE;
  const passed = both(builder, sample.covered, both(builder, depthPassed, stencilPassed));
  if (sample.writes && depth?.writes) sample.depthTexel?.replace(words, passed);
  return passed;
}

/** `depth16unorm` compares what would be stored, so that a surface drawn twice is equal to itself. */
function testDepth(builder: Builder, { compare, format }: DepthState, word: Value, sample: TestedSample): Value {
  const type = format.encoding === 'float' ? f32 : i32;
  return test(builder, compare, () => [word, storedIn(sample.depthTexel)].map((x) => builder.bitcast(x, type)));
}

function testStencil(builder: Builder, state: StencilState, depthPassed: Value, sample: TestedSample): Value {
  const texel = sample.stencilTexel;
  const stored = texel ? storedIn(texel) : constant(u32, 0);
  const reference = builder.and(sample.stencilReference, STENCIL_BITS);
  const writes = sample.writes && writesStencil(state);
  const masked = (x: Value) => builder.bitcast(builder.and(x, state.readMask & STENCIL_BITS), i32);
  const run = (face: StencilFace): Value[] => {
    const passed = test(builder, face.compare, () => [reference, stored].map(masked));
    if (!writes) return [passed, stored];
    const after = (operation: GPUStencilOperation) => operate(builder, operation, stored, reference);
    const ifPassed = builder.select(depthPassed, after(face.passOp), after(face.depthFailOp));
    return [passed, builder.select(passed, ifPassed, after(face.failOp))];
  };
  const [passed, updated] = areAlike(state.front, state.back)
    ? run(state.front)
    : builder.if(
        sample.frontFacing,
        [bool, u32],
        () => run(state.front),
        () => run(state.back),
      );
  const mask = state.writeMask & STENCIL_BITS;
  if (writes)
    texel?.replace([mask === STENCIL_BITS ? updated : mergeBits(builder, updated, stored, mask)], sample.covered);
  return passed;
}

function areAlike(a: StencilFace, b: StencilFace): boolean {
  return a.compare === b.compare && a.failOp === b.failOp && a.depthFailOp === b.depthFailOp && a.passOp === b.passOp;
}

function storedIn(texel: Texel | undefined): Value {
  return (texel as Texel).words[0];
}

function test(builder: Builder, compare: CompareFunction, operands: () => Value[]): Value {
  const comparison = COMPARISON_OF[compare];
  if (typeof comparison === 'number') return comparison ? TRUE : FALSE;
  const [fresh, stored] = operands();
  return builder.compare(comparison, fresh, stored);
}

/** Only the low byte of the result counts, so what wraps needs no mask. */
function operate(builder: Builder, operation: GPUStencilOperation, stored: Value, reference: Value): Value {
  switch (operation) {
    case 'keep':
      return stored;
    case 'zero':
      return constant(u32, 0);
    case 'replace':
      return reference;
    case 'invert':
      return builder.not(stored);
    case 'increment-clamp':
      return builder.apply('min', builder.add(stored, 1), STENCIL_BITS);
    case 'decrement-clamp':
      return builder.sub(builder.apply('max', stored, 1), 1);
    case 'increment-wrap':
      return builder.add(stored, 1);
    case 'decrement-wrap':
      return builder.sub(stored, 1);
  }
}
