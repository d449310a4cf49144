/**
 * How texels lie in memory, and what a kernel is told about a texture and a sampler.
 *
 * A plane holds one aspect of a texture: colour, depth or stencil. It is level after level, and a level is image after
 * image. An image is one sample of one layer or slice, and has the number `layer * samples + sample`.
 */
import { roundUp } from './layout.ts';

/** `ufloat` has 5 bits of exponent and no sign. `shared-exponent` keeps 5 such bits above its components. */
export type TexelEncoding = 'unorm' | 'snorm' | 'uint' | 'sint' | 'float' | 'ufloat' | 'shared-exponent';

export interface TexelFormat {
  /** As in WebGPU. */
  readonly name: string;
  readonly encoding: TexelEncoding;
  /** The width of each component, from the lowest bit of the first byte up. None straddles two words. */
  readonly bits: readonly number[];
  readonly bytes: number;
  /** Blue comes first in memory, and red third. */
  readonly swapped: boolean;
  /** The components other than alpha are stored through the sRGB curve. */
  readonly srgb: boolean;
}

const IRREGULAR_FORMATS: Readonly<Record<string, readonly [TexelEncoding, ...number[]] | undefined>> = {
  rgb10a2unorm: ['unorm', 10, 10, 10, 2],
  rgb10a2uint: ['uint', 10, 10, 10, 2],
  rg11b10ufloat: ['ufloat', 11, 11, 10],
  rgb9e5ufloat: ['shared-exponent', 9, 9, 9],
  depth16unorm: ['unorm', 16],
  depth32float: ['float', 32],
  stencil8: ['uint', 8],
};

const REGULAR_FORMAT =
  /^(?:(?:r|rg|rgba)(?:(?:8|16)[su]norm|(?:8|16|32)[su]int|(?:16|32)float)|(?:rgba|bgra)8unorm(?:-srgb)?)$/;

const formats = new Map<string, TexelFormat>();

/** The format of a plane, of which there is one object for each name. `depth24plus` is kept as `depth32float`. */
export function findTexelFormat(name: string): TexelFormat | undefined {
  const format = formats.get(name) ?? parseFormat(name);
  if (format) formats.set(name, format);
  return format;
}

/** Like {@link findTexelFormat}, for a name that is known to be good. */
export function texelFormat(name: string): TexelFormat {
  const format = findTexelFormat(name);
  if (!format) throw new Error(`${name} is not the format of a plane`);
  return format;
}

function parseFormat(name: string): TexelFormat | undefined {
  const irregular = Object.hasOwn(IRREGULAR_FORMATS, name) ? IRREGULAR_FORMATS[name] : undefined;
  if (irregular) return describeFormat(name, irregular[0], irregular.slice(1) as number[]);
  if (!REGULAR_FORMAT.test(name)) return undefined;
  const [components, width, encoding] = name.split(/(\d+)|-/);
  return describeFormat(name, encoding as TexelEncoding, Array<number>(components.length).fill(Number(width)));
}

export function describeFormat(name: string, encoding: TexelEncoding, bits: readonly number[]): TexelFormat {
  const bytes = Math.ceil(bits.reduce((sum, width) => sum + width) / 8);
  return { name, encoding, bits, bytes, swapped: name.startsWith('bgra'), srgb: name.endsWith('-srgb') };
}

/**
 * In `rows`, texel (x, y) of an image is number `y * pitch + x`. In `quads`, which is for render attachments, it is
 * `(y >> 1) * 2 * pitch + (x >> 1) * 4 + (y & 1) * 2 + (x & 1)`, so a run of 2×2 quads along x is one vector.
 */
export type TexelOrder = 'rows' | 'quads';

/** An image in `quads` order is padded to whole blocks of this size. */
export const QUAD_BLOCK = { width: 8, height: 2 } as const;

export function texelIndex(order: TexelOrder, pitch: number, x: number, y: number): number {
  return order === 'rows' ? y * pitch + x : (y & ~1) * pitch + (x & ~1) * 2 + (y & 1) * 2 + (x & 1);
}

/** What is compiled into a kernel about a bound view. */
export interface TextureState {
  readonly format: TexelFormat;
  readonly order: TexelOrder;
  readonly samples: number;
  /** Whether the view has several levels. */
  readonly mipmapped: boolean;
}

