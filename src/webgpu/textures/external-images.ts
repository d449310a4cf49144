/** Copies from images. Node has none of the browser's classes for those, so there they are known by their shape. */
import type { Triple } from '../../ir/module.ts';
import { texelFormat } from '../../ir/textures.ts';
import { writeTexels } from '../../runtime/index.ts';
import { Canvas, swapChainOf } from '../canvas/canvas.ts';
import { pageChains } from '../canvas/page/page-chain.ts';
import type { Device } from '../device.ts';
import { refuse } from '../errors.ts';
import type { Dictionary } from '../webidl.ts';
import { hasTag, isObject, operationError, toBufferSource, toDictionary, toSize32 } from '../webidl.ts';
import type { Encoding, Image, Picture } from './color-conversion.ts';
import { convertImage, toColorSpace } from './color-conversion.ts';
import type { TextureSide } from './copies.ts';
import { checkTextureSide, placeOf, toTextureSide } from './copies.ts';
import { selectAspects } from './formats.ts';
import { toPagePicture } from './page-images.ts';
import { describeExtent, toOrigin } from './shapes.ts';

interface ImageSource {
  readonly picture: Picture;
  readonly origin: Triple;
  readonly flipY: boolean;
}

type ImageDestination = TextureSide & Omit<Encoding, 'format'>;

/** Only a video can be imported, so there are none of these. */
export class GPUExternalTexture implements globalThis.GPUExternalTexture {
  declare readonly __brand: 'GPUExternalTexture';
  declare label: string;

  constructor() {
    throw new TypeError('Illegal constructor');
  }
}

export function refuseVideo(): never {
  throw new TypeError('Heddle cannot import a video; copy its frame to a GPUTexture, which can be bound in its place');
}

export function toImageSource(value: unknown, size: Triple): ImageSource {
  const { source, flipY, origin: corner } = toDictionary(value, 'source');
  const origin = toOrigin(corner, 'origin', 2);
  const picture = toPicture(toDictionary(source, 'source.source'));
  const [width, height] = picture.size;
  if (picture.size.some((extent, axis) => origin[axis] + size[axis] > extent)) {
    const box = `${describeExtent(size)} pixels at (${origin[0]}, ${origin[1]})`;
    throw operationError(`${box} do not fit in the image, which is ${width}×${height}`);
  }
  return { picture, origin, flipY: Boolean(flipY) };
}

function toPicture(source: Dictionary): Picture {
  if (source instanceof Canvas) return swapChainOf(source);
  return pageChains.get(source) ?? toPagePicture(source) ?? fromPixels(source);
}

/** From RGBA bytes, or an `ImageData`'s half floats, that are not premultiplied. */
function fromPixels(source: Dictionary): Picture {
  const pixels = source.data === undefined ? readCanvas(source) : source;
  const inHalves = hasTag(pixels?.data, 'Float16Array');
  if (!inHalves && !hasTag(pixels?.data, 'Uint8ClampedArray') && !hasTag(pixels?.data, 'Uint8Array'))
    throw new TypeError(
      "source.source must be a browser's image, { width, height, data } with RGBA bytes, a canvas from createCanvas, or one with a '2d' context",
    );
  const data = toBufferSource(pixels?.data, 'data').bytes;
  const format = texelFormat(inHalves ? 'rgba16float' : 'rgba8unorm');
  const width = toSize32(source.width, "the image's width");
  const height = toSize32(source.height, "the image's height");
  if (data.length !== width * height * format.bytes)
    throw new TypeError(
      `an image of ${width}×${height} has ${width * height * format.bytes} bytes, not ${data.length}`,
    );
  const encoding = { format, colorSpace: toColorSpace(pixels?.colorSpace), premultiplied: false, opaque: false };
  return {
    size: [width, height, 1],
    snapshot: (origin, size) => ({ ...encoding, bytes: cutOut(data, format.bytes, width, origin, size) }),
  };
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
  const encoding = { colorSpace: toColorSpace(colorSpace), premultiplied: Boolean(premultipliedAlpha) };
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
  if (size.includes(0)) return;
  const write = (image: Image): void => {
    const bytes = convertImage(image, { ...destination, format: color });
    const bytesPerRow = size[0] * color.bytes;
    if (source.flipY) reverseRows(bytes, bytesPerRow);
    writeTexels(placeOf(side, 'color'), { bytes, bytesPerRow, rowsPerImage: size[1] }, size);
  };
  const image = source.picture.snapshot(source.origin, size, destination.colorSpace);
  device.timeline.run([() => ('then' in image ? image.then(write) : write(image))]);
}

function cutOut(data: Uint8Array, pixelBytes: number, pitch: number, [left, top]: Triple, size: Triple): Uint8Array {
  const [width, height] = size;
  const rowBytes = width * pixelBytes;
  const pixels = new Uint8Array(rowBytes * height);
  for (let y = 0; y < height; y++) {
    const start = ((top + y) * pitch + left) * pixelBytes;
    pixels.set(data.subarray(start, start + rowBytes), y * rowBytes);
  }
  return pixels;
}

function reverseRows(bytes: Uint8Array, rowBytes: number): void {
  const rows = bytes.slice();
  for (let start = 0; start < bytes.length; start += rowBytes)
    bytes.set(rows.subarray(start, start + rowBytes), bytes.length - rowBytes - start);
}
