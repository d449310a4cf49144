import { fail } from '../errors.ts';
import type * as ast from '../syntax/ast.ts';
import { ACCESS_MODES, F32, I32, OPAQUE, type ScalarType, share, type TextureType, type Type, U32 } from '../types.ts';
import { type Context, templateArguments } from './context.ts';

const TEXEL_FORMATS = `rgba8unorm rgba8snorm rgba8uint rgba8sint rgba16uint rgba16sint rgba16float r32uint r32sint
r32float rg32uint rg32sint rg32float rgba32uint rgba32sint rgba32float bgra8unorm r8unorm r8snorm r8uint r8sint
rg8unorm rg8snorm rg8uint rg8sint r16unorm r16snorm r16uint r16sint r16float rg16unorm rg16snorm rg16uint rg16sint
rg16float rgba16unorm rgba16snorm rgb10a2unorm rgb10a2uint rg11b10ufloat`;

const TEXTURE_NAMES = `1d 2d 2d_array 3d cube cube_array multisampled_2d external depth_2d depth_2d_array depth_cube
depth_cube_array depth_multisampled_2d storage_1d storage_2d storage_2d_array storage_3d`;

export function isTexelFormat(name: string): boolean {
  return TEXEL_FORMATS.includes(name) && TEXEL_FORMATS.split(/\s/).includes(name);
}

export function isTextureName(name: string): boolean {
  return name.startsWith('texture_') && TEXTURE_NAMES.split(/\s/).includes(name.slice('texture_'.length));
}

function textureType(
  generator: string,
  name: string,
  details: Pick<TextureType, 'channel' | 'format' | 'access'>,
): TextureType {
  const words = generator.split('_');
  return share(name, () => ({
    kind: 'texture',
    name,
    family: (['depth', 'storage', 'external'] as const).find((family) => words.includes(family)) ?? 'sampled',
    dimension: (['1d', '3d', 'cube'] as const).find((dimension) => words.includes(dimension)) ?? '2d',
    arrayed: words.includes('array'),
    multisampled: words.includes('multisampled'),
    ...details,
    ...OPAQUE,
  }));
}

export function checkTextureType(
  context: Context,
  identifier: ast.Identifier,
  checkType: (argument: ast.Expression) => Type,
): TextureType {
  const { name } = identifier;
  if (name.startsWith('texture_depth') || name === 'texture_external') {
    templateArguments(identifier, 0);
    return textureType(name, name, { channel: F32 });
  }
  if (name.startsWith('texture_storage')) {
    const [first, second] = templateArguments(identifier, 2);
    const format = context.enumerant(first, TEXEL_FORMATS.split(/\s/), 'a texel format');
    const access = context.enumerant(second, ACCESS_MODES, 'an access mode');
    const channel = format.endsWith('uint') ? U32 : format.endsWith('sint') ? I32 : F32;
    return textureType(name, `${name}<${format}, ${access}>`, { channel, format, access });
  }
  const [argument] = templateArguments(identifier, 1);
  const channel = checkType(argument) as ScalarType;
  if (![F32, I32, U32].includes(channel)) fail("a texture's sampled type must be f32, i32 or u32", argument.span);
  return textureType(name, `${name}<${channel.name}>`, { channel });
}
