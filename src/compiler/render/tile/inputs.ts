/** What one invocation of a fragment shader is given. */
import { float } from '../../../builtins/expansion.ts';
import type { Sample } from '../../../builtins/output/index.ts';
import type { Builder } from '../../../ir/builder.ts';
import type { StageVariable } from '../../../ir/module.ts';
import type { Value } from '../../../ir/nodes.ts';
import { f32, i32, scalarOf, u32 } from '../../../ir/types.ts';
import { constant } from '../../../ir/values.ts';
import { lowerInput } from '../../../passes/lower/inputs.ts';
import { scalarTypes } from '../../../passes/lower/places.ts';
import { samplePositions } from '../records.ts';
import type { Point } from './coverage.ts';
import { anyOf } from './coverage.ts';
import type { Interpolation, Planes } from './interpolation.ts';
import type { TilePlan } from './plan.ts';

/** One pixel's part of one primitive. */
export interface Fragment {
  /** The pixel's centre in the framebuffer, and the planes there. */
  readonly centre: Point;
  readonly planes: Planes;
  readonly interpolation: Interpolation;
  /** The pixel's number in an image. */
  readonly pixel: Value;
  /** All of the pixel's. */
  readonly samples: readonly Sample[];
  readonly frontFacing: Value;
  readonly primitiveIndex: Value;
}

export class FragmentInputs {
  readonly #builder: Builder;
  readonly #plan: TilePlan;
  readonly #fragment: Fragment;
  readonly #samples: readonly Sample[];

  /** `samples` are those that the invocation stands for. */
  constructor(builder: Builder, plan: TilePlan, fragment: Fragment, samples: readonly Sample[]) {
    this.#builder = builder;
    this.#plan = plan;
    this.#fragment = fragment;
    this.#samples = samples;
  }

  depthAt(sample: Value): Value {
    return this.#planesAtSample(sample).depth;
  }

  pixel(): Value[] {
    const { x, y } = this.#fragment.centre;
    return [x, y].map((centre) => this.#builder.convert(centre, u32));
  }

  input(variable: StageVariable): Value[] {
    const { builtin, interpolation } = variable;
    if (builtin) {
      const values = this.#builtin(variable);
      return scalarTypes(variable.type).map((type, index) => this.#builder.convert(values[index], scalarOf(type)));
    }
    if (interpolation?.sampling === 'centroid') return this.interpolate(variable, []);
    if (interpolation?.sampling === 'sample') return this.interpolate(variable, [this.#samples[0].index]);
    return this.#fragment.interpolation.valueOf(variable, this.#fragment.planes);
  }

  interpolate(variable: StageVariable, at: readonly Value[]): Value[] {
    if (variable.builtin) return this.input(variable);
    const { interpolation, planes } = this.#fragment;
    if (at.length === 2) return interpolation.valueOf(variable, interpolation.moved(planes, { x: at[0], y: at[1] }));
    return interpolation.valueOf(variable, at.length === 1 ? this.#planesAtSample(at[0]) : this.#planesAtCentroid());
  }

  #builtin(variable: StageVariable): Value[] {
    const builder = this.#builder;
    const { centre, planes, frontFacing, primitiveIndex } = this.#fragment;
    const [{ index }] = this.#samples;
    switch (variable.builtin) {
      case 'position':
        return [centre.x, centre.y, planes.depth, planes.inverseW];
      case 'front_facing':
        return [frontFacing];
      case 'primitive_index':
        return [primitiveIndex];
      case 'sample_index':
        return [index];
      case 'sample_position':
        return Object.values(this.#offsetOf(index)).map((offset) => builder.add(offset, 0.5));
      case 'sample_mask': {
        const bitOf = (sample: Sample) =>
          builder.select(sample.covered, builder.shl(constant(u32, 1), sample.index), 0);
        // SPIR-V's, which is an array, has only the samples that the invocation stands for.
        const samples = variable.type.kind === 'array' ? this.#samples : this.#fragment.samples;
        const mask = samples.map(bitOf).reduce((a, b) => builder.or(a, b));
        return scalarTypes(variable.type).map((_, word) => (word === 0 ? mask : constant(u32, 0)));
      }
      case 'helper_invocation':
        return [
          builder.not(
            anyOf(
              builder,
              this.#samples.map(({ covered }) => covered),
            ),
          ),
        ];
      // A point is one pixel wide.
      case 'point_coord':
        return [float(0.5), float(0.5)];
      default:
        return lowerInput(builder, variable, [this.#plan.lanes, 1, 1]);
    }
  }

  #planesAtSample(sample: Value): Planes {
    const { interpolation, planes } = this.#fragment;
    return this.#plan.output.sampleCount === 1 ? planes : interpolation.moved(planes, this.#offsetOf(sample));
  }

  /** The centre of a pixel that is wholly covered or not at all, and otherwise its first covered sample. */
  #planesAtCentroid(): Planes {
    const builder = this.#builder;
    const { interpolation, planes, samples } = this.#fragment;
    const covered = samples.map((sample) => sample.covered);
    if (covered.length === 1) return planes;
    const isWhole = covered.reduce((a, b) => builder.and(a, b));
    const offsets = covered.map((_, sample) => this.#offsetOf(constant(u32, sample)));
    const along = (axis: keyof Point) => {
      const first = covered.reduceRight(
        (later, has, sample) => builder.select(has, offsets[sample][axis], later),
        float(0),
      );
      return builder.select(isWhole, float(0), first);
    };
    return interpolation.moved(planes, { x: along('x'), y: along('y') });
  }

  /** From the pixel's centre. The table is a word with four bits for each sample, so any index is harmless. */
  #offsetOf(sample: Value): Record<keyof Point, Value> {
    const builder = this.#builder;
    const positions = samplePositions(this.#plan.output.sampleCount);
    const [x, y] = [0, 1].map((axis) => {
      const table = positions.reduce((bits, position, index) => bits | (position[axis] << (4 * index)), 0);
      const eighths = builder.and(builder.shr(constant(i32, table), builder.shl(sample, 2)), 15);
      return builder.mul(builder.convert(builder.sub(eighths, 4), f32), 1 / 8);
    });
    return { x, y };
  }
}
