/** What a device may do by default, and the most that it may ask for. */
import { refuse } from './errors.ts';
import { checkConstructorKey, CONSTRUCTOR_KEY, operationError } from './webidl.ts';

export type LimitName = Exclude<keyof globalThis.GPUSupportedLimits, '__brand'>;
export type Limits = Readonly<Record<LimitName, number>>;

const MEBIBYTE = 1 << 20;

/** Generated code takes a binding's length to be under 2 GiB, and two of these fit in the heap. */
const LARGEST_BUFFER = 1984 * MEBIBYTE;

const DEFAULT_LIMITS: Limits = {
  maxTextureDimension1D: 8192,
  maxTextureDimension2D: 8192,
  maxTextureDimension3D: 2048,
  maxTextureArrayLayers: 256,
  maxBindGroups: 4,
  maxBindGroupsPlusVertexBuffers: 24,
  // Shaders have no `immediate` address space to read such data from.
  maxImmediateSize: 0,
  maxBindingsPerBindGroup: 1000,
  maxDynamicUniformBuffersPerPipelineLayout: 8,
  maxDynamicStorageBuffersPerPipelineLayout: 4,
  maxSampledTexturesPerShaderStage: 16,
  maxSamplersPerShaderStage: 16,
  maxStorageBuffersPerShaderStage: 8,
  maxStorageBuffersInVertexStage: 8,
  maxStorageBuffersInFragmentStage: 8,
  maxStorageTexturesPerShaderStage: 4,
  maxStorageTexturesInVertexStage: 4,
  maxStorageTexturesInFragmentStage: 4,
  maxUniformBuffersPerShaderStage: 12,
  maxUniformBufferBindingSize: 65536,
  maxStorageBufferBindingSize: 128 * MEBIBYTE,
  minUniformBufferOffsetAlignment: 256,
  minStorageBufferOffsetAlignment: 256,
  maxVertexBuffers: 8,
  maxBufferSize: 256 * MEBIBYTE,
  maxVertexAttributes: 16,
  maxVertexBufferArrayStride: 2048,
  maxInterStageShaderVariables: 16,
  maxColorAttachments: 8,
  maxColorAttachmentBytesPerSample: 32,
  maxComputeWorkgroupStorageSize: 16384,
  maxComputeInvocationsPerWorkgroup: 256,
  maxComputeWorkgroupSizeX: 256,
  maxComputeWorkgroupSizeY: 256,
  maxComputeWorkgroupSizeZ: 64,
  maxComputeWorkgroupsPerDimension: 65535,
};

export const ADAPTER_LIMITS: Limits = {
  ...DEFAULT_LIMITS,
  maxTextureDimension1D: 16384,
  maxTextureDimension2D: 16384,
  maxTextureArrayLayers: 2048,
  // These two add up to maxBindGroupsPlusVertexBuffers, which therefore needs no check.
  maxBindGroups: 8,
  maxVertexBuffers: 16,
  maxVertexAttributes: 32,
  maxInterStageShaderVariables: 32,
  maxColorAttachmentBytesPerSample: 128,
  maxSampledTexturesPerShaderStage: 48,
  maxStorageTexturesPerShaderStage: 8,
  maxStorageTexturesInVertexStage: 8,
  maxStorageTexturesInFragmentStage: 8,
  maxDynamicUniformBuffersPerPipelineLayout: 16,
  maxDynamicStorageBuffersPerPipelineLayout: 16,
  maxStorageBuffersPerShaderStage: 64,
  maxStorageBuffersInVertexStage: 64,
  maxStorageBuffersInFragmentStage: 64,
  maxUniformBuffersPerShaderStage: 64,
  maxUniformBufferBindingSize: 128 * MEBIBYTE,
  maxStorageBufferBindingSize: LARGEST_BUFFER,
  maxBufferSize: LARGEST_BUFFER,
  maxComputeWorkgroupStorageSize: 65536,
  maxComputeInvocationsPerWorkgroup: 1024,
  maxComputeWorkgroupSizeX: 1024,
  maxComputeWorkgroupSizeY: 1024,
  maxComputeWorkgroupSizeZ: 1024,
};

function isLimitName(name: string): name is LimitName {
  return Object.hasOwn(DEFAULT_LIMITS, name);
}

/** The limits of a device that asks for these. Asking for less than the default gives the default. */
export function grantLimits(requests: readonly (readonly [string, number | undefined])[]): Limits {
  const limits = { ...DEFAULT_LIMITS };
  for (const [name, value] of requests) {
    if (value === undefined) continue;
    if (!isLimitName(name)) throw operationError(`there is no limit '${name}'`);
    const isAlignment = name.startsWith('min');
    const better = isAlignment ? Math.min : Math.max;
    if (better(value, ADAPTER_LIMITS[name]) !== ADAPTER_LIMITS[name])
      throw operationError(`${name} cannot be ${value}: the adapter's limit is ${ADAPTER_LIMITS[name]}`);
    if (isAlignment && (value >= 2 ** 32 || (value & (value - 1)) !== 0))
      throw operationError(`${name} must be a power of two below 2^32, not ${value}`);
    limits[name] = better(value, limits[name]);
  }
  for (const resource of ['Buffers', 'Textures'] as const) {
    const related = (['PerShader', 'InVertex', 'InFragment'] as const).map(
      (scope) => `maxStorage${resource}${scope}Stage` as const,
    );
    const greatest = Math.max(...related.map((name) => limits[name]));
    for (const name of related) limits[name] = greatest;
  }
  return limits;
}

export function checkLimit(limits: Limits, name: LimitName, subject: string, value: number): void {
  if (value <= limits[name]) return;
  const remedy = value <= ADAPTER_LIMITS[name] ? `; requiredLimits can raise it to ${ADAPTER_LIMITS[name]}` : '';
  refuse(`${subject}, ${value}, is over the device's ${name} of ${limits[name]}${remedy}`);
}

export class GPUSupportedLimits {
  readonly #limits: Limits;

  static {
    for (const name of Object.keys(DEFAULT_LIMITS).filter(isLimitName)) {
      Object.defineProperty(this.prototype, name, {
        configurable: true,
        get(this: GPUSupportedLimits) {
          return this.#limits[name];
        },
      });
    }
  }

  constructor(key: symbol, limits: Limits) {
    checkConstructorKey(key);
    this.#limits = limits;
  }
}

export function exposeLimits(limits: Limits): globalThis.GPUSupportedLimits {
  // The accessors are made in a loop, where the type checker cannot see them.
  return new GPUSupportedLimits(CONSTRUCTOR_KEY, limits) as GPUSupportedLimits & globalThis.GPUSupportedLimits;
}
