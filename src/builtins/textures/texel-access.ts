/** The builtins that name a texel by whole numbers. Outside the view a load gives zeros, and a store is dropped. */
import type { Builder } from '../../ir/builder.ts';
import type { Value } from '../../ir/nodes.ts';
import { scalarOf, u32 } from '../../ir/types.ts';
import { constant } from '../../ir/values.ts';
import type { TexelPlace } from '../texels/index.ts';
import type { TextureAccess } from './call.ts';
import { Level, levelCount } from './levels.ts';

/** The level that the operand of that name chooses, or else the first. */
export function chosenLevel(builder: Builder, { texture, operands }: TextureAccess): Level {
  const given = operands.level?.[0];
  if (!given || (given.kind === 'constant' && given.value === 0)) return new Level(builder, texture);
  const index = builder.bitcast(given, u32);
  return new Level(builder, texture, index, builder.compare('lt', index, levelCount(builder, texture)));
}

export interface TexelIndex {
  readonly role: 'coordinate' | 'layer' | 'sample' | 'level';
  readonly index: Value;
  readonly extent: Value;
}

/** For the sanitiser: each number that chooses the texel, as the author gave it, and what it must be below. */
export function texelIndices(builder: Builder, access: TextureAccess): TexelIndex[] {
  const { texture, operands } = access;
  const level = chosenLevel(builder, access);
  const coordinates = operands.coords.map((start, axis): TexelIndex => {
    const offset = operands.offset?.[axis];
    const index = offset ? builder.add(start, builder.bitcast(offset, scalarOf(start.type))) : start;
    return { role: 'coordinate', index, extent: level.extent(axis) };
  });
  const given = (role: TexelIndex['role'], extent: Value, scalars: readonly Value[] = []) =>
    scalars.map((index) => ({ role, index, extent }));
  return [
    ...coordinates,
    ...given('layer', level.extent(2), operands.array_index),
    ...given('sample', constant(u32, texture.state.samples), operands.sample_index),
    ...given('level', levelCount(builder, texture), operands.level),
  ];
}

export function locateTexel(builder: Builder, access: TextureAccess): TexelPlace & { readonly valid: Value } {
  const { texture, operands } = access;
  const { samples } = texture.state;
  const level = chosenLevel(builder, access);
  // A negative number becomes a huge one, so one comparison tests both ends.
  const unsigned = (value: Value | undefined) => value && builder.bitcast(value, u32);
  const coords = operands.coords.map((index, axis) => {
    const [start, offset] = [builder.bitcast(index, u32), unsigned(operands.offset?.[axis])];
    return offset ? builder.add(start, offset) : start;
  });
  const [x, y] = [coords[0], coords.at(1)];
  const layer = coords.at(2) ?? unsigned(operands.array_index?.[0]);
  const sample = unsigned(operands.sample_index?.[0]);

  const tests = [x, y, layer].flatMap((index, axis) => (index ? builder.compare('lt', index, level.extent(axis)) : []));
  if (sample) tests.push(builder.compare('lt', sample, samples));
  const image = sample
    ? level.imageOffset(builder.add(builder.mul(layer ?? constant(u32, 0), samples), sample))
    : level.layerOffset(layer);
  const row = y ? builder.add(level.rowOffset(y), image) : image;
  return {
    memory: texture.texels,
    offset: builder.add(level.columnOffset(x), row),
    valid: tests.reduce((all, test) => builder.and(all, test)),
  };
}
