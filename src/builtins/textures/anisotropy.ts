/** A pixel's footprint on a slanted surface is long and thin. It is covered by a row of samples from a finer level. */
import type { Builder } from '../../ir/builder.ts';
import type { Value } from '../../ir/nodes.ts';
import { typesOf } from '../../ir/nodes.ts';
import { u32 } from '../../ir/types.ts';
import { constant } from '../../ir/values.ts';
import { truncateInRange } from '../conversion.ts';
import type { Scalars } from '../expansion.ts';
import { clampToNumber, divideInto, float, smallToFloat } from '../expansion.ts';
import type { Sampling } from './call.ts';
import { blend } from './filters.ts';
import { gradientsOf, levelOfGradients } from './level-of-detail.ts';
import { sample, siteOf } from './sampling.ts';

const MOST_ANISOTROPY = 16;
/** A footprint that is round but for rounding errors takes one sample. */
const SLACK = 1 / 16;

export function isAnisotropic({ sampler, texture, operands }: Sampling): boolean {
  const filters = sampler.minFilter === 'linear' && !texture.state.format.encoding.endsWith('int');
  return sampler.maxAnisotropy > 1 && filters && !operands.level;
}

export function sampleAnisotropically(builder: Builder, sampling: Sampling): Scalars {
  const { sampler, operands } = sampling;
  const site = siteOf(builder, sampling);
  const [x, y] = gradientsOf(builder, sampling, site);
  const xIsLonger = builder.compare('gt', x.squaredLength, y.squaredLength);
  const axis = x.step.map((part, index) => builder.select(xIsLonger, part, y.step[index]));
  const [length, width] = (['max', 'min'] as const).map((op) =>
    builder.apply('sqrt', builder.apply(op, x.squaredLength, y.squaredLength)),
  );
  const most = Math.min(sampler.maxAnisotropy, MOST_ANISOTROPY);
  const ratio = clampToNumber(builder, builder.div(length, width), 1, most);
  const step = axis.map((part) => builder.div(part, ratio));
  const level = [levelOfGradients(builder, { ...sampling, operands: { ...operands, ddx: step, ddy: step } }, site)];
  // More samples than texels would tell nothing new.
  const wanted = builder.apply('ceil', builder.sub(builder.apply('min', ratio, length), SLACK));
  return meanAlong(builder, builder.apply('max', wanted, 1), most, operands.depth_ref ? 1 : 4, (place) => {
    const coords = operands.coords.map((centre, index) => builder.add(builder.mul(axis[index], place), centre));
    return sample(builder, { ...sampling, operands: { ...operands, coords, level } });
  });
}

/** Over `count` places spread evenly from -1/2 to 1/2. A running mean of equal values is exactly that value. */
function meanAlong(
  builder: Builder,
  count: Value,
  most: number,
  channels: number,
  valueAt: (place: Value) => Scalars,
): Scalars {
  const spacing = divideInto(builder, 1, count);
  // The limit shows the runtime that the loop is short.
  const end = builder.apply('min', truncateInRange(builder, count, u32), most);
  const blank = Array<Value>(channels).fill(float(0));
  return builder.loop([constant(u32, 0), ...blank], typesOf(blank), (loop) => {
    const [index, ...mean] = loop.parameters;
    builder.exitIf(builder.compare('ge', index, end), loop, mean);
    const done = smallToFloat(builder, index);
    const value = valueAt(builder.sub(builder.mul(builder.add(done, 0.5), spacing), 0.5));
    return [builder.add(index, 1), ...blend(builder, mean, value, divideInto(builder, 1, builder.add(done, 1)))];
  });
}
