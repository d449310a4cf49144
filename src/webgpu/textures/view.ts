import type { Triple } from '../../ir/module.ts';
import type { PlaneView, Subresources } from '../../runtime/index.ts';
import { refuse } from '../errors.ts';
import { TextureUsage } from '../flags.ts';
import { DeviceObject, nameOf } from '../objects.ts';
import type { Aspect, Format } from './formats.ts';
import { aspectFormat, formatOf, selectAspects } from './formats.ts';
import type { Texture, TextureUsageName } from './texture.ts';
import { checkFormatAllows } from './texture.ts';

/** What is left out follows from the texture. */
export interface ViewDescriptor {
  readonly format?: GPUTextureFormat | undefined;
  readonly dimension?: GPUTextureViewDimension | undefined;
  readonly usage: number;
  readonly aspect: GPUTextureAspect;
  readonly baseMipLevel: number;
  readonly mipLevelCount?: number | undefined;
  readonly baseArrayLayer: number;
  readonly arrayLayerCount?: number | undefined;
  readonly swizzle: string;
}

const CUBE_FACES = 6;

export class TextureView extends DeviceObject {
  readonly texture: Texture;
  /** Of the view's aspects alone. */
  readonly format: Format;
  readonly dimension: GPUTextureViewDimension;
  readonly usage: number;
  readonly range: Subresources;
  /** One for each of the format's aspects. */
  readonly planes: readonly PlaneView[];

  constructor(texture: Texture, label: string, descriptor: ViewDescriptor) {
    super(texture.device, 'texture view', label);
    const { dimension, usage } = texture.descriptor;
    if (descriptor.swizzle !== 'rgba') refuse("a swizzle needs the feature 'texture-component-swizzle'");
    this.texture = texture;
    this.format = resolveFormat(texture, descriptor);
    this.dimension = descriptor.dimension ?? (texture.layerCount > 1 ? '2d-array' : dimension);
    this.usage = descriptor.usage === 0 ? usage : descriptor.usage;
    if (this.usage & ~usage) refuse(`the usage, ${this.usage}, has flags that ${texture.name} lacks`);
    checkFormatAllows(this.format, this.usage);
    this.range = resolveRange(texture, this.dimension, descriptor);
    checkDimension(texture, this.dimension, this.range.layerCount);
    this.planes = this.format.aspects.map((aspect) => texture.plane(aspect).view(this.range, this.format[aspect]));
  }

  /** Programs label their textures far more often than their views. */
  override get name(): string {
    return this.label === '' ? `a view of ${this.texture.name}` : nameOf(this.kind, this.label);
  }

  get sampleCount(): number {
    return this.texture.descriptor.sampleCount;
  }

  /** Of the texture at the view's first level. */
  get size(): Triple {
    return this.texture.sizeAt(this.range.baseLevel);
  }

  plane(aspect: Aspect): PlaneView | undefined {
    return this.planes[this.format.aspects.indexOf(aspect)];
  }

  /** Whether the two have a level and a layer of one texture in common, whatever their aspects. */
  overlaps({ texture, range: b }: TextureView): boolean {
    const a = this.range;
    return (
      texture === this.texture &&
      a.baseLevel < b.baseLevel + b.levelCount &&
      b.baseLevel < a.baseLevel + a.levelCount &&
      a.baseLayer < b.baseLayer + b.layerCount &&
      b.baseLayer < a.baseLayer + a.layerCount
    );
  }

  checkAvailable(): void {
    this.texture.checkAvailable();
  }

  checkUsage(usage: TextureUsageName): void {
    if (!(this.usage & TextureUsage[usage])) refuse(`${this.name} does not have the usage ${usage}`);
  }
}

function resolveFormat(texture: Texture, { format, aspect }: ViewDescriptor): Format {
  const aspects = selectAspects(texture.format, aspect);
  if (aspects.length === 0) refuse(`the aspect '${aspect}' selects nothing of ${texture.format.name}`);
  const own = aspect === 'all' ? texture.format.name : aspectFormat(texture.format, aspects[0]);
  const name = format ?? own;
  if (name !== own && (aspect !== 'all' || !texture.descriptor.viewFormats.includes(name)))
    refuse(`the format, ${name}, is neither ${own} nor among the viewFormats of ${texture.name}`);
  return formatOf(texture.device.features, name);
}

function resolveRange(texture: Texture, dimension: GPUTextureViewDimension, descriptor: ViewDescriptor): Subresources {
  const { baseMipLevel: baseLevel, baseArrayLayer: baseLayer } = descriptor;
  const levels = texture.descriptor.mipLevelCount;
  const layers = texture.layerCount;
  const layersOfOne = dimension === 'cube' ? CUBE_FACES : 1;
  const levelCount = descriptor.mipLevelCount ?? levels - baseLevel;
  const layerCount = descriptor.arrayLayerCount ?? (dimension.endsWith('array') ? layers - baseLayer : layersOfOne);
  const checkSpan = (things: string, base: number, count: number, total: number) => {
    if (count < 1 || base + count > total)
      refuse(`${texture.name} has ${total} ${things}, so a view cannot have ${count} from number ${base} on`);
  };
  checkSpan('mip levels', baseLevel, levelCount, levels);
  checkSpan('layers', baseLayer, layerCount, layers);
  return { baseLevel, levelCount, baseLayer, layerCount };
}

function checkDimension(texture: Texture, dimension: GPUTextureViewDimension, layers: number): void {
  const { size, sampleCount, dimension: own } = texture.descriptor;
  const needed = dimension === '1d' || dimension === '3d' ? dimension : '2d';
  if (own !== needed) refuse(`${texture.name} is '${own}', and cannot be viewed as '${dimension}'`);
  if (sampleCount > 1 && dimension !== '2d') refuse(`${texture.name} is multisampled, so its views must be '2d'`);
  const isCube = dimension.startsWith('cube');
  const unit = isCube ? CUBE_FACES : 1;
  if (dimension.endsWith('array') ? layers % unit !== 0 : layers !== unit)
    refuse(`a '${dimension}' view cannot have ${layers} layers`);
  if (isCube && size[0] !== size[1]) refuse(`the faces of a cube must be square, and not ${size[0]}×${size[1]}`);
}
