/** The texels that one sample of one level reads, and how they are blended. */
import type { Builder } from '../../ir/builder.ts';
import type { Value } from '../../ir/nodes.ts';
import { i32, u32 } from '../../ir/types.ts';
import type { TexelPlace } from '../texels/index.ts';
import type { Reach, Sampling } from './call.ts';
import type { Level } from './levels.ts';
import { layerCount } from './levels.ts';
import { texelsAlong } from './wrapping.ts';

/** `weight` is the share of `far`. The innermost blends are along x. */
export type Footprint = TexelPlace | { readonly near: Footprint; readonly far: Footprint; readonly weight: Value };

/** A point at which a texture is sampled, whatever the level. */
export interface Site {
  footprint(level: Level, reach: Reach): Footprint;
  /** From a step in the shader's coordinates to one along each axis of an image, whose size is 1. */
  project(step: readonly Value[]): readonly Value[];
}

/** By rows, from the least coordinates. */
export function texelsOf(footprint: Footprint): TexelPlace[] {
  return 'weight' in footprint ? [...texelsOf(footprint.near), ...texelsOf(footprint.far)] : [footprint];
}

/** The operand `array_index`, clamped. */
export function chosenLayer(builder: Builder, { texture, operands }: Sampling): Value | undefined {
  const index = operands.array_index?.[0];
  if (!index) return undefined;
  const natural = index.type === i32 ? builder.bitcast(builder.apply('max', index, 0), u32) : index;
  return builder.apply('min', natural, builder.sub(layerCount(builder, texture), 1));
}

/** For every kind of texture but cubes. */
export function flatSite(builder: Builder, sampling: Sampling): Site {
  const layer = chosenLayer(builder, sampling);
  return {
    footprint: (level, reach) => flatFootprint(builder, sampling, level, layer, reach),
    project: (step) => step,
  };
}

function flatFootprint(builder: Builder, sampling: Sampling, level: Level, layer: Value | undefined, reach: Reach) {
  const { texture, sampler, inTexels, operands } = sampling;
  const offsetAlong = (axis: number, index: Value) =>
    axis === 0 ? level.columnOffset(index) : axis === 1 ? level.rowOffset(index) : level.layerOffset(index);
  const axes = operands.coords.map((coordinate, axis) => {
    const [size, mode] = [level.extent(axis), sampler.addressModes[axis]];
    const offset = operands.offset?.[axis];
    const { indices, weight } = texelsAlong(builder, { coordinate, inTexels, size, offset, mode }, reach);
    return { terms: indices.map((index) => offsetAlong(axis, index)), weight };
  });

  function spread(axis: number, start: Value | undefined): Footprint {
    const { terms, weight } = axes[axis];
    const [near, far] = terms.map((term): Footprint => {
      const offset = start ? builder.add(term, start) : term;
      return axis > 0 ? spread(axis - 1, offset) : { memory: texture.texels, offset };
    });
    return weight ? { near, far, weight } : near;
  }
  return spread(axes.length - 1, axes.length === 3 ? undefined : level.layerOffset(layer));
}
