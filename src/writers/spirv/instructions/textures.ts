/** The texture builtins. */
import type { OperationOf, Value } from '../../../ir/nodes.ts';
import { lengthOf } from '../../../ir/ops/definition.ts';
import type { Handle, Type } from '../../../ir/types.ts';
import { f32, scalarOf, u32, vector } from '../../../ir/types.ts';
import type { Image } from '../../images.ts';
import { atomicOf, channelOf, hasLevels, imageOf, isLayered, operandOf, sizeAxesOf } from '../../images.ts';
import type { Emitter, Writer, Writers } from '../emitter.ts';
import { within } from '../emitter.ts';
import type { Place } from '../globals.ts';
import { formatOf } from '../images.ts';
import { convert } from './arithmetic.ts';
import { atomic } from './memory.ts';

/** The bits of `ImageOperands`, in the order of their operands. A computed offset has the bit after a constant one's. */
const OPTIONS = {
  bias: 0x1,
  level: 0x2,
  ddx: 0x4,
  ddy: 0x4,
  offset: 0x8,
  offsets: 0x20,
  sample_index: 0x40,
  min_level: 0x80,
};
const OPTION_ROLES = Object.entries(OPTIONS);

const isConstant = ({ kind }: Value) => kind !== 'operation' && kind !== 'parameter';

/** The operands of one `texture` op, by role. */
class ImageCall {
  readonly emitter: Emitter;
  readonly type: Type;
  readonly place: Place;
  readonly image: Image;
  readonly #operation: OperationOf<'texture'>;

  constructor(emitter: Emitter, operation: OperationOf<'texture'>) {
    this.emitter = emitter;
    this.type = operation.type;
    this.#operation = operation;
    this.place = emitter.place(this.operand('t') as Value);
    this.image = imageOf(this.place.handle as Handle);
  }

  get builtin(): string {
    return this.#operation.attribute.builtin;
  }

