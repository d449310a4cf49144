/**
 * The stages after the fragment shader, as lowered IR for one pixel.
 *
 * One thread owns the pixel's tile, so a sample that is not covered is loaded and stored again as it was. Called in
 * uniform control flow of a kernel that runs in lockstep, all of this is whole vectors with no mask.
 */
import type { Builder } from '../../ir/builder.ts';
import type { Value } from '../../ir/nodes.ts';
import type { TexelFormat } from '../../ir/textures.ts';
import { texelFormat } from '../../ir/textures.ts';
import { f32, u32 } from '../../ir/types.ts';
import { constant } from '../../ir/values.ts';
import type { Scalars } from '../expansion.ts';
import { both } from '../expansion.ts';
import { writeColor } from './color.ts';
import { testSample } from './depth-stencil.ts';
import type { AttachmentName, OutputState } from './state.ts';
import { usedAttachments } from './state.ts';
import type { Texel } from './texel.ts';
import { sampleOf } from './texel.ts';

export interface Sample {
  /** A `u32` that is the same in every lane. */
  readonly index: Value;
  /** Where this is the constant `true`, what the sample held is loaded only if it is needed. */
  readonly covered: Value;
}

/** The state that changes from draw to draw. All are `f32` but the stencil reference. */
export interface DynamicState {
  readonly minDepth: Value;
  readonly maxDepth: Value;
  readonly stencilReference: Value;
  readonly blendConstant: Scalars;
}

/** Each has up to four components, of the target's `f32`, `i32` or `u32`. */
export interface FragmentColors {
  /** By location. */
  readonly colors: readonly (Scalars | undefined)[];
  /** The output with `@blend_src(1)`. */
  readonly secondSource?: Scalars | undefined;
}

/** A method's `pixel` is the number of its texel within an image, in `quads` order. */
export class OutputMerger {
  readonly #builder: Builder;
  readonly #state: OutputState;
  readonly #dynamic: DynamicState;
  readonly #memories: ReadonlyMap<AttachmentName, Value>;

  /** `memories` match `usedAttachments`. Each is bound to exactly the images of its attachment's samples. */
  constructor(builder: Builder, state: OutputState, memories: readonly Value[], dynamic: DynamicState) {
    this.#builder = builder;
    this.#state = state;
    this.#dynamic = dynamic;
    this.#memories = new Map(usedAttachments(state).map((name, slot) => [name, memories[slot]]));
  }

  /** Keeps the samples whose bit is set in a `u32`: the pipeline's `sampleMask`, or the shader's. */
  mask(samples: readonly Sample[], mask: Value): Sample[] {
    const builder = this.#builder;
    const all = 2 ** this.#state.sampleCount - 1;
    if (mask.kind === 'constant' && (mask.value & all) === all) return [...samples];
    const bitOf = (index: Value) => builder.and(mask, builder.shl(constant(u32, 1), index));
    return this.#narrow(samples, (index) => builder.compare('ne', bitOf(index), 0));
  }

  /** Keeps a share of the samples by the first colour's alpha, if the pipeline asks for that. */
  coverByAlpha(samples: readonly Sample[], { colors }: FragmentColors): readonly Sample[] {
    const builder = this.#builder;
    const alpha = colors[0]?.[3];
    if (!this.#state.alphaToCoverage || !alpha) return samples;
    const threshold = (index: Value) =>
      builder.div(builder.add(builder.convert(index, f32), 0.5), this.#state.sampleCount);
    return this.#narrow(samples, (index) => builder.compare('ge', builder.convert(alpha, f32), threshold(index)));
  }

  /** Keeps the samples that pass the depth and stencil tests, and writes nothing. `depths` are not yet clamped. */
  test(pixel: Value, samples: readonly Sample[], depths: Scalars, frontFacing: Value): Sample[] {
    return this.#test(pixel, samples, depths, frontFacing, false);
  }

  /** Like {@link test}, with the writes of depth and stencil. */
  testAndWrite(pixel: Value, samples: readonly Sample[], depths: Scalars, frontFacing: Value): Sample[] {
    return this.#test(pixel, samples, depths, frontFacing, true);
  }

  /** Samples that are given together share the work on their colour. */
  writeColors(pixel: Value, samples: readonly Sample[], { colors, secondSource = [] }: FragmentColors): void {
    for (const [location, target] of this.#state.targets.entries()) {
      const source = colors[location];
      if (!target || !source || !this.#memories.has(location)) continue;
      const { blendConstant } = this.#dynamic;
      const texelOf = (sample: Sample) => this.#texel(location, target.format, pixel, sample) as Texel;
      const texels = samples.map((sample) => ({ texel: texelOf(sample), covered: sample.covered }));
      writeColor(this.#builder, target, { source, secondSource, blendConstant }, texels);
    }
  }

  #test(pixel: Value, samples: readonly Sample[], depths: Scalars, frontFacing: Value, writes: boolean): Sample[] {
    const { depth } = this.#state;
    const { minDepth, maxDepth, stencilReference } = this.#dynamic;
    return samples.map((sample, position) => ({
      index: sample.index,
      covered: testSample(this.#builder, this.#state, {
        covered: sample.covered,
        // In this order of operands, a NaN becomes the least depth.
        depth: this.#builder.apply('min', this.#builder.apply('max', minDepth, depths[position]), maxDepth),
        frontFacing,
        stencilReference,
        depthTexel: depth && this.#texel('depth', depth.format, pixel, sample),
        stencilTexel: this.#texel('stencil', texelFormat('stencil8'), pixel, sample),
        writes,
      }),
    }));
  }

  #narrow(samples: readonly Sample[], keeps: (index: Value) => Value): Sample[] {
    return samples.map(({ index, covered }) => ({ index, covered: both(this.#builder, covered, keeps(index)) }));
  }

  #texel(name: AttachmentName, format: TexelFormat, pixel: Value, { index }: Sample): Texel | undefined {
    const memory = this.#memories.get(name);
    return memory && sampleOf(this.#builder, { memory, format, samples: this.#state.sampleCount }, pixel, index);
  }
}
