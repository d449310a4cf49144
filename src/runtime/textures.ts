/** The memory of textures, and the views by which kernels read and write it. */
import { HeddleError } from '../base/diagnostics.ts';
import type { LevelLayout, PlaneShape, TexelFormat, TexelOrder, TextureState } from '../ir/textures.ts';
import { layOutPlane, viewUniformWords } from '../ir/textures.ts';
import type { HeapRange } from './heap.ts';
import { heap } from './heap.ts';

/** A kernel's offsets into one binding are signed words. */
const MOST_PLANE_BYTES = 2 ** 31 - 1;

/** A volume has one layer. */
export interface Subresources {
  readonly baseLevel: number;
  readonly levelCount: number;
  readonly baseLayer: number;
  readonly layerCount: number;
}

/** One layer or slice of one level. Each sample after the first lies `imageBytes` further on. */
export interface Surface {
  readonly address: number;
  readonly format: TexelFormat;
  readonly order: TexelOrder;
  readonly samples: number;
  readonly width: number;
  readonly height: number;
  /** The padded width, in texels. */
  readonly pitch: number;
  readonly imageBytes: number;
}

/** One aspect of a texture, which starts as zeros. It and its views last until `free`. */
export class Plane {
  readonly shape: PlaneShape;
  readonly levels: readonly LevelLayout[];
  readonly address: number;
  readonly byteLength: number;
  /** Views have no end of their own, so the plane keeps their uniforms, one for each range. */
  readonly #uniforms = new Map<string, HeapRange>();
  #freed = false;

  /** Throws `out-of-memory`. */
  constructor(shape: PlaneShape) {
    const { levels, byteLength } = layOutPlane(shape);
    if (byteLength > MOST_PLANE_BYTES)
      throw new HeddleError('out-of-memory', `a texture must take less than 2 GiB, and this needs ${byteLength} bytes`);
    this.shape = shape;
    this.levels = levels;
    this.byteLength = byteLength;
    this.address = heap.allocate(byteLength);
  }

  /** `format` may differ from the plane's in whether it is sRGB. */
  surface(level: number, layer: number, format = this.shape.format): Surface {
    const { order, samples } = this.shape;
    const { offset, width, height, pitch, imageBytes } = this.levels[level];
    const address = this.address + offset + layer * samples * imageBytes;
    return { address, format, order, samples, width, height, pitch, imageBytes };
  }

  /** What is left out of `range` reaches from the first level or layer to the last. */
  view(range: Partial<Subresources> = {}, format = this.shape.format): PlaneView {
    const { levels, volume, depth } = this.shape;
    const { baseLevel = 0, baseLayer = 0 } = range;
    const { levelCount = levels - baseLevel, layerCount = volume ? 1 : depth - baseLayer } = range;
    return new PlaneView(this, { baseLevel, levelCount, baseLayer, layerCount }, format);
  }

  uniformOf(range: Subresources): HeapRange {
    // Commands may still be recorded with a destroyed texture, though they never run.
    if (this.#freed) return { address: 0, byteLength: 0 };
    const key = `${range.baseLevel} ${range.levelCount} ${range.baseLayer} ${range.layerCount}`;
    let uniform = this.#uniforms.get(key);
    if (!uniform) this.#uniforms.set(key, (uniform = this.#describe(range)));
    return uniform;
  }

  free(): void {
    this.#freed = true;
    heap.free(this.address);
    for (const { address } of this.#uniforms.values()) heap.free(address);
    this.#uniforms.clear();
  }

  /** From the first byte of the range to its last, so that one level can be made from another without aliasing. */
  memoryOf({ baseLevel, levelCount, baseLayer, layerCount }: Subresources): HeapRange {
    const last = baseLevel + levelCount - 1;
    const { address } = this.surface(baseLevel, baseLayer);
    const end = this.surface(last, this.shape.volume ? this.levels[last].depth : baseLayer + layerCount).address;
    return { address, byteLength: end - address };
  }

  #describe({ baseLevel, levelCount, baseLayer, layerCount }: Subresources): HeapRange {
    const start = this.surface(baseLevel, baseLayer).address;
    const records = this.levels.slice(baseLevel, baseLevel + levelCount).map((level, index) => ({
      ...level,
      offset: this.surface(baseLevel + index, baseLayer).address - start,
      depth: this.shape.volume ? level.depth : layerCount,
    }));
    const { byteLength, buffer } = viewUniformWords(records);
    const address = heap.allocateUncleared(byteLength);
    heap.bytes.set(new Uint8Array(buffer), address);
    return { address, byteLength };
  }
}

/** What a texture binding is: `state` is compiled in, and `memory` and `uniform` are bound. */
export class PlaneView {
  readonly plane: Plane;
  readonly range: Subresources;
  readonly state: TextureState;
  readonly memory: HeapRange;
  #uniform: HeapRange | undefined;

  constructor(plane: Plane, range: Subresources, format: TexelFormat) {
    const { order, samples } = plane.shape;
    this.plane = plane;
    this.range = range;
    this.state = { format, order, samples, mipmapped: range.levelCount > 1 };
    this.memory = plane.memoryOf(range);
  }

  /** Laid out as `VIEW_UNIFORM` says. */
  get uniform(): HeapRange {
    return (this.#uniform ??= this.plane.uniformOf(this.range));
  }

  /** The view's first level, at that one of its layers or slices. */
  surface(layer = 0): Surface {
    return this.plane.surface(this.range.baseLevel, this.range.baseLayer + layer, this.state.format);
  }
}