  operand(role: string): Value | undefined {
    return operandOf(this.#operation, role);
  }

  /** An operand that is absent is zero. */
  id(role: string): number {
    const value = this.operand(role);
    return value ? this.emitter.id(value) : this.emitter.constants.word(0);
  }

  /** The image without any sampler. */
  plain(): number {
    const { emitter, image } = this;
    const bound = loadHandle(emitter, this.place);
    return image.kind === 'texture' && image.combined
      ? emitter.emit('Image', emitter.types.image(image), [bound])
      : bound;
  }

  sampled(): number {
    const { emitter, place } = this;
    const given = this.operand('s');
    const sampler = given ? emitter.place(given) : place.sampler;
    if (!sampler) return loadHandle(emitter, place);
    return emitter.emit('SampledImage', emitter.types.sampledImage(this.image), [
      this.plain(),
      loadHandle(emitter, sampler),
    ]);
  }

  /** The layer is the last coordinate. */
  coordinates(): number {
    const { emitter } = this;
    const [position, layer] = [this.operand('coords') as Value, this.operand('array_index')];
    if (!layer) return emitter.id(position);
    const scalar = scalarOf(position.type);
    const type = vector(scalar, lengthOf(position.type) + 1);
    return emitter.emit('CompositeConstruct', type, [emitter.id(position), convert(emitter, layer, scalar)]);
  }

  /** The mask of optional operands, and those operands. */
  options(level: number | undefined): number[] {
    const { assembly } = this.emitter;
    const words = [0];
    for (const [role, bit] of OPTION_ROLES) {
      const value = this.operand(role);
      const id = role === 'level' ? level : value && this.emitter.id(value);
      if (id === undefined) continue;
      const isComputedOffset = role === 'offset' && !isConstant(value as Value);
      if (isComputedOffset || role === 'offsets') assembly.require('ImageGatherExtended');
      if (role === 'min_level') assembly.require('MinLod');
      words[0] |= isComputedOffset ? bit << 1 : bit;
      words.push(id);
    }
    return words.length > 1 ? words : [];
  }

  /** A depth texture gives four components too, of which WGSL keeps the first. */
  texel(op: string, operands: readonly number[]): number {
    const texel = this.emitter.emit(op, vector(channelOf(this.image), 4), operands);
    return this.type.kind === 'scalar' ? this.emitter.emit('CompositeExtract', this.type, [texel, 0]) : texel;
  }

  query(op: string, type: Type, operands: readonly number[]): number {
    this.emitter.assembly.require('ImageQuery');
    return this.emitter.emit(op, type, operands);
  }

  /** The extents, and then the number of layers if it has any. */
  size(): { id: number; count: number } {
    const { image } = this;
    const count = sizeAxesOf(image) + Number(isLayered(image));
    const type = count === 1 ? u32 : vector(u32, count);
    const id = hasLevels(this.image)
      ? this.query('ImageQuerySizeLod', type, [this.plain(), this.id('level')])
      : this.query('ImageQuerySize', type, [this.plain()]);
    return { id, count };
  }
}

function loadHandle(emitter: Emitter, place: Place): number {
  return emitter.load(place, emitter.types.handle({ kind: 'handle', handle: place.handle as Handle }));
}

function sample(call: ImageCall): number {
  const { emitter } = call;
  const given = call.operand('level');
  // WGSL's `textureSampleCompareLevel` is at level 0.
  const level = given
    ? convert(emitter, given, f32)
    : call.builtin.endsWith('Level')
      ? emitter.constants.zero(f32)
      : undefined;
  const kind = level !== undefined || call.operand('ddx') ? 'ExplicitLod' : 'ImplicitLod';
  const position = [call.sampled(), call.coordinates()];
  if (!call.operand('depth_ref')) return call.texel(`ImageSample${kind}`, [...position, ...call.options(level)]);
  return emitter.emit(`ImageSampleDref${kind}`, f32, [...position, call.id('depth_ref'), ...call.options(level)]);
}

/** Stays half a texel inside the edges, so that no sampler wraps. */
function sampleWithinEdges(call: ImageCall): number {
  const { emitter } = call;
  const { constants } = emitter;
  const type = vector(f32, 2);
  const low = emitter.emit('FDiv', type, [
    constants.filled(type, 0.5),
    emitter.emit('ConvertUToF', type, [call.size().id]),
  ]);
  const high = emitter.emit('FSub', type, [constants.filled(type, 1), low]);
  const position = emitter.extended('NClamp', type, [call.coordinates(), low, high]);
  return call.texel('ImageSampleExplicitLod', [call.sampled(), position, ...call.options(constants.zero(f32))]);
}

function gather(op: string, role: string): (call: ImageCall) => number {
  return (call) => call.texel(op, [call.sampled(), call.coordinates(), call.id(role), ...call.options(undefined)]);
}

function load(call: ImageCall): number {
  const isStorage = call.image.kind === 'storage-texture';
  if (isStorage && !formatOf(call.image)) call.emitter.assembly.require('StorageImageReadWithoutFormat');
  const options = call.options(hasLevels(call.image) ? call.id('level') : undefined);
  return call.texel(isStorage ? 'ImageRead' : 'ImageFetch', [call.plain(), call.coordinates(), ...options]);
}

function store(call: ImageCall): void {
  if (!formatOf(call.image)) call.emitter.assembly.require('StorageImageWriteWithoutFormat');
  call.emitter.code.add('ImageWrite', [call.plain(), call.coordinates(), call.id('value'), ...call.options(undefined)]);
}

function dimensions(call: ImageCall): number {
  const { emitter, type } = call;
  const { id, count } = call.size();
  if (count === lengthOf(type)) return id;
  return type === u32
    ? emitter.emit('CompositeExtract', type, [id, 0])
    : emitter.emit('VectorShuffle', type, [id, id, 0, 1]);
}

function layers(call: ImageCall): number {
  const { id, count } = call.size();
  return call.emitter.emit('CompositeExtract', u32, [id, count - 1]);
}

function texelAtomic(call: ImageCall): number | void {
  const { emitter, image } = call;
  const channel = channelOf(image);
  const operands = [
    emitter.pointerTo(call.place, emitter.types.image(image)),
    call.coordinates(),
    call.id('sample_index'),
  ];
  const base = emitter.emit('ImageTexelPointer', emitter.types.pointer('Image', emitter.types.of(channel)), operands);
  const operation = atomicOf(call.builtin);
  const values = ['expected', 'value'].flatMap((role) => call.operand(role) ?? []);
  return atomic(emitter, operation, { storage: 'Image', base, indices: [] }, channel, values);
}

const BUILTINS: Readonly<Record<string, ((call: ImageCall) => number | void) | undefined>> = {
  textureSampleBaseClampToEdge: sampleWithinEdges,
  textureGather: gather('ImageGather', 'component'),
  textureGatherCompare: gather('ImageDrefGather', 'depth_ref'),
  textureLoad: load,
  textureStore: store,
  textureDimensions: dimensions,
  textureNumLayers: layers,
  textureNumLevels: (call) => call.query('ImageQueryLevels', u32, [call.plain()]),
  textureNumSamples: (call) => call.query('ImageQuerySamples', u32, [call.plain()]),
  textureQueryLevel: (call) => call.query('ImageQueryLod', call.type, [call.sampled(), call.coordinates()]),
};

const texture: Writer<OperationOf<'texture'>> = (emitter, operation) => {
  const { builtin } = operation.attribute;
  const write = BUILTINS[builtin] ?? (builtin.startsWith('textureAtomic') ? texelAtomic : sample);
  return write(new ImageCall(emitter, operation));
};

const pickHandle: Writer = (emitter, { operands: [handles, index] }) => {
  const place = emitter.place(handles);
  const kind = place.handle?.kind === 'storage-texture' ? 'Storage' : 'Sampled';
  if (!isConstant(index)) emitter.assembly.require(`${kind}ImageArrayDynamicIndexing`);
  return within(place, emitter.id(index));
};

export const TEXTURES: Writers = {
  texture,
  pickHandle,
  combineHandles: (emitter, { operands: [image, sampler] }) => ({
    ...emitter.place(image),
    sampler: emitter.place(sampler),
  }),
  viewHandle: (emitter, { operands }) => ({ ...emitter.place(operands[0]), sampler: undefined }),
};
