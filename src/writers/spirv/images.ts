/** Textures as `OpTypeImage` describes them. */
import { enumerant, numberOf } from '../../readers/spirv/grammar.ts';
import { DIMENSIONS, FOR_STORAGE, texelFormat } from '../../readers/spirv/image-types.ts';
import type { Image } from '../images.ts';
import { isDepth, isLayered } from '../images.ts';

const FOR_SAMPLING = 1;

/** For sampling, and for storage. */
const DIMENSION_CAPABILITIES: Readonly<Record<string, readonly [string, string] | undefined>> = {
  '1d': ['Sampled1D', 'Image1D'],
  '1d-array': ['Sampled1D', 'Image1D'],
  'cube-array': ['SampledCubeArray', 'ImageCubeArray'],
  rect: ['SampledRect', 'ImageRect'],
  buffer: ['SampledBuffer', 'ImageBuffer'],
};

const BASIC_FORMATS = /^(rgba(8|32)|r32|rgba16(float|.int))/;

let formats: Map<string | undefined, number> | undefined;

/** It is 0, `Unknown`, where the view decides, as it must for `bgra8unorm`. */
export function formatOf(image: Image): number {
  formats ??= new Map(
    Array.from({ length: numberOf('ImageFormat', 'R64ui') }, (_, number) => [
      texelFormat(enumerant('ImageFormat', number).name),
      number,
    ]),
  );
  return (image.kind === 'storage-texture' && formats.get(image.format)) || 0;
}

/** The operands of `OpTypeImage` after the channel's type. */
export function imageOperands(image: Image): number[] {
  return [
    DIMENSIONS.findIndex((dimensions) => dimensions?.includes(image.dimension)),
    Number(isDepth(image)),
    Number(isLayered(image)),
    Number(image.multisampled ?? false),
    image.kind === 'texture' ? FOR_SAMPLING : FOR_STORAGE,
    formatOf(image),
  ];
}

export function imageCapabilities(image: Image): string[] {
  const dimension = DIMENSION_CAPABILITIES[image.dimension];
  if (image.kind === 'texture') return dimension ? [dimension[0]] : [];
  return [
    dimension?.[1],
    image.multisampled && 'StorageImageMultisample',
    image.multisampled && isLayered(image) && 'ImageMSArray',
    formatOf(image) !== 0 && !BASIC_FORMATS.test(image.format) && 'StorageImageExtendedFormats',
  ].filter((capability) => typeof capability === 'string');
}
