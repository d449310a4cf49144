import type { SamplerState } from '../ir/textures.ts';
import { ADDRESS_MODES, COMPARE_FUNCTIONS, FILTERS } from '../ir/textures.ts';
import type { Device } from './device.ts';
import { refuse } from './errors.ts';
import type { Invalid } from './objects.ts';
import { DeviceObject, GPUObjectBase } from './objects.ts';
import type { Dictionary } from './webidl.ts';
import { optional, toEnum, toFloat, toLabel } from './webidl.ts';

export function toCompareFunction(value: unknown, name: string): GPUCompareFunction {
  return toEnum(value, name, COMPARE_FUNCTIONS);
}

export class Sampler extends DeviceObject {
  readonly state: SamplerState;
  readonly #isFiltering: boolean;

  constructor(device: Device, label: string, state: SamplerState) {
    super(device, 'sampler', label);
    const { lodMinClamp, lodMaxClamp, maxAnisotropy } = state;
    const filters = [state.magFilter, state.minFilter, state.mipmapFilter];
    if (lodMinClamp < 0) refuse(`lodMinClamp, ${lodMinClamp}, is negative`);
    if (lodMaxClamp < lodMinClamp) refuse(`lodMaxClamp, ${lodMaxClamp}, is less than lodMinClamp, ${lodMinClamp}`);
    if (maxAnisotropy < 1) refuse('maxAnisotropy must be at least 1');
    if (maxAnisotropy > 1 && filters.includes('nearest')) refuse("with anisotropy, every filter must be 'linear'");
    this.state = state;
    this.#isFiltering = filters.includes('linear');
  }

  suits(type: GPUSamplerBindingType): boolean {
    if (this.state.compare !== undefined) return type === 'comparison';
    return type === 'filtering' || (type === 'non-filtering' && !this.#isFiltering);
  }
}

export class GPUSampler extends GPUObjectBase<Sampler | Invalid> implements globalThis.GPUSampler {
  declare readonly __brand: 'GPUSampler';
}

export function createSampler(device: Device, descriptor: Dictionary): GPUSampler {
  const { lodMinClamp = 0, lodMaxClamp = 32, maxAnisotropy = 1, compare } = descriptor;
  const choose = <T extends string>(name: string, choices: readonly T[]): T =>
    descriptor[name] === undefined ? choices[0] : toEnum(descriptor[name], name, choices);
  const state: SamplerState = {
    addressModes: [
      choose('addressModeU', ADDRESS_MODES),
      choose('addressModeV', ADDRESS_MODES),
      choose('addressModeW', ADDRESS_MODES),
    ],
    magFilter: choose('magFilter', FILTERS),
    minFilter: choose('minFilter', FILTERS),
    mipmapFilter: choose('mipmapFilter', FILTERS),
    lodMinClamp: toFloat(lodMinClamp, 'lodMinClamp'),
    lodMaxClamp: toFloat(lodMaxClamp, 'lodMaxClamp'),
    compare: optional(compare, 'compare', toCompareFunction),
    // WebIDL clamps this one, and rounds a half to the even neighbour, which is how a clamped array stores.
    maxAnisotropy: Uint8ClampedArray.of(Number(maxAnisotropy))[0],
  };
  const label = toLabel(descriptor.label);
  return new GPUSampler(device.create('sampler', label, () => new Sampler(device, label, state)));
}
