import type { Device } from '../device.ts';
import type { Invalid } from '../objects.ts';
import { GPUObjectBase, innerOf, usable } from '../objects.ts';
import type { Dictionary } from '../webidl.ts';
import { optional, toDictionary, toEnum, toLabel, toSequence, toSize32, toText } from '../webidl.ts';
import { toTextureFormat } from './formats.ts';
import { toAspect, toExtent, toViewDimension } from './shapes.ts';
import type { TextureDescriptor } from './texture.ts';
import { Texture } from './texture.ts';
import type { ViewDescriptor } from './view.ts';
import { TextureView } from './view.ts';

export class GPUTextureView extends GPUObjectBase<TextureView | Invalid> implements globalThis.GPUTextureView {
  declare readonly __brand: 'GPUTextureView';
}

export class GPUTexture extends GPUObjectBase<Texture | Invalid> implements globalThis.GPUTexture {
  declare readonly __brand: 'GPUTexture';
  readonly #descriptor: TextureDescriptor;

  constructor(inner: Texture | Invalid, descriptor: TextureDescriptor) {
    super(inner);
    this.#descriptor = descriptor;
  }

  get width(): number {
    return this.#descriptor.size[0];
  }

  get height(): number {
    return this.#descriptor.size[1];
  }

  get depthOrArrayLayers(): number {
    return this.#descriptor.size[2];
  }

  get mipLevelCount(): number {
    return this.#descriptor.mipLevelCount;
  }

  get sampleCount(): number {
    return this.#descriptor.sampleCount;
  }

  get dimension(): GPUTextureDimension {
    return this.#descriptor.dimension;
  }

  get format(): GPUTextureFormat {
    return this.#descriptor.format;
  }

  get usage(): number {
    return this.#descriptor.usage;
  }

  /** Only a device in compatibility mode ties a texture to one dimension. */
  get textureBindingViewDimension(): undefined {
    return undefined;
  }

  createView(descriptor?: GPUTextureViewDescriptor): GPUTextureView {
    return new GPUTextureView(createView(innerOf(this), toDictionary(descriptor, 'descriptor')));
  }

  destroy(): undefined {
    const inner = innerOf(this);
    if (inner instanceof Texture) inner.destroy();
  }
}

export function createTexture(device: Device, given: Dictionary): GPUTexture {
  const label = toLabel(given.label);
  const descriptor = toTextureDescriptor(device, given);
  const inner = device.create('texture', label, () => new Texture(device, label, descriptor));
  return new GPUTexture(inner, descriptor);
}

function toTextureDescriptor({ features }: Device, given: Dictionary): TextureDescriptor {
  const { mipLevelCount = 1, sampleCount = 1, dimension = '2d', viewFormats = [] } = given;
  optional(given.textureBindingViewDimension, 'textureBindingViewDimension', toViewDimension);
  return {
    size: toExtent(given.size, 'size'),
    mipLevelCount: toSize32(mipLevelCount, 'mipLevelCount'),
    sampleCount: toSize32(sampleCount, 'sampleCount'),
    dimension: toEnum(dimension, 'dimension', ['1d', '2d', '3d']),
    format: toTextureFormat(features, given.format, 'format'),
    usage: toSize32(given.usage, 'usage'),
    viewFormats: toSequence(viewFormats, 'viewFormats', (format) => toTextureFormat(features, format, 'a view format')),
  };
}

function createView(texture: Texture | Invalid, given: Dictionary): TextureView | Invalid {
  const { device } = texture;
  const label = toLabel(given.label);
  const descriptor = toViewDescriptor(device, given);
  return device.create('texture view', label, () => new TextureView(usable(texture, device), label, descriptor));
}

function toViewDescriptor({ features }: Device, given: Dictionary): ViewDescriptor {
  const { usage = 0, baseMipLevel = 0, baseArrayLayer = 0 } = given;
  const swizzle = optional(given.swizzle, 'swizzle', toText) ?? 'rgba';
  if (!/^[rgba01]{4}$/.test(swizzle))
    throw new TypeError(`swizzle must be four of r, g, b, a, 0 and 1, not '${swizzle}'`);
  return {
    format: optional(given.format, 'format', (format, name) => toTextureFormat(features, format, name)),
    dimension: optional(given.dimension, 'dimension', toViewDimension),
    usage: toSize32(usage, 'usage'),
    aspect: toAspect(given.aspect),
    baseMipLevel: toSize32(baseMipLevel, 'baseMipLevel'),
    mipLevelCount: optional(given.mipLevelCount, 'mipLevelCount', toSize32),
    baseArrayLayer: toSize32(baseArrayLayer, 'baseArrayLayer'),
    arrayLayerCount: optional(given.arrayLayerCount, 'arrayLayerCount', toSize32),
    swizzle,
  };
}

/** Wherever a view may be given, a texture stands for its default view. */
export function toTextureView(value: unknown, name: string): TextureView | Invalid {
  if (value instanceof GPUTextureView) return innerOf(value);
  if (!(value instanceof GPUTexture)) throw new TypeError(`${name} must be a GPUTextureView or a GPUTexture`);
  const texture = innerOf(value);
  return texture instanceof Texture ? createView(texture, {}) : texture;
}
