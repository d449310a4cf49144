/** A kernel's images. Their types tell nothing of the channels, so each instruction says what it takes them for. */
import { asOneBuiltin } from '../../../../ir/checks.ts';
import type { Value } from '../../../../ir/nodes.ts';
import { CHANNEL_ORDERS } from '../../../../ir/opencl-images.ts';
import { FLOAT, INTEGER, isOf, NUMBER } from '../../../../ir/ops/definition.ts';
import type { ScalarType, Type } from '../../../../ir/types.ts';
import { f32, i32, scalarOf, typeName, u32, vector, voidType } from '../../../../ir/types.ts';
import { zero } from '../../../../ir/values.ts';
import type { SampledImage } from '../../definitions.ts';
import type { Image } from '../../image-types.ts';
import { axesOf } from '../../image-types.ts';
import { join, ofLength, split } from '../composites.ts';
import type { EffectReaders, Emitter, ValueReader, ValueReaders } from '../emitter.ts';
import { imageReaders, textureOp } from '../images.ts';
import { Sampling } from './sampling.ts';

/** Of `ImageOperands`: a level, which is 0 since there is no other, and the hints on signs. */
const ALLOWED_OPERANDS = 0x3002;

class KernelImage {
  readonly image: Image;
  readonly #emitter: Emitter;
  readonly #handle: Value;

  constructor(emitter: Emitter, handle: Value) {
    const { type } = handle;
    if (type.kind !== 'handle' || !('dimension' in type.handle)) emitter.fail(`${typeName(type)} is not an image`);
    this.image = type.handle;
    this.#emitter = emitter;
    this.#handle = handle;
  }

  emit(builtin: string, type: Type, operands: Record<string, Value | undefined> = {}): Value {
    const given = Object.entries(operands).filter((entry): entry is [string, Value] => entry[1] !== undefined);
    return textureOp(this.#emitter, builtin, type, new Map([['t', this.#handle], ...given]));
  }

  /** Operand 1, as `f32` or `i32` values. The layer is clamped into the array if `isSampled`. */
  position(isSampled: boolean): { coordinates: Value[]; layer: Value | undefined } {
    const emitter = this.#emitter;
    const value = emitter.value(1, isSampled ? NUMBER : INTEGER);
    const parts = split(emitter, emitter.convert(value, isOf(value.type, FLOAT) ? f32 : i32));
    const [axes, isLayered] = [axesOf(this.image), this.image.dimension.endsWith('array')];
    if (parts.length < axes + Number(isLayered)) emitter.fail('the image needs more coordinates');
    const layer = isLayered ? parts[axes] : undefined;
    return { coordinates: parts.slice(0, axes), layer: layer && isSampled ? this.#nearestLayer(layer) : layer };
  }

  #nearestLayer(layer: Value): Value {
    const emitter = this.#emitter;
    const whole = emitter.convert(layer.type === f32 ? emitter.apply('round', layer) : layer, i32);
    const last = emitter.sub(emitter.bitcast(this.emit('textureNumLayers', u32), i32), 1);
    return emitter.apply('min', emitter.apply('max', whole, 0), last);
  }

  load(channel: ScalarType, indices: Value[], layer: Value | undefined): Value {
    return this.emit('textureLoad', vector(channel, 4), { coords: join(this.#emitter, indices), array_index: layer });
  }

  extent(): Value[] {
    const size = this.emit('textureDimensions', ofLength(u32, axesOf(this.image)));
    return split(this.#emitter, this.#emitter.bitcast(size, i32));
  }

  /** Black, and opaque only if the format has no alpha. */
  border(channel: ScalarType): Value {
    const emitter = this.#emitter;
    const isOpaque = emitter.compare('le', this.emit('textureChannelOrder', u32), CHANNEL_ORDERS.rg);
    return join(emitter, [zero(channel), zero(channel), zero(channel), emitter.convert(isOpaque, channel)]);
  }
}

/** Signs need no telling: the format has them. */
function channelFor(emitter: Emitter, texel: Type): ScalarType {
  if (texel.kind !== 'vector' || texel.count !== 4) emitter.fail(`a texel cannot be ${typeName(texel)}`);
  return emitter.scalarIn(texel, NUMBER).family === 'float' ? f32 : u32;
}

function checkOperands(emitter: Emitter, index: number): void {
  const mask = index < emitter.operandCount ? emitter.word(index) : 0;
  if (mask & ~ALLOWED_OPERANDS) emitter.instruction.refuse(`in a kernel, the mask of image operands ${mask}`);
}

export function sampledImage(emitter: Emitter): SampledImage {
  return { kind: 'sampled', image: emitter.handle(0), sampler: emitter.typed(1, u32) };
}

const sample: ValueReader = (emitter: Emitter, type) => {
  const sampled = emitter.definition(0);
  if (sampled.kind !== 'sampled') emitter.fail('expected a sampled image');
  checkOperands(emitter, 2);
  const [image, channel] = [new KernelImage(emitter, sampled.image), channelFor(emitter, type)];
  const { coordinates, layer } = image.position(true);
  const sampling = new Sampling(emitter, sampled.sampler, {
    extent: image.extent(),
    border: image.border(channel),
    load: (indices) => image.load(channel, indices, layer),
  });
  return asOneBuiltin('read_image', [], () => emitter.convert(sampling.read(coordinates), scalarOf(type)));
};

const read: ValueReader = (emitter, type) => {
  checkOperands(emitter, 2);
  const image = new KernelImage(emitter, emitter.handle(0));
  const { coordinates, layer } = image.position(false);
  return emitter.convert(image.load(channelFor(emitter, type), coordinates, layer), scalarOf(type));
};

function write(emitter: Emitter): void {
  checkOperands(emitter, 3);
  const image = new KernelImage(emitter, emitter.handle(0));
  if (image.image.kind !== 'storage-texture') emitter.fail('the image is read-only');
  const { coordinates, layer } = image.position(false);
  const texel = emitter.value(2);
  const value = emitter.convert(texel, channelFor(emitter, texel.type));
  image.emit('textureStore', voidType, { coords: join(emitter, coordinates), array_index: layer, value });
}

function query(builtin: string): ValueReader {
  return (emitter, type) =>
    emitter.convert(new KernelImage(emitter, emitter.handle(0)).emit(builtin, u32), emitter.scalarIn(type, INTEGER));
}

export function kernelImageReaders(): ValueReaders {
  const { ImageQuerySize, ImageQuerySizeLod } = imageReaders();
  return {
    ImageSampleExplicitLod: sample,
    ImageRead: read,
    ImageQuerySize,
    ImageQuerySizeLod,
    ImageQueryOrder: query('textureChannelOrder'),
    ImageQueryFormat: query('textureChannelType'),
  };
}

export const kernelImageEffects = (): EffectReaders => ({ ImageWrite: write });
