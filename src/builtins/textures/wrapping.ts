/**
 * From one coordinate to the texels that it falls on or between. Each float is bounded before it becomes an integer,
 * by a comparison that a NaN fails, so no coordinate leads outside the texture.
 */
import type { Builder } from '../../ir/builder.ts';
import type { Value } from '../../ir/nodes.ts';
import type { AddressMode } from '../../ir/textures.ts';
import { f32, i32, u32 } from '../../ir/types.ts';
import { truncateInRange } from '../conversion.ts';
import { clampToNumber, float, smallToFloat } from '../expansion.ts';
import type { Reach } from './call.ts';

export interface Axis {
  readonly coordinate: Value;
  readonly inTexels: boolean;
  /** In texels. */
  readonly size: Value;
  readonly offset: Value | undefined;
  readonly mode: AddressMode;
}

/** One texel, or two and the weight of the second. */
export interface AxisTexels {
  readonly indices: readonly Value[];
  readonly weight?: Value;
}

export function texelsAlong(builder: Builder, axis: Axis, reach: Reach): AxisTexels {
  if (axis.mode === 'repeat') return repeated(builder, turnsOf(builder, axis), axis.size, reach);
  if (axis.mode === 'mirror-repeat') return mirrored(builder, axis, reach);
  const { coordinate, offset } = axis;
  const size = smallToFloat(builder, axis.size);
  const scaled = axis.inTexels ? coordinate : builder.mul(coordinate, size);
  const position = offset ? builder.add(scaled, builder.convert(offset, f32)) : scaled;
  const last = builder.sub(size, 1);
  if (reach === 'nearest')
    return { indices: [truncateInRange(builder, clampToNumber(builder, position, 0, last), u32)] };
  const { first, weight } = straddle(builder, clampToNumber(builder, fromCentres(builder, position, reach), -1, last));
  const second = builder.apply('min', builder.bitcast(builder.add(first, 1), u32), builder.sub(axis.size, 1));
  return { indices: [builder.bitcast(builder.apply('max', first, 0), u32), second], weight };
}

/** Measures from the centre of the first texel. Where only the nearest is wanted, it moves to that one's centre. */
export function fromCentres(builder: Builder, position: Value, reach: 'linear' | Value): Value {
  const between = builder.sub(position, 0.5);
  return reach === 'linear' ? between : builder.select(reach, between, builder.apply('floor', position));
}

/** The `i32` at or before a bounded position, and how far past that it is. */
export function straddle(builder: Builder, position: Value): { first: Value; weight: Value } {
  const whole = builder.apply('floor', position);
  return { first: truncateInRange(builder, whole, i32), weight: builder.sub(position, whole) };
}

function turnsOf(builder: Builder, { coordinate, inTexels, size, offset }: Axis): Value {
  const perTexel = (texels: Value) => builder.div(texels, smallToFloat(builder, size));
  const turns = inTexels ? perTexel(coordinate) : coordinate;
  return offset ? builder.add(turns, perTexel(builder.convert(offset, f32))) : turns;
}

function repeated(builder: Builder, turns: Value, period: Value, reach: Reach): AxisTexels {
  const length = smallToFloat(builder, period);
  // The fraction of a tiny negative number rounds to 1, so this may reach `length`.
  const position = builder.mul(builder.sub(turns, builder.apply('floor', turns)), length);
  if (reach === 'nearest')
    return { indices: [truncateInRange(builder, clampToNumber(builder, position, 0, builder.sub(length, 1)), u32)] };
  const centred = fromCentres(builder, position, reach);
  const short =
    reach === 'linear'
      ? centred
      : builder.select(reach, centred, builder.apply('min', centred, builder.sub(length, 1)));
  const { first, weight } = straddle(builder, builder.apply('max', float(-1), short));
  // Without a sign, -1 is past the last texel, and so is any index less the period until it reaches that.
  const index = builder.bitcast(first, u32);
  const next = builder.add(index, 1);
  const indices = [
    builder.apply('min', index, builder.sub(period, 1)),
    builder.apply('min', next, builder.sub(next, period)),
  ];
  return { indices, weight };
}

function mirrored(builder: Builder, axis: Axis, reach: Reach): AxisTexels {
  const period = builder.mul(axis.size, 2);
  const texels = repeated(builder, builder.mul(turnsOf(builder, axis), 0.5), period, reach);
  const last = builder.sub(period, 1);
  return { ...texels, indices: texels.indices.map((index) => builder.apply('min', index, builder.sub(last, index))) };
}
