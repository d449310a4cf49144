/** What the expansion of one texture builtin is given. */
import type { Value } from '../../ir/nodes.ts';
import type { SamplerState, TextureState } from '../../ir/textures.ts';
import type { TextureDimension } from '../../ir/types.ts';
import type { Memory } from '../../ir/values.ts';
import type { Scalars } from '../expansion.ts';

export interface BoundTexture {
  readonly state: TextureState;
  readonly dimension: TextureDimension;
  readonly texels: Memory;
  /** Laid out as `VIEW_UNIFORM` says. */
  readonly view: Memory;
}

/** By WGSL's names for them. Only SPIR-V has `min_level`, `offsets` and `expected`. */
export interface TextureOperands {
  readonly coords: Scalars;
  readonly array_index?: Scalars;
  readonly level?: Scalars;
  readonly min_level?: Scalars;
  readonly sample_index?: Scalars;
  readonly bias?: Scalars;
  readonly ddx?: Scalars;
  readonly ddy?: Scalars;
  readonly depth_ref?: Scalars;
  readonly offset?: Scalars;
  readonly offsets?: Scalars;
  readonly component?: Scalars;
  readonly value?: Scalars;
  readonly expected?: Scalars;
}

export interface TextureAccess {
  readonly texture: BoundTexture;
  readonly operands: TextureOperands;
}

export interface Sampling extends TextureAccess {
  readonly sampler: SamplerState;
  /** The coordinates count texels, where otherwise they run from 0 to 1. */
  readonly inTexels: boolean;
}

/** Which texels a filter reads: the nearest, all around, or all around only where this is true. */
export type Reach = 'nearest' | 'linear' | Value;

export const isCube = ({ dimension }: BoundTexture) => dimension === 'cube' || dimension === 'cube-array';

export const CUBE_FACES = 6;
