/** Textures from plain data. The caller's array is the texture's memory, so it is bound just as a buffer's is. */
import { usualFormat } from '../compiler/bound-states.ts';
import type { LevelLayout, TexelFormat } from '../ir/textures.ts';
import { findTexelFormat, levelExtent, MOST_LEVELS, viewUniformWords } from '../ir/textures.ts';
import type { Handle } from '../ir/types.ts';
import type { TextureView } from '../runtime/index.ts';
import { checkArrayKind, texelsLayout } from '../values/index.ts';
import { Fields } from './fields.ts';
import type { SamplerDescriptor } from './samplers.ts';
import type { HeldView } from './views.ts';
import { holdView } from './views.ts';

/** The names are those of `GPUTextureDescriptor`. An `ImageData` is one of these. */
export interface TextureData {
  /** The texels with no gaps: row after row, then sample, layer or slice, and level. Writes arrive here. */
  readonly data: ArrayBufferView;
  readonly width: number;
  readonly height?: number | undefined;
  /** A cube is six layers, which is its default. */
  readonly depthOrArrayLayers?: number | undefined;
  readonly mipLevelCount?: number | undefined;
  readonly sampleCount?: number | undefined;
  /** By default the one that a storage texture declares, or else `rgba8unorm`, `rgba8uint`, `rgba8sint` or `depth32float`. */
  readonly format?: string | undefined;
  /** For one that brings its own, as GLSL's `sampler2D` does. */
  readonly sampler?: SamplerDescriptor | undefined;
}

export type TextureHandle = Exclude<Handle, { kind: 'sampler' }>;

/** A texture but for its texels. */
export interface TextureShape {
  readonly format: TexelFormat;
  readonly samples: number;
  readonly levels: readonly LevelLayout[];
  readonly byteLength: number;
}

const TEXTURE_FIELDS = ['data', 'width', 'height', 'depthOrArrayLayers', 'mipLevelCount', 'sampleCount', 'format'];

/** A filter counts texels in `f32`, which beyond this would have no fraction left. A buffer is never filtered. */
const MOST_EXTENT = 2 ** 22;
const MOST_SAMPLES = 64;
const CUBE_FACES = 6;

export const isCombined = (handle: Handle) => handle.kind === 'texture' && handle.combined === true;

export const isWritable = (handle: Handle) => handle.kind === 'storage-texture' && handle.access !== 'read';

export function textureFields(name: string, handle: TextureHandle, given: unknown): Fields {
  return new Fields(
    `the texture '${name}'`,
    given,
    isCombined(handle) ? [...TEXTURE_FIELDS, 'sampler'] : TEXTURE_FIELDS,
  );
}

export function readFormat(handle: TextureHandle, fields: Fields): TexelFormat {
  const [usual, name] = [usualFormat(handle), fields.value('format')];
  if (name === undefined) return usual;
  const format = typeof name === 'string' ? findTexelFormat(name) : undefined;
  if (!format) throw fields.needs('format', "an uncompressed format with one aspect, such as 'rgba8unorm'");
  if (handle.kind === 'storage-texture' && handle.format === usual.name && format !== usual)
    throw fields.needs('format', `'${usual.name}', as the shader declares`);
  return format;
}

function readExtent(dimension: string, fields: Fields): [number, number, number] {
  const width = fields.count('width', dimension === 'buffer' ? Infinity : MOST_EXTENT);
  if (width === undefined) throw fields.needs('width', 'given');
  const height = fields.count('height', /^(1d|buffer)/.test(dimension) ? 1 : MOST_EXTENT) ?? 1;
  const depth = fields.count('depthOrArrayLayers', /array|3d|cube/.test(dimension) ? MOST_EXTENT : 1);
  if (!dimension.startsWith('cube')) return [width, height, depth ?? 1];
  const layers = depth ?? CUBE_FACES;
  if (height !== width) throw fields.needs('height', `${width}, since the faces of a cube are square`);
  if (dimension === 'cube' ? layers !== CUBE_FACES : layers % CUBE_FACES !== 0)
    throw fields.needs('depthOrArrayLayers', 'six for each cube');
  return [width, height, layers];
}

export function readShape(handle: TextureHandle, fields: Fields): TextureShape {
  const { dimension = '2d', multisampled = false } = handle.kind === 'external-texture' ? {} : handle;
  const format = readFormat(handle, fields);
  const [fullWidth, fullHeight, fullDepth] = readExtent(dimension, fields);
  const samples = fields.count('sampleCount', multisampled ? MOST_SAMPLES : 1) ?? 1;
  const halvings = Math.floor(Math.log2(Math.max(fullWidth, fullHeight, dimension === '3d' ? fullDepth : 1)));
  const hasLevels = handle.kind === 'texture' && !multisampled && !/rect|buffer/.test(dimension);
  const length = fields.count('mipLevelCount', hasLevels ? Math.min(halvings + 1, MOST_LEVELS) : 1) ?? 1;
  let byteLength = 0;
  const levels = Array.from({ length }, (_, level): LevelLayout => {
    const [width, height] = [levelExtent(fullWidth, level), levelExtent(fullHeight, level)];
    const depth = dimension === '3d' ? levelExtent(fullDepth, level) : fullDepth;
    const [offset, imageBytes] = [byteLength, width * height * format.bytes];
    byteLength += imageBytes * depth * samples;
    return { offset, width, height, depth, pitch: width, imageBytes };
  });
  return { format, samples, levels, byteLength };
}

/** Kernels trust the uniform, so the array must be just as long as that says. */
export function holdTexels(name: string, { format, levels, byteLength }: TextureShape, fields: Fields): HeldView {
  const data = fields.value('data');
  if (!ArrayBuffer.isView(data)) throw fields.needs('data', 'a typed array');
  checkArrayKind(texelsLayout(format), data, name);
  const held = holdView(name, data);
  if (held.bytes.length === byteLength) return held;
  const [{ width, height, depth }] = levels;
  const size = `${width}×${height}${depth > 1 ? `×${depth}` : ''}${levels.length > 1 ? `, in ${levels.length} levels,` : ''}`;
  throw fields.fault(
    `is ${size} of ${format.name}, which takes ${byteLength} bytes, and its data has ${data.byteLength}`,
  );
}

export function viewOver(memory: Uint8Array, { format, samples, levels }: TextureShape): TextureView {
  const state = { format, order: 'rows', samples, mipmapped: levels.length > 1 } as const;
  return { state, memory, uniform: new Uint8Array(viewUniformWords(levels).buffer) };
}
