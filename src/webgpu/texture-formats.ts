/** The texture formats that need no optional feature. */

// prettier-ignore
export const TEXTURE_FORMATS: readonly GPUTextureFormat[] = [
  'r8unorm', 'r8snorm', 'r8uint', 'r8sint',
  'rg8unorm', 'rg8snorm', 'rg8uint', 'rg8sint',
  'rgba8unorm', 'rgba8unorm-srgb', 'rgba8snorm', 'rgba8uint', 'rgba8sint', 'bgra8unorm', 'bgra8unorm-srgb',
  'r16uint', 'r16sint', 'r16float', 'rg16uint', 'rg16sint', 'rg16float', 'rgba16uint', 'rgba16sint', 'rgba16float',
  'r32uint', 'r32sint', 'r32float', 'rg32uint', 'rg32sint', 'rg32float', 'rgba32uint', 'rgba32sint', 'rgba32float',
  'rgb9e5ufloat', 'rgb10a2uint', 'rgb10a2unorm', 'rg11b10ufloat',
  'stencil8', 'depth16unorm', 'depth24plus', 'depth24plus-stencil8', 'depth32float',
];

export function allowsStorage(format: string, access: GPUStorageTextureAccess): boolean {
  if (access === 'read-write') return /^r32(uint|sint|float)$/.test(format);
  return /^(rgba8(unorm|snorm|uint|sint)|(rgba16|r32|rg32|rgba32)(uint|sint|float))$/.test(format);
}