export const ADDRESS_MODES = ['clamp-to-edge', 'repeat', 'mirror-repeat'] as const;
export const FILTERS = ['nearest', 'linear'] as const;
// prettier-ignore
export const COMPARE_FUNCTIONS = [
  'never', 'less', 'equal', 'less-equal', 'greater', 'not-equal', 'greater-equal', 'always',
] as const;

export type AddressMode = (typeof ADDRESS_MODES)[number];
export type Filter = (typeof FILTERS)[number];
export type CompareFunction = (typeof COMPARE_FUNCTIONS)[number];

/** A sampler has no memory: all of it is compiled in. */
export interface SamplerState {
  /** For u, v and w. */
  readonly addressModes: readonly [AddressMode, AddressMode, AddressMode];
  readonly magFilter: Filter;
  readonly minFilter: Filter;
  readonly mipmapFilter: Filter;
  readonly lodMinClamp: number;
  readonly lodMaxClamp: number;
  readonly compare: CompareFunction | undefined;
  readonly maxAnisotropy: number;
}

export interface PlaneShape {
  readonly format: TexelFormat;
  readonly order: TexelOrder;
  readonly width: number;
  readonly height: number;
  /** The number of layers (six for each cube), or of slices. */
  readonly depth: number;
  /** Whether `depth` counts slices, which halve from level to level as layers do not. */
  readonly volume: boolean;
  readonly levels: number;
  readonly samples: number;
}

export interface LevelLayout {
  /** In bytes, from the start of the plane. */
  readonly offset: number;
  readonly width: number;
  readonly height: number;
  readonly depth: number;
  /** The padded width, in texels. */
  readonly pitch: number;
  /** From one image to the next. A multiple of 16. */
  readonly imageBytes: number;
}

export interface PlaneLayout {
  readonly levels: readonly LevelLayout[];
  readonly byteLength: number;
}

const IMAGE_ALIGNMENT = 16;
const LEVEL_ALIGNMENT = 64;

export function levelExtent(extent: number, level: number): number {
  return Math.max(1, Math.floor(extent / 2 ** level));
}

export function layOutPlane(shape: PlaneShape): PlaneLayout {
  const block = shape.order === 'quads' ? QUAD_BLOCK : { width: 1, height: 1 };
  const levels: LevelLayout[] = [];
  let offset = 0;
  for (let level = 0; level < shape.levels; level++) {
    const width = levelExtent(shape.width, level);
    const height = levelExtent(shape.height, level);
    const depth = shape.volume ? levelExtent(shape.depth, level) : shape.depth;
    const pitch = roundUp(width, block.width);
    const imageBytes = roundUp(pitch * roundUp(height, block.height) * shape.format.bytes, IMAGE_ALIGNMENT);
    levels.push({ offset, width, height, depth, pitch, imageBytes });
    offset += roundUp(imageBytes * depth * shape.samples, LEVEL_ALIGNMENT);
  }
  return { levels, byteLength: offset };
}

export const MOST_LEVELS = 16;

/**
 * The uniform that describes a view, as offsets in bytes of its words. Each level of the view has a record, whose
 * `offset` is that of the view's first layer within the view's memory, and whose `depth` counts the view's layers
 * or slices.
 */
export const VIEW_UNIFORM = {
  levelCount: 0,
  firstRecord: 32,
  recordBytes: 32,
  /** Within a record. The first four are what every read needs, and load together. */
  fields: { offset: 0, width: 4, height: 8, pitch: 12, imageBytes: 16, depth: 20 },
  byteLength: 32 + 32 * MOST_LEVELS,
} as const;

/** The uniform of a view with these records. */
export function viewUniformWords(levels: readonly LevelLayout[]): Int32Array {
  const { byteLength, levelCount, firstRecord, recordBytes, fields } = VIEW_UNIFORM;
  const words = new Int32Array(byteLength / 4);
  words[levelCount / 4] = levels.length;
  levels.forEach((record, level) => {
    for (const field of Object.keys(fields) as (keyof LevelLayout)[])
      words[(firstRecord + level * recordBytes + fields[field]) / 4] = record[field];
  });
  return words;
}
