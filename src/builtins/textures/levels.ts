/** What a view's uniform says about its levels, and where a texel lies in one. */
import type { Builder } from '../../ir/builder.ts';
import type { Value } from '../../ir/nodes.ts';
import { VIEW_UNIFORM } from '../../ir/textures.ts';
import { u32 } from '../../ir/types.ts';
import { constant, TRUE } from '../../ir/values.ts';
import type { BoundTexture } from './call.ts';
import { CUBE_FACES, isCube } from './call.ts';

type Field = keyof typeof VIEW_UNIFORM.fields;

const EXTENTS: readonly Field[] = ['width', 'height', 'depth'];

export function levelCount(builder: Builder, { state, view }: BoundTexture): Value {
  return state.mipmapped ? builder.read(u32, view, VIEW_UNIFORM.levelCount) : constant(u32, 1);
}

/** Six layers of a cube count as one. */
export function layerCount(builder: Builder, texture: BoundTexture): Value {
  const layers = new Level(builder, texture).extent(2);
  return isCube(texture) ? builder.div(layers, CUBE_FACES) : layers;
}

/**
 * A texel's offset is the sum of one term for its image, one for its row and one for its column, so the texels that a
 * filter reads share their terms.
 */
export class Level {
  readonly #builder: Builder;
  readonly #texture: BoundTexture;
  /** Absent for the first level. */
  readonly #record: Value | undefined;
  readonly #exists: Value;

  /** `index` must be one of the view's levels, except where `exists` is false: such a level has no texels. */
  constructor(builder: Builder, texture: BoundTexture, index?: Value, exists: Value = TRUE) {
    this.#builder = builder;
    this.#texture = texture;
    this.#record = index && texture.state.mipmapped ? builder.mul(index, VIEW_UNIFORM.recordBytes) : undefined;
    this.#exists = exists;
  }

  /** Along the third axis, the number of slices or of layers. */
  extent(axis: number): Value {
    return this.#field(EXTENTS[axis]);
  }

  /** Of the level's first image, or of the one with this number. */
  imageOffset(image?: Value): Value {
    const builder = this.#builder;
    const start = this.#record ? this.#field('offset') : constant(u32, 0);
    return image ? builder.add(builder.mul(image, this.#field('imageBytes')), start) : start;
  }

  /** Of the first sample of a layer or slice. */
  layerOffset(layer?: Value): Value {
    return this.imageOffset(layer && this.#builder.mul(layer, this.#texture.state.samples));
  }

  rowOffset(y: Value): Value {
    const builder = this.#builder;
    const { format, order } = this.#texture.state;
    const rowBytes = builder.mul(this.#field('pitch'), format.bytes);
    if (order === 'rows') return builder.mul(y, rowBytes);
    return builder.add(builder.mul(builder.and(y, ~1), rowBytes), builder.mul(builder.and(y, 1), 2 * format.bytes));
  }

  columnOffset(x: Value): Value {
    const builder = this.#builder;
    const { format, order } = this.#texture.state;
    return builder.mul(order === 'rows' ? x : builder.add(x, builder.and(x, ~1)), format.bytes);
  }

  #field(name: Field): Value {
    const inFirst = VIEW_UNIFORM.firstRecord + VIEW_UNIFORM.fields[name];
    const offset = this.#record ? this.#builder.add(this.#record, inFirst) : inFirst;
    return this.#builder.read(u32, this.#texture.view, offset, this.#exists);
  }
}
