/** Samplers, from WebGPU's descriptors. */
import { SAMPLER_BITS } from '../ir/opencl-images.ts';
import type { AddressMode, CompareFunction, Filter, SamplerState } from '../ir/textures.ts';
import { ADDRESS_MODES, COMPARE_FUNCTIONS, FILTERS } from '../ir/textures.ts';
import { Fields } from './fields.ts';

/** As `GPUSamplerDescriptor`, with its defaults. */
export interface SamplerDescriptor {
  readonly addressModeU?: AddressMode | undefined;
  readonly addressModeV?: AddressMode | undefined;
  readonly addressModeW?: AddressMode | undefined;
  readonly magFilter?: Filter | undefined;
  readonly minFilter?: Filter | undefined;
  readonly mipmapFilter?: Filter | undefined;
  readonly lodMinClamp?: number | undefined;
  readonly lodMaxClamp?: number | undefined;
  readonly compare?: CompareFunction | undefined;
  readonly maxAnisotropy?: number | undefined;
  readonly label?: string | undefined;
}

/** An OpenCL `sampler_t`. The defaults are those of `clCreateSamplerWithProperties`. */
export interface KernelSampler {
  readonly normalizedCoords?: boolean | undefined;
  readonly addressMode?: keyof typeof SAMPLER_BITS.addressModes | undefined;
  readonly filter?: Filter | undefined;
}

// prettier-ignore
const SAMPLER_FIELDS = [
  'addressModeU', 'addressModeV', 'addressModeW', 'magFilter', 'minFilter', 'mipmapFilter',
  'lodMinClamp', 'lodMaxClamp', 'compare', 'maxAnisotropy', 'label',
];

export function readSampler(name: string, given: unknown, compares: boolean): SamplerState {
  const fields = new Fields(`the sampler '${name}'`, given, SAMPLER_FIELDS);
  const mode = (axis: string) => fields.choice(`addressMode${axis}`, ADDRESS_MODES) ?? 'clamp-to-edge';
  const filter = (use: string) => fields.choice(`${use}Filter`, FILTERS) ?? 'nearest';
  const lodMinClamp = fields.number('lodMinClamp', 0) ?? 0;
  const compare = fields.choice('compare', COMPARE_FUNCTIONS);
  if (compares && !compare) throw fields.fault("is for comparing, and needs 'compare'");
  return {
    addressModes: [mode('U'), mode('V'), mode('W')],
    magFilter: filter('mag'),
    minFilter: filter('min'),
    mipmapFilter: filter('mipmap'),
    lodMinClamp,
    lodMaxClamp: fields.number('lodMaxClamp', lodMinClamp) ?? Math.max(lodMinClamp, 32),
    compare,
    maxAnisotropy: fields.count('maxAnisotropy') ?? 1,
  };
}

/** The word that the kernel sees. */
export function readKernelSampler(name: string, given: unknown): number {
  const fields = new Fields(`the sampler '${name}'`, given, ['normalizedCoords', 'addressMode', 'filter']);
  const { addressModes, normalized } = SAMPLER_BITS;
  const modes = Object.keys(addressModes) as (keyof typeof addressModes)[];
  const mode = fields.choice('addressMode', modes) ?? 'clamp-to-border';
  const isNormalized = fields.choice('normalizedCoords', [true, false]) ?? true;
  if (!isNormalized && mode.endsWith('repeat')) throw fields.fault(`can '${mode}' only with normalised coordinates`);
  return (
    addressModes[mode] | SAMPLER_BITS[fields.choice('filter', FILTERS) ?? 'nearest'] | (isNormalized ? normalized : 0)
  );
}
