/** Expands the op `texture` to primitives, for one format and one sampler. */
import { errorAt } from '../../base/diagnostics.ts';
import type { Builder } from '../../ir/builder.ts';
import { channelOrderOf, channelTypeOf } from '../../ir/opencl-images.ts';
import type { SamplerState } from '../../ir/textures.ts';
import { u32 } from '../../ir/types.ts';
import { constant } from '../../ir/values.ts';
import type { Scalars } from '../expansion.ts';
import { float } from '../expansion.ts';
import { readTexel, writeTexel } from '../texels/index.ts';
import { isAnisotropic, sampleAnisotropically } from './anisotropy.ts';
import { ATOMIC_PREFIX, updateTexel } from './atomics.ts';
import type { Sampling, TextureAccess } from './call.ts';
import { layerCount, levelCount } from './levels.ts';
import { gather, queryLevel, sample } from './sampling.ts';
import { chosenLevel, locateTexel } from './texel-access.ts';

export type { BoundTexture, TextureOperands } from './call.ts';

/** The result may have more scalars than the builtin gives, and the first ones count. */
export function expandTexture(
  builder: Builder,
  builtin: string,
  access: TextureAccess,
  sampler?: SamplerState,
): Scalars {
  const { texture, operands } = access;
  const { format, samples } = texture.state;
  switch (builtin) {
    case 'textureDimensions':
      return [0, 1, 2].map((axis) => chosenLevel(builder, access).extent(axis));
    case 'textureNumLayers':
      return [layerCount(builder, texture)];
    case 'textureNumLevels':
      return [levelCount(builder, texture)];
    case 'textureNumSamples':
      return [constant(u32, samples)];
    case 'textureChannelOrder':
      return [constant(u32, channelOrderOf(format))];
    case 'textureChannelType':
      return [constant(u32, channelTypeOf(format))];
    case 'textureLoad':
      return readTexel(builder, format, locateTexel(builder, access));
    case 'textureStore':
      writeTexel(builder, format, locateTexel(builder, access), operands.value ?? []);
      return [];
    default:
      if (builtin.startsWith(ATOMIC_PREFIX)) return updateTexel(builder, builtin, access);
      if (!sampler) throw errorAt('unsupported', `${builtin} cannot run on the CPU`, builder.span);
      return expandSampling(builder, builtin, { ...access, sampler, inTexels: texture.dimension === 'rect' });
  }
}

function expandSampling(builder: Builder, builtin: string, sampling: Sampling): Scalars {
  const { sampler, operands } = sampling;
  const atBase = { level: [float(0)], ...operands };
  switch (builtin) {
    case 'textureGather':
    case 'textureGatherCompare':
      return gather(builder, sampling);
    case 'textureQueryLevel':
      return queryLevel(builder, sampling);
    case 'textureSampleCompareLevel':
      return sample(builder, { ...sampling, operands: atBase });
    case 'textureSampleBaseClampToEdge':
      return sample(builder, { ...sampling, sampler: withinBase(sampler), operands: atBase });
    default:
      return isAnisotropic(sampling) ? sampleAnisotropically(builder, sampling) : sample(builder, sampling);
  }
}

function withinBase(sampler: SamplerState): SamplerState {
  const mode = 'clamp-to-edge';
  return { ...sampler, addressModes: [mode, mode, mode], lodMinClamp: 0 };
}
