import type { Builder, Operand } from '../../ir/builder.ts';
import type { Value } from '../../ir/nodes.ts';
import type { TexelFormat } from '../../ir/textures.ts';
import { u32 } from '../../ir/types.ts';
import { TRUE } from '../../ir/values.ts';
import type { Scalars } from '../expansion.ts';
import type { TexelPlace } from '../texels/index.ts';
import { readWords, writeWords } from '../texels/index.ts';

/** Masks two of a word's bytes, each of which then has room for a sum or a product. */
export const EVEN_BYTES = 0x00ff00ff;

/** One sample of an attachment, which is loaded when first needed and at most once. */
export class Texel {
  readonly #builder: Builder;
  readonly #format: TexelFormat;
  readonly #place: TexelPlace;
  #words: Scalars | undefined;

  constructor(builder: Builder, format: TexelFormat, place: TexelPlace) {
    this.#builder = builder;
    this.#format = format;
    this.#place = place;
  }

  get words(): Scalars {
    return (this.#words ??= readWords(this.#builder, this.#format, this.#place));
  }

  /** Every lane stores, so that the store needs no mask. */
  replace(words: Scalars, condition: Value = TRUE): void {
    const builder = this.#builder;
    const chosen = condition === TRUE ? words : words.map((word, i) => builder.select(condition, word, this.words[i]));
    writeWords(builder, this.#format, this.#place, chosen);
  }
}

/** A memory that is bound to exactly the images of an attachment's samples. */
export interface BoundSurface {
  readonly memory: Value;
  readonly format: TexelFormat;
  readonly samples: number;
}

export function sampleOf(builder: Builder, surface: BoundSurface, pixel: Value, sample: Operand): Texel {
  const { memory, format, samples } = surface;
  const imageBytes = builder.div(builder.emit('byteLength', u32, [memory]), samples);
  const offset = builder.add(builder.mul(pixel, format.bytes), builder.mul(imageBytes, sample));
  return new Texel(builder, format, { memory, offset });
}

/** The bits of `mask` from `fresh`, and the others from `stored`. */
export function mergeBits(builder: Builder, fresh: Value, stored: Value, mask: number): Value {
  return builder.or(builder.and(fresh, mask), builder.and(stored, ~mask));
}
