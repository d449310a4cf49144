/** The texture builtins, whose parameters follow from the type of the texture. */

import {
  COMPARISON_SAMPLER,
  F32,
  I32,
  SAMPLER,
  scalarOrVector,
  type TextureType,
  type Type,
  U32,
  vector,
  VOID,
} from '../types.ts';
import { accepts, integerFor, type Signature } from './overloads.ts';

/** The specification's names for the parameters. */
export type TextureRole =
  | 'component'
  | 't'
  | 's'
  | 'coords'
  | 'array_index'
  | 'level'
  | 'sample_index'
  | 'bias'
  | 'depth_ref'
  | 'ddx'
  | 'ddy'
  | 'offset'
  | 'value';

function hasLevels({ family, multisampled }: TextureType): boolean {
  return (family === 'sampled' || family === 'depth') && !multisampled;
}

/** Whether the builtin has any overload for this texture. */
function applies(name: string, texture: TextureType): boolean {
  const { family, dimension, arrayed, access } = texture;
  const isFilterable = hasLevels(texture) && texture.channel === F32;
  switch (name) {
    case 'textureDimensions':
      return true;
    case 'textureNumLayers':
      return arrayed;
    case 'textureNumLevels':
      return hasLevels(texture);
    case 'textureNumSamples':
      return texture.multisampled;
    case 'textureLoad':
      return dimension !== 'cube' && access !== 'write';
    case 'textureStore':
      return family === 'storage' && access !== 'read';
    case 'textureGather':
      return hasLevels(texture) && (dimension === '2d' || dimension === 'cube');
    case 'textureSample':
    case 'textureSampleLevel':
      return isFilterable;
    case 'textureSampleBias':
    case 'textureSampleGrad':
      return isFilterable && family === 'sampled' && dimension !== '1d';
    case 'textureSampleBaseClampToEdge':
      return family === 'external' || (isFilterable && family === 'sampled' && dimension === '2d' && !arrayed);
    default:
      return isFilterable && family === 'depth';
  }
}

function samplingExtras(name: string): TextureRole[] {
  if (name.includes('Compare')) return ['depth_ref'];
  if (name === 'textureSampleGrad') return ['ddx', 'ddy'];
  return name === 'textureSampleBias' ? ['bias'] : name === 'textureSampleLevel' ? ['level'] : [];
}

/** What each argument means. An optional last one is always listed. */
export function textureRoles(name: string, texture: TextureType): TextureRole[] {
  const position: TextureRole[] = texture.arrayed ? ['coords', 'array_index'] : ['coords'];
  const level: TextureRole[] = hasLevels(texture) ? ['level'] : [];
  if (name.startsWith('textureNum')) return ['t'];
  if (name === 'textureDimensions') return ['t', ...level];
  if (name === 'textureStore') return ['t', ...position, 'value'];
  if (name === 'textureLoad')
    return ['t', ...position, ...(texture.multisampled ? (['sample_index'] as const) : level)];
  const roles: TextureRole[] = ['t', 's', ...position, ...samplingExtras(name)];
  if (name === 'textureGather' && texture.family === 'sampled') roles.unshift('component');
  const takesOffset = texture.dimension === '2d' || texture.dimension === '3d';
  return takesOffset && name !== 'textureSampleBaseClampToEdge' ? [...roles, 'offset'] : roles;
}

function parameterType(role: TextureRole, name: string, texture: TextureType, argument: Type | undefined): Type {
  const axes = texture.dimension === 'cube' ? 3 : parseInt(texture.dimension);
  switch (role) {
    case 't':
      return texture;
    case 's':
      return name.includes('Compare') ? COMPARISON_SAMPLER : SAMPLER;
    case 'coords':
      return scalarOrVector(name === 'textureLoad' || name === 'textureStore' ? integerFor(argument) : F32, axes);
    case 'ddx':
    case 'ddy':
      return vector(F32, axes);
    case 'offset':
      return vector(I32, axes);
    case 'value':
      return vector(texture.channel, 4);
    case 'bias':
    case 'depth_ref':
      return F32;
    case 'level':
      return name === 'textureSampleLevel' && texture.family === 'sampled' ? F32 : integerFor(argument);
    default:
      return integerFor(argument);
  }
}

function resultType(name: string, { dimension, family, channel }: TextureType): Type {
  if (name === 'textureStore') return VOID;
  if (name.startsWith('textureNum')) return U32;
  if (name === 'textureDimensions') return scalarOrVector(U32, dimension === 'cube' ? 2 : parseInt(dimension));
  return family === 'depth' && !name.startsWith('textureGather') ? F32 : vector(channel, 4);
}

export function textureAmong(types: readonly Type[]): TextureType | undefined {
  return types.find((type) => type.kind === 'texture');
}

export function matchTexture(name: string, args: readonly Type[]): Signature | undefined {
  const texture = textureAmong(args);
  if (!texture || !applies(name, texture)) return undefined;
  const roles = textureRoles(name, texture);
  const lastIsOptional = roles.at(-1) === (name === 'textureDimensions' ? 'level' : 'offset');
  if (lastIsOptional && args.length < roles.length) roles.pop();
  const parameters = roles.map((role, i) => parameterType(role, name, texture, args[i]));
  return accepts(parameters, args)
    ? { parameters, result: resultType(name, texture), leaf: texture.channel }
    : undefined;
}
