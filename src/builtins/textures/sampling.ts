/** The builtins that take a sampler. */
import type { Builder } from '../../ir/builder.ts';
import type { Value } from '../../ir/nodes.ts';
import { typesOf } from '../../ir/nodes.ts';
import { u32 } from '../../ir/types.ts';
import { constant } from '../../ir/values.ts';
import { truncateInRange } from '../conversion.ts';
import type { Scalars } from '../expansion.ts';
import { float, smallToFloat } from '../expansion.ts';
import type { BoundTexture, Reach, Sampling } from './call.ts';
import { isCube } from './call.ts';
import { CubeSite } from './cubes.ts';
import { blend, filter, filterOffCentre, texelReader } from './filters.ts';
import type { Site } from './footprints.ts';
import { flatSite, texelsOf } from './footprints.ts';
import { levelOfDetail, levelOfGradients } from './level-of-detail.ts';
import { Level, levelCount } from './levels.ts';
import { straddle } from './wrapping.ts';

/** A gather starts at the lower left of its four texels, which are numbered by rows, and goes anticlockwise. */
const GATHER_ORDER = [2, 3, 1, 0];

export function siteOf(builder: Builder, sampling: Sampling): Site {
  return isCube(sampling.texture) ? new CubeSite(builder, sampling) : flatSite(builder, sampling);
}

/** Gives four channels, or the one result of a comparison. */
export function sample(builder: Builder, sampling: Sampling): Scalars {
  const { texture, sampler, operands } = sampling;
  const { mipmapped, format } = texture.state;
  const site = siteOf(builder, sampling);
  const isFilterable = format.encoding !== 'uint' && format.encoding !== 'sint';
  const needsDetail = (mipmapped && sampler.lodMaxClamp > 0) || sampler.minFilter !== sampler.magFilter;
  const detail = needsDetail ? levelOfDetail(builder, sampling, site) : float(0);
  const reach = isFilterable ? reachAt(builder, sampling, detail) : 'nearest';
  const atBase = !mipmapped || (detail.kind === 'constant' && detail.value === 0);
  const isWhole = detail.kind === 'constant' && Number.isInteger(detail.value);
  const blendsLevels = isFilterable && !atBase && !isWhole && sampler.mipmapFilter === 'linear';

  const reader = texelReader(builder, sampling, blendsLevels || reach !== 'nearest');
  const channels = operands.depth_ref ? 1 : format.bits.length;
  const footprintAt = (index?: Value) => site.footprint(new Level(builder, texture, index), reach);
  if (atBase && reach !== 'nearest' && isOftenCopied(texture))
    return reader.finish(filterOffCentre(builder, footprintAt(), channels, reader));
  const sampleLevel = (index?: Value) => filter(builder, footprintAt(index), reader);
  if (atBase) return reader.finish(sampleLevel());
  const level = existingLevel(builder, sampling, detail);
  if (blendsLevels) return reader.finish(blendLevels(builder, level, channels, sampleLevel));
  return reader.finish(sampleLevel(truncateInRange(builder, builder.add(level, 0.5), u32)));
}

/** Scenes are drawn to targets of wide range, which a last pass maps to the screen. */
function isOftenCopied({ dimension, state: { order, format } }: BoundTexture): boolean {
  return dimension === '2d' && order === 'quads' && format.encoding.endsWith('float') && format.bits.length > 2;
}

function reachAt(builder: Builder, { sampler: { minFilter, magFilter } }: Sampling, detail: Value): Reach {
  if (minFilter === magFilter) return minFilter;
  if (detail.kind === 'constant') return detail.value > 0 ? minFilter : magFilter;
  return builder.compare(minFilter === 'linear' ? 'gt' : 'le', detail, 0);
}

function existingLevel(builder: Builder, { texture }: Sampling, detail: Value): Value {
  return builder.apply('min', detail, smallToFloat(builder, builder.sub(levelCount(builder, texture), 1)));
}

/**
 * The second level is skipped where its weight is zero, as it is wherever a texture is magnified. A loop keeps the
 * code that is compiled first half as long, and the optimiser unrolls it.
 */
function blendLevels(builder: Builder, level: Value, channels: number, sampleLevel: (index: Value) => Scalars) {
  const { first, weight } = straddle(builder, level);
  const needsBoth = builder.compare('gt', weight, 0);
  const blank = Array<Value>(channels).fill(float(0));
  return builder.loop([constant(u32, 0), ...blank], typesOf(blank), (loop) => {
    const [step, ...soFar] = loop.parameters;
    builder.exitIf(builder.compare('ge', step, 2), loop, soFar);
    const isFirst = builder.compare('eq', step, 0);
    const next = builder.if(
      builder.or(isFirst, needsBoth),
      typesOf(blank),
      () => {
        const texel = sampleLevel(builder.add(builder.bitcast(first, u32), step));
        return blend(builder, soFar, texel, weight).map((both, channel) =>
          builder.select(isFirst, texel[channel], both),
        );
      },
      () => soFar,
    );
    return [builder.add(step, 1), ...next];
  });
}

export function gather(builder: Builder, sampling: Sampling): Scalars {
  const { texture, operands } = sampling;
  const { offsets, component } = operands;
  const texelsAt = (offset: Scalars | undefined) => {
    const site = siteOf(builder, offset ? { ...sampling, operands: { ...operands, offset } } : sampling);
    return texelsOf(site.footprint(new Level(builder, texture), 'linear'));
  };
  const around = offsets ? undefined : texelsAt(undefined);
  const reader = texelReader(builder, sampling, false);
  return GATHER_ORDER.map((corner, index) => {
    const channels = reader.read(around?.[corner] ?? texelsAt(offsets?.slice(2 * index, 2 * index + 2))[0]);
    if (!component) return channels[0];
    return channels.reduce((chosen, each, channel) =>
      builder.select(builder.compare('eq', component[0], channel), each, chosen),
    );
  });
}

/** The level that a sample would read, and its level of detail before any bounds. */
export function queryLevel(builder: Builder, sampling: Sampling): Scalars {
  const site = siteOf(builder, sampling);
  const level = existingLevel(builder, sampling, levelOfDetail(builder, sampling, site));
  const read = sampling.sampler.mipmapFilter === 'linear' ? level : builder.apply('floor', builder.add(level, 0.5));
  return [read, levelOfGradients(builder, sampling, site)];
}
