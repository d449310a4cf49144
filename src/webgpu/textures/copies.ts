/** Copies to, from and between textures: their arguments, their rules, and the commands that make them. */
import type { Triple } from '../../ir/module.ts';
import type { LinearTexels, PlanePlace } from '../../runtime/index.ts';
import { copyTexels, heap, readTexels, writeTexels } from '../../runtime/index.ts';
import type { Buffer } from '../buffer.ts';
import type { Device } from '../device.ts';
import type { Encoder } from '../encoder.ts';
import { checkMultiple, refuse } from '../errors.ts';
import { GPUBuffer } from '../gpu-buffer.ts';
import type { Invalid } from '../objects.ts';
import { toInner, usable } from '../objects.ts';
import { optional, required, toDictionary, toSize32, toSize64 } from '../webidl.ts';
import type { Aspect } from './formats.ts';
import { aspectFormat, differOnlyInSrgb, selectAspects } from './formats.ts';
import { GPUTexture } from './gpu-texture.ts';
import { describeExtent, toAspect, toOrigin } from './shapes.ts';
import type { Texture } from './texture.ts';

export interface TextureSide<T = Texture | Invalid> {
  readonly texture: T;
  readonly level: number;
  readonly origin: Triple;
  readonly aspect: GPUTextureAspect;
}

interface DataLayout {
  readonly offset: number;
  readonly bytesPerRow: number | undefined;
  readonly rowsPerImage: number | undefined;
}

interface BufferSide extends DataLayout {
  readonly buffer: Buffer | Invalid;
}

/** The bytes that a copy spans, and how its texels lie in them. */
interface Footprint extends Omit<LinearTexels, 'bytes'> {
  readonly offset: number;
  readonly length: number;
}

type CopyUsage = 'COPY_SRC' | 'COPY_DST';

const ROW_ALIGNMENT = 256;
const DEPTH_STENCIL_ALIGNMENT = 4;

export function toTextureSide(value: unknown, name: string): TextureSide {
  const { texture, mipLevel = 0, origin, aspect } = toDictionary(value, name);
  return {
    texture: toInner(texture, `${name}.texture`, GPUTexture),
    level: toSize32(mipLevel, 'mipLevel'),
    origin: toOrigin(origin, 'origin'),
    aspect: toAspect(aspect),
  };
}

export function toDataLayout(value: unknown, name: string): DataLayout {
  const { offset = 0, bytesPerRow, rowsPerImage } = toDictionary(required(value, name), name);
  return {
    offset: toSize64(offset, 'offset'),
    bytesPerRow: optional(bytesPerRow, 'bytesPerRow', toSize32),
    rowsPerImage: optional(rowsPerImage, 'rowsPerImage', toSize32),
  };
}

export function toBufferSide(value: unknown, name: string): BufferSide {
  const buffer = toInner(toDictionary(value, name).buffer, `${name}.buffer`, GPUBuffer);
  return { ...toDataLayout(value, name), buffer };
}

export function copyBufferToTexture(
  encoder: Encoder,
  source: BufferSide,
  destination: TextureSide,
  size: Triple,
): void {
  const { place, texels } = prepareBufferCopy(encoder, source, destination, size, 'COPY_DST');
  encoder.recording.commands.push(() => writeTexels(place(), texels(), size));
}

export function copyTextureToBuffer(
  encoder: Encoder,
  source: TextureSide,
  destination: BufferSide,
  size: Triple,
): void {
  const { place, texels } = prepareBufferCopy(encoder, destination, source, size, 'COPY_SRC');
  encoder.recording.commands.push(() => readTexels(texels(), place(), size));
}

/** The two ends are given as functions, which hold on to the buffer and the texture until the copy has been made. */
function prepareBufferCopy(encoder: Encoder, linear: BufferSide, given: TextureSide, size: Triple, usage: CopyUsage) {
  const side = checkTextureSide(encoder.device, given, size, usage);
  const aspect = linearAspect(side, usage);
  const { bytes } = side.texture.plane(aspect).shape.format;
  const buffer = usable(linear.buffer, encoder.device);
  buffer.checkUsage(usage === 'COPY_SRC' ? 'COPY_DST' : 'COPY_SRC');
  checkMultiple('bytesPerRow', linear.bytesPerRow ?? 0, ROW_ALIGNMENT);
  checkMultiple('offset', linear.offset, aspect === 'color' ? bytes : DEPTH_STENCIL_ALIGNMENT);
  const { offset, length, ...strides } = footprintOf(linear, bytes, size);
  buffer.checkRange(offset, length);
  encoder.recording.resources.push(buffer, side.texture);
  return {
    place: () => placeOf(side, aspect),
    texels: (): LinearTexels => ({ bytes: heap.view(buffer.address + offset, length), ...strides }),
  };
}

