/** Copies from images. Node has none of the browser's classes for those, so they are known by their shape. */
import type { Triple } from '../../ir/module.ts';
import { writeTexels } from '../../runtime/index.ts';
import type { Device } from '../device.ts';
import { refuse } from '../errors.ts';
import type { Dictionary } from '../webidl.ts';
import { hasTag, isObject, operationError, toDictionary, toEnum, toSize32 } from '../webidl.ts';
import type { ColorEncoding, ColorSpace } from './color-conversion.ts';
import { convertPixels } from './color-conversion.ts';
import type { TextureSide } from './copies.ts';
import { checkTextureSide, placeOf, toTextureSide } from './copies.ts';
import { selectAspects } from './formats.ts';
import { describeExtent, toOrigin } from './shapes.ts';

/** RGBA bytes, not premultiplied. */
interface Image {
  readonly width: number;
  readonly height: number;
  readonly data: Uint8Array | Uint8ClampedArray;
  readonly colorSpace: ColorSpace;
}

interface ImageSource {
  readonly image: Image;
  readonly origin: Triple;
  readonly flipY: boolean;
}

type ImageDestination = TextureSide & ColorEncoding;

const PIXEL_BYTES = 4;

/** Only a video can be imported, so there are none of these. */
export class GPUExternalTexture implements globalThis.GPUExternalTexture {
  declare readonly __brand: 'GPUExternalTexture';
  declare label: string;

  constructor() {
    throw new TypeError('Illegal constructor');
  }
}

export function refuseVideo(): never {
  throw new TypeError('source must be a video, which Node does not have; a GPUTexture can be bound in its place');
}

function toColorSpace(value: unknown = 'srgb'): ColorSpace {
  return toEnum(value, 'colorSpace', ['srgb', 'display-p3']);
}

export function toImageSource(value: unknown, size: Triple): ImageSource {
  const given = toDictionary(value, 'source');
  const origin = toOrigin(given.origin, 'origin', 2);
  const image = toImage(toDictionary(given.source, 'source.source'));
  if (origin[0] + size[0] > image.width || origin[1] + size[1] > image.height || size[2] > 1) {
    const box = `${describeExtent(size)} pixels at (${origin[0]}, ${origin[1]})`;
    throw operationError(`${box} do not fit in the image, which is ${image.width}×${image.height}`);
  }
  return { image, origin, flipY: Boolean(given.flipY) };
}

function toImage(source: Dictionary): Image {
  const pixels = source.data === undefined ? readCanvas(source) : source;
  if (!hasTag(pixels?.data, 'Uint8ClampedArray') && !hasTag(pixels?.data, 'Uint8Array'))
    throw new TypeError(
      "source.source must be { width, height, data } with RGBA bytes, or a canvas with a '2d' context",
    );
  const data = pixels?.data as Image['data'];
  const width = toSize32(source.width, "the image's width");
  const height = toSize32(source.height, "the image's height");
  if (data.length !== width * height * PIXEL_BYTES)
    throw new TypeError(`an image of ${width}×${height} has ${width * height * PIXEL_BYTES} bytes, not ${data.length}`);
  return { width, height, data, colorSpace: toColorSpace(pixels?.colorSpace) };
}

function readCanvas(canvas: Dictionary): Dictionary | undefined {
  const context = callMethod(canvas, 'getContext', '2d');
  return context && callMethod(context, 'getImageData', 0, 0, canvas.width, canvas.height);
}

function callMethod(target: Dictionary, name: string, ...given: unknown[]): Dictionary | undefined {
  const method = target[name];
  const result: unknown = typeof method === 'function' ? Reflect.apply(method, target, given) : undefined;
  return isObject(result) ? toDictionary(result, name) : undefined;
}

export function toImageDestination(value: unknown): ImageDestination {
  const { colorSpace, premultipliedAlpha } = toDictionary(value, 'destination');
  const encoding = { colorSpace: toColorSpace(colorSpace), premultipliedAlpha: Boolean(premultipliedAlpha) };
  return { ...toTextureSide(value, 'destination'), ...encoding };
}

export function copyImage(device: Device, source: ImageSource, destination: ImageDestination, size: Triple): void {
  const side = checkTextureSide(device, destination, size, 'COPY_DST');
  const { texture } = side;
  const { color, name } = texture.format;
  texture.checkAvailable();
  texture.checkUsage('RENDER_ATTACHMENT');
  if (texture.descriptor.dimension !== '2d' || texture.descriptor.sampleCount > 1)
    refuse(`${texture.name} must be '2d', with one sample`);
  if (!color || !['unorm', 'float', 'ufloat'].includes(color.encoding)) refuse(`an image cannot be copied to ${name}`);
  if (selectAspects(texture.format, side.aspect).length === 0) refuse(`${name} has no aspect '${side.aspect}'`);
  const bytes = convertPixels(cutOut(source, size), source.image.colorSpace, destination, color);
  const texels = { bytes, bytesPerRow: size[0] * color.bytes, rowsPerImage: size[1] };
  device.timeline.run([() => writeTexels(placeOf(side, 'color'), texels, size)]);
}

function cutOut({ image, origin: [left, top], flipY }: ImageSource, [width, height]: Triple): Uint8Array {
  const rowBytes = width * PIXEL_BYTES;
  const pixels = new Uint8Array(rowBytes * height);
  for (let y = 0; y < height; y++) {
    const start = ((top + y) * image.width + left) * PIXEL_BYTES;
    pixels.set(image.data.subarray(start, start + rowBytes), (flipY ? height - 1 - y : y) * rowBytes);
  }
  return pixels;
}
