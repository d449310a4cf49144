/**
 * OpenCL's `read_image` with a sampler, by the formulas of its specification, in terms of loads.
 *
 * A sampler is the word that the `CLK_` constants make, so it may travel as a number does. Each choice is made on its
 * bits, and folds away once the sampler is known.
 */
import type { Builder } from '../../../../ir/builder.ts';
import type { Value } from '../../../../ir/nodes.ts';
import { SAMPLER_BITS } from '../../../../ir/opencl-images.ts';
import { f32, i32, scalarOf, u32 } from '../../../../ir/types.ts';
import { TRUE } from '../../../../ir/values.ts';

export interface SampledTexels {
  /** An `i32` for each axis. */
  readonly extent: readonly Value[];
  readonly border: Value;
  /** Takes indices that lie in the image. */
  load(indices: Value[]): Value;
}

interface Index {
  readonly clamped: Value;
  readonly isBorder: Value;
}

export class Sampling {
  readonly #builder: Builder;
  readonly #sampler: Value;
  readonly #mode: Value;
  readonly #texels: SampledTexels;

  constructor(builder: Builder, sampler: Value, texels: SampledTexels) {
    this.#builder = builder;
    this.#sampler = sampler;
    this.#mode = builder.and(sampler, SAMPLER_BITS.addressMask);
    this.#texels = texels;
  }

  /** OpenCL filters only where the coordinates and the channels are both floats. */
  read(coordinates: readonly Value[]): Value {
    const builder = this.#builder;
    const { type } = this.#texels.border;
    if (coordinates[0].type !== f32) return this.#fetch(coordinates.map((index, axis) => this.#address(index, axis)));
    const positions = coordinates.map((coordinate, axis) => this.#position(coordinate, axis));
    const nearest = () =>
      this.#fetch(positions.map((u, axis) => this.#address(builder.convert(builder.apply('floor', u), i32), axis)));
    if (scalarOf(type) !== f32) return nearest();
    return builder.if(
      this.#has(SAMPLER_BITS.linear),
      [type],
      () => [this.#linear(positions)],
      () => [nearest()],
    )[0];
  }

  #has(bit: number): Value {
    return this.#builder.compare('ne', this.#builder.and(this.#sampler, bit), 0);
  }

  #is(mode: keyof typeof SAMPLER_BITS.addressModes): Value {
    return this.#builder.compare('eq', this.#mode, SAMPLER_BITS.addressModes[mode]);
  }

  /** In texels, and no further outside the image than it takes to meet only the edge or the border. */
  #position(s: Value, axis: number): Value {
    const builder = this.#builder;
    const size = builder.convert(this.#texels.extent[axis], f32);
    const repeated = builder.sub(s, builder.apply('floor', s));
    const mirrored = builder.apply('abs', builder.sub(s, builder.mul(builder.apply('round', builder.mul(s, 0.5)), 2)));
    const wrapped = builder.select(
      this.#is('repeat'),
      repeated,
      builder.select(this.#is('mirror-repeat'), mirrored, s),
    );
    const u = builder.select(this.#has(SAMPLER_BITS.normalized), builder.mul(wrapped, size), s);
    return builder.apply('min', builder.apply('max', builder.operand(f32, -1), u), builder.add(size, 1));
  }

  #address(index: Value, axis: number): Index {
    const builder = this.#builder;
    const size = this.#texels.extent[axis];
    const last = builder.sub(size, 1);
    const isOutside = builder.compare('ge', builder.bitcast(index, u32), builder.bitcast(size, u32));
    const farSide = builder.select(builder.compare('lt', index, 0), last, 0);
    const repeated = builder.select(isOutside, farSide, index);
    const atEdge = builder.apply('min', builder.apply('max', index, 0), last);
    return {
      clamped: builder.select(this.#is('repeat'), repeated, atEdge),
      isBorder: builder.and(this.#is('clamp-to-border'), isOutside),
    };
  }

  #fetch(indices: readonly Index[]): Value {
    const builder = this.#builder;
    const isInside = indices.reduce<Value>((all, { isBorder }) => builder.and(all, builder.not(isBorder)), TRUE);
    return builder.select(isInside, this.#texels.load(indices.map(({ clamped }) => clamped)), this.#texels.border);
  }

  #linear(positions: readonly Value[]): Value {
    const builder = this.#builder;
    const axes = positions.map((u, axis) => {
      const centred = builder.sub(u, 0.5);
      const floor = builder.apply('floor', centred);
      const first = builder.convert(floor, i32);
      const fraction = builder.sub(centred, floor);
      const weights = [builder.sub(builder.operand(f32, 1), fraction), fraction];
      return weights.map((weight, step) => ({ weight, index: this.#address(builder.add(first, step), axis) }));
    });
    const blend = (chosen: readonly Index[]): Value => {
      if (chosen.length === axes.length) return this.#fetch(chosen);
      const [low, high] = axes[chosen.length].map(({ weight, index }) =>
        builder.mul(blend([...chosen, index]), builder.splat(weight, 4)),
      );
      return builder.add(low, high);
    };
    return blend([]);
  }
}
