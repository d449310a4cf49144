/** How GLSL spells the types that it has built in. */
import type { Handle, MatrixType, ScalarName, ScalarType, TextureDimension, VectorType } from '../../ir/types.ts';
import { scalarOf } from '../../ir/types.ts';
import { channelOf, imageOf, isDepth, isLayered } from '../images.ts';

/** A scalar's name, what comes before `vec` and `mat`, and the end of the name of the extension that brings it. */
const SCALARS: Readonly<Record<ScalarName, readonly [string, string, string?]>> = {
  bool: ['bool', 'b'],
  i8: ['int8_t', 'i8', 'int8'],
  u8: ['uint8_t', 'u8', 'int8'],
  i16: ['int16_t', 'i16', 'int16'],
  u16: ['uint16_t', 'u16', 'int16'],
  i32: ['int', 'i'],
  u32: ['uint', 'u'],
  i64: ['int64_t', 'i64', 'int64'],
  u64: ['uint64_t', 'u64', 'int64'],
  f16: ['float16_t', 'f16', 'float16'],
  f32: ['float', ''],
  f64: ['double', 'd'],
};

/** Such as `int8`, for a scalar that needs an extension. */
export function extendedKindOf({ name }: ScalarType): string | undefined {
  return SCALARS[name][2];
}

export function numericName(type: ScalarType | VectorType | MatrixType): string {
  const [name, prefix] = SCALARS[scalarOf(type).name];
  if (type.kind === 'scalar') return name;
  if (type.kind === 'vector') return `${prefix}vec${type.count}`;
  return `${prefix}mat${type.count}${type.count === type.element.count ? '' : `x${type.element.count}`}`;
}

// prettier-ignore
const SHAPES: Readonly<Record<TextureDimension, string>> = {
  '1d': '1D', '1d-array': '1D', '2d': '2D', '2d-array': '2D', '3d': '3D',
  cube: 'Cube', 'cube-array': 'Cube', rect: '2DRect', buffer: 'Buffer',
};

export function handleName(handle: Handle): string {
  if (handle.kind === 'sampler') return handle.comparison ? 'samplerShadow' : 'sampler';
  const image = imageOf(handle);
  const [, prefix] = SCALARS[channelOf(image).name];
  const layers = isLayered(image) ? 'Array' : '';
  const shape = SHAPES[image.dimension] + (image.multisampled ? 'MS' : '') + layers;
  if (image.kind === 'storage-texture') return `${prefix}image${shape}`;
  if (!image.combined) return `${prefix}texture${shape}`;
  return `${prefix}sampler${shape}${isDepth(image) && !image.multisampled ? 'Shadow' : ''}`;
}

const FORMAT_SUFFIXES = { unorm: '', snorm: '_snorm', float: 'f', sint: 'i', uint: 'ui' };

/** GLSL has no name for `bgra8unorm`. An image without a format takes its view's. */
export function formatName(format: string): string | undefined {
  if (format === 'rg11b10ufloat') return 'r11f_g11f_b10f';
  const [, channels, suffix] = /^(r.*\d)(\D+)$/.exec(format) ?? [];
  return channels && channels.replace('rgb10a2', 'rgb10_a2') + FORMAT_SUFFIXES[suffix as keyof typeof FORMAT_SUFFIXES];
}
