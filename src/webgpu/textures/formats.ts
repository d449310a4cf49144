/** WebGPU's texture formats, and what a device's features let each one do. */
import type { TexelFormat } from '../../ir/textures.ts';
import { findTexelFormat, texelFormat } from '../../ir/textures.ts';
import { toText } from '../webidl.ts';

type Features = ReadonlySet<string>;

export type Aspect = 'color' | 'depth' | 'stencil';

export interface Format {
  readonly name: GPUTextureFormat;
  /** One, or depth and then stencil. */
  readonly aspects: readonly Aspect[];
  /** The texels of each aspect that the format has. */
  readonly color?: TexelFormat;
  readonly depth?: TexelFormat;
  readonly stencil?: TexelFormat;
  /** What it may be bound as. A format with two aspects cannot be bound. */
  readonly sampleTypes: readonly GPUTextureSampleType[];
  readonly storage: readonly GPUStorageTextureAccess[];
  readonly renderable: boolean;
  readonly blendable: boolean;
  readonly multisample: boolean;
  readonly resolve: boolean;
  /** What a colour target counts against `maxColorAttachmentBytesPerSample`, once aligned. */
  readonly targetBytes: number;
  readonly targetAlignment: number;
}

const DEPTH_STENCIL = /^(stencil8|depth16unorm|(depth24plus|depth32float)(-stencil8)?)$/;

/** The formats that need a feature. Heddle offers only the first. */
const OPTIONAL_FORMATS: readonly (readonly [GPUFeatureName, RegExp])[] = [
  ['depth32float-stencil8', /^depth32float-stencil8$/],
  ['texture-formats-tier1', /^(r|rg|rgba)16[su]norm$/],
  ['texture-compression-bc', /^bc([1237]-rgba-unorm(-srgb)?|(4-r|5-rg)-[su]norm|6h-rgb-u?float)$/],
  ['texture-compression-etc2', /^(etc2-(rgb8|rgb8a1|rgba8)unorm(-srgb)?|eac-rg?11[su]norm)$/],
  ['texture-compression-astc', /^astc-(4x4|5x[45]|6x[56]|8x[568]|10x([568]|10)|12x1[02])-unorm(-srgb)?$/],
];

/** A format whose feature the device lacks is a `TypeError`, as one that does not exist is. */
export function toTextureFormat(features: Features, value: unknown, name: string): GPUTextureFormat {
  const text = toText(value, name);
  const feature = OPTIONAL_FORMATS.find(([, pattern]) => pattern.test(text))?.[0];
  if (feature && !features.has(feature))
    throw new TypeError(`${name} cannot be '${text}' without the feature '${feature}'`);
  if (!isUncompressed(text)) throw new TypeError(`${name} cannot be '${text}', which is not a texture format`);
  return text;
}

function isUncompressed(name: string): name is GPUTextureFormat {
  return DEPTH_STENCIL.test(name) || findTexelFormat(name) !== undefined;
}

const formatsByFeatures = new WeakMap<Features, Map<string, Format>>();

/** A device has one object for each name, which must have come from {@link toTextureFormat}. */
export function formatOf(features: Features, name: GPUTextureFormat): Format {
  let formats = formatsByFeatures.get(features);
  if (!formats) formatsByFeatures.set(features, (formats = new Map<string, Format>()));
  let format = formats.get(name);
  if (!format) formats.set(name, (format = DEPTH_STENCIL.test(name) ? depthStencil(name) : color(features, name)));
  return format;
}

function depthStencil(name: GPUTextureFormat): Format {
  const aspects = (['depth', 'stencil'] as const).filter((aspect) => name.includes(aspect));
  const sampleTypes = aspects[0] === 'depth' ? (['depth', 'unfilterable-float'] as const) : (['uint'] as const);
  return {
    name,
    aspects,
    ...(aspects.includes('depth') && { depth: texelFormat(name === 'depth16unorm' ? name : 'depth32float') }),
    ...(aspects.includes('stencil') && { stencil: texelFormat('stencil8') }),
    sampleTypes: aspects.length === 1 ? sampleTypes : [],
    storage: [],
    renderable: true,
    blendable: false,
    multisample: true,
    resolve: false,
    targetBytes: 0,
    targetAlignment: 1,
  };
}

function color(features: Features, name: GPUTextureFormat): Format {
  const texels = texelFormat(name);
  const { encoding, bits, bytes } = texels;
  const isInteger = encoding === 'uint' || encoding === 'sint';
  const isWide = bits[0] === 32;
  const isPacked = bits[0] % 8 !== 0;
  const filters = !isInteger && !isWide;
  const filterable = filters || (isWide && features.has('float32-filterable'));
  const renderable = isRenderable(features, texels);
  return {
    name,
    aspects: ['color'],
    color: texels,
    sampleTypes: isInteger ? [encoding] : filterable ? ['float', 'unfilterable-float'] : ['unfilterable-float'],
    storage: storageAccesses(features, name),
    renderable,
    blendable: renderable && !isInteger && (!isWide || features.has('float32-blendable')),
    multisample: renderable && (!isWide || name === 'r32float'),
    resolve: renderable && filters,
    targetBytes: isPacked || (bytes === 4 && bits[0] === 8 && !isInteger) ? 8 : bytes,
    targetAlignment: isPacked ? 4 : bits[0] / 8,
  };
}

function isRenderable(features: Features, { encoding }: TexelFormat): boolean {
  if (encoding === 'ufloat') return features.has('rg11b10ufloat-renderable');
  return encoding !== 'snorm' && encoding !== 'shared-exponent';
}

function storageAccesses(features: Features, name: string): GPUStorageTextureAccess[] {
  if (name === 'bgra8unorm') return features.has('bgra8unorm-storage') ? ['write-only'] : [];
  if (name.endsWith('-srgb') || !/^(rgba|rg?32)/.test(name)) return [];
  return name.startsWith('r32') ? ['write-only', 'read-only', 'read-write'] : ['write-only', 'read-only'];
}

/** The aspects that are both in the format and asked for, which may be none. */
export function selectAspects({ aspects }: Format, selection: GPUTextureAspect): readonly Aspect[] {
  return selection === 'all' ? aspects : aspects.filter((aspect) => selection === `${aspect}-only`);
}

/** The format of one aspect alone. */
export function aspectFormat({ name }: Format, aspect: Aspect): GPUTextureFormat {
  return aspect === 'stencil' ? 'stencil8' : (name.replace('-stencil8', '') as GPUTextureFormat);
}

export function differOnlyInSrgb(a: GPUTextureFormat, b: GPUTextureFormat): boolean {
  return a.replace('-srgb', '') === b.replace('-srgb', '');
}
