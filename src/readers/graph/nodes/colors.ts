/** Colours, their channels, and ramps. */
import type { Builder } from '../../../ir/builder.ts';
import type { Value } from '../../../ir/nodes.ts';
import { f32 } from '../../../ir/types.ts';
import { constant } from '../../../ir/values.ts';
import type { Stop } from '../settings.ts';
import { choice, stops } from '../settings.ts';
import { construct, convert, literalOf } from '../sockets.ts';
import { node } from './definition.ts';
import { ease } from './maths.ts';

/** ITU-R BT.709. */
const LUMINANCE_WEIGHTS = [0.2126, 0.7152, 0.0722];

/** How far `factor` has come from one stop to the next, from 0 to 1. */
function progress(builder: Builder, factor: Value, from: Stop, to: Stop, interpolation: string): Value {
  const width = Math.fround(to.position) - Math.fround(from.position);
  if (interpolation === 'constant' || width === 0) return builder.apply('step', constant(f32, to.position), factor);
  const position = builder.apply('saturate', builder.mul(builder.sub(factor, from.position), 1 / width));
  return interpolation === 'smooth' ? ease(builder, position) : position;
}

/** Each stop is mixed over the colour so far, so lanes need neither a search nor a table. */
function ramp(builder: Builder, factor: Value, all: readonly Stop[], interpolation: string): Value {
  const weights = all.slice(1).map((stop, index) => progress(builder, factor, all[index], stop, interpolation));
  const channels = all[0].color.map((first, channel) =>
    weights.reduce(
      (soFar, weight, index) => {
        const [from, to] = [all[index].color[channel], all[index + 1].color[channel]];
        return from === to ? soFar : builder.apply('mix', soFar, to, weight);
      },
      constant(f32, first),
    ),
  );
  return construct(builder, 'color', channels);
}

export const colorNodes = () => ({
  combineColor: node({
    summary: 'A colour from its channels',
    inputs: { red: ['float', 0], green: ['float', 0], blue: ['float', 0], alpha: ['float', 1] },
    outputs: { value: 'color' },
    emit: (builder, { red, green, blue, alpha }) => construct(builder, 'color', [red, green, blue, alpha]),
  }),
  separateColor: node({
    summary: "A colour's channels",
    inputs: { color: ['color', 0] },
    outputs: { red: 'float', green: 'float', blue: 'float', alpha: 'float' },
    emit: (builder, { color }) => builder.partsOf(color),
  }),
  luminance: node({
    summary: 'The brightness, by the weights of BT.709',
    inputs: { color: ['color', 0] },
    outputs: { value: 'float' },
    emit: (builder, { color }) =>
      builder.emit('dot', f32, [convert(builder, color, 'color', 'vector'), literalOf(LUMINANCE_WEIGHTS, 'vector')]),
  }),
  colorRamp: node({
    summary: 'The colour at a position among the stops; beyond them, that of the first or the last',
    inputs: { factor: ['float', 0.5] },
    outputs: { value: 'color' },
    settings: { stops: stops(), interpolation: choice('linear', 'smooth', 'constant') },
    emit: (builder, { factor }, { settings }) => ramp(builder, factor, settings.stops, settings.interpolation),
  }),
});
