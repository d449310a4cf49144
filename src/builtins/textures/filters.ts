/** Reading a footprint's texels, comparing them and blending them. */
import { errorAt } from '../../base/diagnostics.ts';
import type { Builder } from '../../ir/builder.ts';
import { COMPARISON_OF } from '../../ir/comparisons.ts';
import type { Value } from '../../ir/nodes.ts';
import type { Type } from '../../ir/types.ts';
import { f32 } from '../../ir/types.ts';
import type { Scalars } from '../expansion.ts';
import { clamp, float } from '../expansion.ts';
import type { TexelPlace } from '../texels/index.ts';
import { decodeUnscaled, readTexel, readWords, scaleChannels } from '../texels/index.ts';
import type { Sampling } from './call.ts';
import type { Footprint } from './footprints.ts';

/** `finish` is linear, so it may come after all blending. */
export interface TexelReader {
  read(place: TexelPlace): Scalars;
  finish(blended: Scalars): Scalars;
}

/** In texels. A GPU rounds its weights to steps four times as large. */
const CENTRE_SLACK = 2 ** -10;

const unchanged = (channels: Scalars) => channels;

/** Unless it `blends`, a texel is just what `textureLoad` gives. */
export function texelReader(builder: Builder, { texture, sampler, operands }: Sampling, blends: boolean): TexelReader {
  const { format } = texture.state;
  const given = operands.depth_ref?.[0];
  if (given) {
    const reference = format.encoding === 'unorm' ? clamp(builder, given, 0, 1) : given;
    if (!sampler.compare) throw errorAt('invalid-binding', 'a comparison needs a sampler with `compare`', builder.span);
    const comparison = COMPARISON_OF[sampler.compare];
    if (typeof comparison === 'number') return { read: () => [float(comparison)], finish: unchanged };
    const passes = (place: TexelPlace) => builder.compare(comparison, reference, readTexel(builder, format, place)[0]);
    return { read: (place) => [builder.select(passes(place), float(1), 0)], finish: unchanged };
  }
  if (!blends) return { read: (place) => readTexel(builder, format, place), finish: unchanged };
  return {
    read: (place) => decodeUnscaled(builder, format, readWords(builder, format, place)),
    finish: (blended) => scaleChannels(builder, format, blended),
  };
}

export function filter(builder: Builder, footprint: Footprint, reader: TexelReader): Scalars {
  if (!('weight' in footprint)) return reader.read(footprint);
  const { near, far, weight } = footprint;
  return blend(builder, filter(builder, near, reader), filter(builder, far, reader), weight);
}

/**
 * `filter`, for a texture that is often copied to the screen pixel for pixel: at a texel's centre it reads just that
 * one. It pays where texels are dear to decode.
 */
export function filterOffCentre(
  builder: Builder,
  footprint: Footprint,
  channels: number,
  reader: TexelReader,
): Scalars {
  const weights: Value[] = [];
  for (let part = footprint; 'weight' in part; part = part.near) weights.push(part.weight);
  const isCentred = weights
    .map((weight) => builder.compare('gt', builder.apply('abs', builder.sub(weight, 0.5)), 0.5 - CENTRE_SLACK))
    .reduce((all, along) => builder.and(all, along));
  return builder.if(
    isCentred,
    Array<Type>(channels).fill(f32),
    () => reader.read(heaviestOf(builder, footprint)),
    () => filter(builder, footprint, reader),
  );
}

function heaviestOf(builder: Builder, footprint: Footprint): TexelPlace {
  if (!('weight' in footprint)) return footprint;
  const [near, far] = [heaviestOf(builder, footprint.near), heaviestOf(builder, footprint.far)];
  return { ...near, offset: builder.select(builder.compare('gt', footprint.weight, 0.5), far.offset, near.offset) };
}

/** In this form equal texels give exactly their value, and those that are not negative give nothing negative. */
export function blend(builder: Builder, near: Scalars, far: Scalars, weight: Value): Value[] {
  return near.map((start, channel) => builder.add(builder.mul(builder.sub(far[channel], start), weight), start));
}
