import type { Triple } from '../../ir/module.ts';
import type { PlaneShape, TexelFormat } from '../../ir/textures.ts';
import { layOutPlane, levelExtent } from '../../ir/textures.ts';
import { Plane } from '../../runtime/index.ts';
import type { Memory } from '../allocation.ts';
import { Allocation } from '../allocation.ts';
import type { Device } from '../device.ts';
import { refuse } from '../errors.ts';
import { allFlags, TextureUsage } from '../flags.ts';
import type { Limits } from '../limits.ts';
import { checkLimit } from '../limits.ts';
import { DeviceObject } from '../objects.ts';
import type { Aspect, Format } from './formats.ts';
import { differOnlyInSrgb, formatOf } from './formats.ts';
import { describeExtent } from './shapes.ts';

export interface TextureDescriptor {
  readonly size: Triple;
  readonly mipLevelCount: number;
  readonly sampleCount: number;
  readonly dimension: GPUTextureDimension;
  readonly format: GPUTextureFormat;
  readonly usage: number;
  readonly viewFormats: readonly GPUTextureFormat[];
}

export type TextureUsageName = keyof typeof TextureUsage;

const ALL_USAGES = allFlags(TextureUsage);

/** One plane for each aspect, in the format's order. */
class Planes implements Memory {
  readonly planes: Plane[] = [];

  constructor(shapes: readonly PlaneShape[]) {
    try {
      for (const shape of shapes) this.planes.push(new Plane(shape));
    } catch (thrown) {
      this.free();
      throw thrown;
    }
  }

  free(): void {
    for (const plane of this.planes) plane.free();
  }
}

/** Whatever will use a texture's memory must hold this object, because the memory is freed when it is collected. */
export class Texture extends DeviceObject {
  readonly descriptor: TextureDescriptor;
  readonly format: Format;
  readonly allocation: Allocation<Planes>;

  constructor(device: Device, label: string, descriptor: TextureDescriptor) {
    super(device, 'texture', label);
    const format = formatOf(device.features, descriptor.format);
    checkSize(device.limits, descriptor, format);
    checkUsages(descriptor, format);
    if (descriptor.sampleCount !== 1) checkMultisampling(descriptor, format);
    for (const viewFormat of descriptor.viewFormats)
      if (!differOnlyInSrgb(viewFormat, format.name)) refuse(`${format.name} cannot be viewed as ${viewFormat}`);
    this.descriptor = descriptor;
    this.format = format;
    const shapes = format.aspects.flatMap((aspect) => format[aspect] ?? []).map((texels) => this.#shapeOf(texels));
    const size = shapes.reduce((sum, shape) => sum + layOutPlane(shape).byteLength, 0);
    this.allocation = new Allocation(this, size, device.allocations, () => new Planes(shapes));
  }

  get layerCount(): number {
    return this.descriptor.dimension === '2d' ? this.descriptor.size[2] : 1;
  }

  plane(aspect: Aspect): Plane {
    return this.allocation.memory.planes[this.format.aspects.indexOf(aspect)];
  }

  /** The last of the three counts layers or slices. */
  sizeAt(level: number): Triple {
    const { size, dimension } = this.descriptor;
    const depth = dimension === '3d' ? levelExtent(size[2], level) : size[2];
    return [levelExtent(size[0], level), levelExtent(size[1], level), depth];
  }

  destroy(): void {
    this.allocation.destroy(this.device.timeline);
  }

  checkAvailable(): void {
    if (this.allocation.destroyed) refuse(`${this.name} is destroyed`);
  }

  checkUsage(usage: TextureUsageName): void {
    if (!(this.descriptor.usage & TextureUsage[usage])) refuse(`${this.name} was not created with the usage ${usage}`);
  }

  #shapeOf(format: TexelFormat): PlaneShape {
    const { size, dimension, usage, mipLevelCount: levels, sampleCount: samples } = this.descriptor;
    const [width, height, depth] = size;
    const order = usage & TextureUsage.RENDER_ATTACHMENT ? 'quads' : 'rows';
    return { format, order, width, height, depth, volume: dimension === '3d', levels, samples };
  }
}

function checkSize(limits: Limits, { size, dimension, mipLevelCount }: TextureDescriptor, format: Format): void {
  const [width, height, depth] = size;
  if (size.includes(0)) refuse(`the size, ${describeExtent(size)}, is empty`);
  if (dimension !== '2d' && !format.color) refuse(`a ${format.name} texture must be '2d'`);
  const longest = dimension === '3d' ? Math.max(width, height, depth) : Math.max(width, height);
  if (dimension === '1d') {
    if (height !== 1 || depth !== 1) refuse(`a '1d' texture cannot have the size ${describeExtent(size)}`);
    checkLimit(limits, 'maxTextureDimension1D', 'the width', width);
  } else if (dimension === '2d') {
    checkLimit(limits, 'maxTextureDimension2D', 'the longest side', longest);
    checkLimit(limits, 'maxTextureArrayLayers', 'the number of layers', depth);
  } else {
    checkLimit(limits, 'maxTextureDimension3D', 'the longest side', longest);
  }
  const most = dimension === '1d' ? 1 : 32 - Math.clz32(longest);
  if (mipLevelCount < 1 || mipLevelCount > most)
    refuse(`the mipLevelCount, ${mipLevelCount}, is not between 1 and ${most}`);
}

function checkUsages({ usage, dimension }: TextureDescriptor, format: Format): void {
  if (usage === 0 || usage & ~ALL_USAGES) refuse(`the usage, ${usage}, is not one or more GPUTextureUsage flags`);
  if (usage & TextureUsage.RENDER_ATTACHMENT && dimension === '1d')
    refuse("a '1d' texture cannot have the usage RENDER_ATTACHMENT");
  checkFormatAllows(format, usage);
}

export function checkFormatAllows({ name, renderable, storage }: Format, usage: number): void {
  if (usage & TextureUsage.RENDER_ATTACHMENT && !renderable) refuse(`${name} cannot have the usage RENDER_ATTACHMENT`);
  if (usage & TextureUsage.STORAGE_BINDING && storage.length === 0)
    refuse(`${name} cannot have the usage STORAGE_BINDING`);
}

function checkMultisampling(
  { sampleCount, dimension, size, mipLevelCount, usage }: TextureDescriptor,
  format: Format,
): void {
  if (sampleCount !== 4) refuse(`the sampleCount, ${sampleCount}, is neither 1 nor 4`);
  if (dimension !== '2d' || size[2] !== 1 || mipLevelCount !== 1)
    refuse("a multisampled texture must be '2d', with one layer and one level");
  if (usage & TextureUsage.STORAGE_BINDING || !(usage & TextureUsage.RENDER_ATTACHMENT))
    refuse('a multisampled texture must have the usage RENDER_ATTACHMENT, and not STORAGE_BINDING');
  if (!format.multisample) refuse(`${format.name} cannot be multisampled`);
}