export function copyTextureToTexture(
  encoder: Encoder,
  source: TextureSide,
  destination: TextureSide,
  size: Triple,
): void {
  const from = checkTextureSide(encoder.device, source, size, 'COPY_SRC');
  const to = checkTextureSide(encoder.device, destination, size, 'COPY_DST');
  const { format, descriptor } = from.texture;
  if (descriptor.sampleCount !== to.texture.descriptor.sampleCount)
    refuse(`${from.texture.name} and ${to.texture.name} differ in their sampleCount`);
  if (!differOnlyInSrgb(format.name, to.texture.format.name))
    refuse(`${format.name} cannot be copied to ${to.texture.format.name}`);
  for (const { aspect } of [from, to])
    if (selectAspects(format, aspect).length < format.aspects.length)
      refuse(`a copy between textures takes every aspect of ${format.name}, and not '${aspect}'`);
  const sharesLayers = descriptor.dimension !== '2d' || Math.abs(from.origin[2] - to.origin[2]) < size[2];
  if (from.texture === to.texture && from.level === to.level && sharesLayers)
    refuse(`the source and the destination share a level and a layer of ${from.texture.name}`);
  encoder.recording.resources.push(from.texture, to.texture);
  encoder.recording.commands.push(() => {
    for (const aspect of format.aspects) copyTexels(placeOf(to, aspect), placeOf(from, aspect), size);
  });
}

export function writeTexture(
  device: Device,
  destination: TextureSide,
  data: Uint8Array,
  layout: DataLayout,
  size: Triple,
): void {
  const side = checkTextureSide(device, destination, size, 'COPY_DST');
  const aspect = linearAspect(side, 'COPY_DST');
  side.texture.checkAvailable();
  const { offset, length, ...strides } = footprintOf(layout, side.texture.plane(aspect).shape.format.bytes, size);
  if (offset + length > data.length)
    refuse(`${length} bytes at offset ${offset} do not fit in the ${data.length} bytes of data`);
  // The caller may change its data as soon as this returns.
  const bytes = device.timeline.idle ? data.subarray(offset, offset + length) : data.slice(offset, offset + length);
  device.timeline.run([() => writeTexels(placeOf(side, aspect), { bytes, ...strides }, size)]);
}

export function placeOf({ texture, level, origin }: TextureSide<Texture>, aspect: Aspect): PlanePlace {
  return { plane: texture.plane(aspect), level, origin };
}

export function checkTextureSide(
  device: Device,
  side: TextureSide,
  size: Triple,
  usage: CopyUsage,
): TextureSide<Texture> {
  const texture = usable(side.texture, device);
  const { level, origin } = side;
  const { mipLevelCount, sampleCount } = texture.descriptor;
  texture.checkUsage(usage);
  if (level >= mipLevelCount) refuse(`${texture.name} has no mip level ${level}`);
  const whole = texture.sizeAt(level);
  const describe = () => `level ${level} of ${texture.name}, which is ${describeExtent(whole)}`;
  if (whole.some((extent, axis) => origin[axis] + size[axis] > extent))
    refuse(`${describeExtent(size)} texels at (${origin.join(', ')}) do not fit in ${describe()}`);
  if ((sampleCount > 1 || !texture.format.color) && (size[0] !== whole[0] || size[1] !== whole[1]))
    refuse(`depth, stencil and several samples are copied in whole images, so the copy must cover ${describe()}`);
  return { ...side, texture };
}

/** The one aspect that a copy to or from linear memory takes. */
function linearAspect({ texture, aspect }: TextureSide<Texture>, usage: CopyUsage): Aspect {
  const { format } = texture;
  if (texture.descriptor.sampleCount > 1)
    refuse(`${texture.name} is multisampled, and copies only to and from its like`);
  const aspects = selectAspects(format, aspect);
  if (aspects.length !== 1) refuse(`the aspect '${aspect}' does not select exactly one aspect of ${format.name}`);
  const name = aspectFormat(format, aspects[0]);
  if (name === 'depth24plus' || (name === 'depth32float' && usage === 'COPY_DST'))
    refuse(
      `the depth of ${format.name} cannot be ${usage === 'COPY_DST' ? 'written from' : 'read into'} linear memory`,
    );
  return aspects[0];
}

function footprintOf(layout: DataLayout, texelBytes: number, [width, height, depth]: Triple): Footprint {
  const rowBytes = width * texelBytes;
  if (layout.bytesPerRow === undefined && (height > 1 || depth > 1)) refuse('a copy of several rows needs bytesPerRow');
  if (layout.rowsPerImage === undefined && depth > 1) refuse('a copy of several images needs rowsPerImage');
  const { offset, bytesPerRow = rowBytes, rowsPerImage = height } = layout;
  if (bytesPerRow < rowBytes) refuse(`the bytesPerRow, ${bytesPerRow}, is less than the ${rowBytes} bytes of a row`);
  if (rowsPerImage < height) refuse(`the rowsPerImage, ${rowsPerImage}, is less than the copy's height, ${height}`);
  const lastImage = height === 0 ? 0 : bytesPerRow * (height - 1) + rowBytes;
  const length = depth === 0 ? 0 : bytesPerRow * rowsPerImage * (depth - 1) + lastImage;
  return { offset, length, bytesPerRow, rowsPerImage };
}
