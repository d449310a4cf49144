/** Images, in terms of WGSL's builtins. */
import type { Value } from '../../../ir/nodes.ts';
import { FLOAT, INTEGER, lengthOf } from '../../../ir/ops/definition.ts';
import type { AtomicOperation } from '../../../ir/ops/memory.ts';
import type { HandleType, ScalarType, Type } from '../../../ir/types.ts';
import { array, f32, i32, partCount, sameType, scalarOf, typeName, u32, vector, voidType } from '../../../ir/types.ts';
import { constant, zero } from '../../../ir/values.ts';
import type { TexelPointer } from '../definitions.ts';
import type { Image } from '../image-types.ts';
import { axesOf, channelOf } from '../image-types.ts';
import { join, ofLength, split } from './composites.ts';
import type { EffectReaders, Emitter, ValueReader, ValueReaders } from './emitter.ts';
import { checkImageUse } from './image-access.ts';

/** The bits of `ImageOperands` from the lowest, by the roles of the operands that each brings. */
const OPTIONAL_ROLES = [
  ['bias'],
  ['level'],
  ['ddx', 'ddy'],
  ['offset'],
  ['offset'],
  ['offsets'],
  ['sample_index'],
  ['min_level'],
];
/** The bits after those are about caches and extension by sign, and change nothing here. */
const HINTS = 0x7f00;

/** Gathers the operands of one `texture` op, by role. The image is operand 0 of the instruction. */
class ImageCall {
  readonly image: Image;
  readonly operands = new Map<string, Value>();
  readonly #emitter: Emitter;

  constructor(emitter: Emitter, use: 'sampled' | 'any') {
    const value = emitter.handle(0);
    const handle = value.type.kind === 'handle' && !value.type.lengths ? value.type.handle : undefined;
    const suits = handle?.kind === 'texture' ? handle.combined || use === 'any' : use === 'any';
    if (!suits || (handle?.kind !== 'texture' && handle?.kind !== 'storage-texture'))
      emitter.fail(`${typeName(value.type)} is not ${use === 'any' ? 'an' : 'a sampled'} image`);
    this.image = handle;
    this.#emitter = emitter;
    this.operands.set('t', value);
  }

  get isLayered(): boolean {
    return this.image.dimension.endsWith('array');
  }

  get isCube(): boolean {
    return this.image.dimension.startsWith('cube');
  }

  get axes(): number {
    return axesOf(this.image);
  }

  /** Takes operand 1. A projective position is divided by the coordinate after it, which is returned. */
  position(scalar: ScalarType, { layered = this.isLayered, projective = false } = {}): Value | undefined {
    const emitter = this.#emitter;
    const parts = split(emitter, emitter.convert(emitter.value(1, scalar === f32 ? FLOAT : INTEGER), scalar));
    // The third coordinate of a texel in a cube counts faces and layers together.
    const hasExtra = projective || (layered && !(this.isCube && scalar !== f32));
    if (parts.length < this.axes + Number(hasExtra)) emitter.fail('the image needs more coordinates');
    const [coordinates, extra] = [parts.slice(0, this.axes), parts[this.axes]];
    this.operands.set(
      'coords',
      join(emitter, projective ? coordinates.map((x) => emitter.div(x, extra)) : coordinates),
    );
    if (projective) return extra;
    if (hasExtra)
      this.operands.set('array_index', emitter.convert(scalar === f32 ? emitter.apply('round', extra) : extra, i32));
    return undefined;
  }

  /** Takes an operand, in a type of the same shape and kind of number. */
  take(role: string, index: number, type: Type): void {
    const emitter = this.#emitter;
    if (type.kind === 'array') {
      const offsets = emitter.value(index);
      const isUnsigned = sameType(offsets.type, array(vector(u32, 2), partCount(type)));
      this.operands.set(role, isUnsigned ? offsets : emitter.typed(index, type));
      return;
    }
    const value = emitter.convert(emitter.value(index, scalarOf(type) === f32 ? FLOAT : INTEGER), scalarOf(type));
    emitter.expect(value.type, type);
    this.operands.set(role, value);
  }

  /** Takes the mask at `index`, if there is one, and the operands that it announces. */
  options(index: number, level: ScalarType): void {
    const emitter = this.#emitter;
    const mask = index < emitter.operandCount ? emitter.word(index) & ~HINTS : 0;
    if (mask >>> OPTIONAL_ROLES.length !== 0) emitter.instruction.refuse(`the mask of image operands ${mask}`);
    const roles = OPTIONAL_ROLES.flatMap((each, bit) => (mask & (1 << bit) ? each : []));
    const gradient = ofLength(f32, this.axes);
    const types: Record<string, Type | undefined> = {
      level,
      ddx: gradient,
      ddy: gradient,
      offset: ofLength(i32, this.axes),
      offsets: array(vector(i32, 2), 4),
      sample_index: i32,
    };
    roles.forEach((role, at) => this.take(role, index + 1 + at, types[role] ?? f32));
  }

  emit(builtin: string, type: Type): Value {
    if (this.operands.has('depth_ref') && channelOf(this.image) !== f32)
      this.#emitter.fail('only an image of floats has depths to compare');
    return textureOp(this.#emitter, builtin, type, this.operands);
  }

  /** Gives as much of a texel as `type` holds, with its sign. */
  texel(builtin: string, type: Type): Value {
    const emitter = this.#emitter;
    const channel = channelOf(this.image);
    const scalar = emitter.scalarIn(type, channel === f32 ? FLOAT : INTEGER);
    const texel = emitter.convert(this.emit(builtin, vector(channel, 4)), scalar);
    return lengthOf(type) === 4 ? texel : join(emitter, emitter.partsOf(texel).slice(0, lengthOf(type)));
  }
}

export function textureOp(emitter: Emitter, builtin: string, type: Type, operands: ReadonlyMap<string, Value>): Value {
  const [image] = operands.values();
  if (/^texture(Load|Atomic(?!Store))/.test(builtin)) checkImageUse(emitter, image, 'read');
  if (/^texture(Store|Atomic(?!Load))/.test(builtin)) checkImageUse(emitter, image, 'write');
  return emitter.emit('texture', type, [...operands.values()], { builtin, roles: [...operands.keys()] });
}

function samplingBuiltin(operands: ReadonlyMap<string, Value>): string {
  const level = operands.has('level') ? 'Level' : operands.has('ddx') ? 'Grad' : operands.has('bias') ? 'Bias' : '';
  return `textureSample${operands.has('depth_ref') ? 'Compare' : ''}${level}`;
}

const sample: ValueReader = (emitter, type) => {
  const { name } = emitter.instruction;
  const call = new ImageCall(emitter, 'sampled');
  const divisor = call.position(f32, { projective: name.includes('Proj') });
  const compares = name.includes('Dref');
  if (compares) {
    const reference = emitter.typed(2, f32);
    call.operands.set('depth_ref', divisor ? emitter.div(reference, divisor) : reference);
  }
  call.options(compares ? 3 : 2, f32);
  if (name.includes('Explicit') !== (call.operands.has('level') || call.operands.has('ddx')))
    emitter.fail('explicit sampling needs a level or gradients, and implicit sampling takes neither');
  const builtin = samplingBuiltin(call.operands);
  return compares ? call.emit(builtin, f32) : call.texel(builtin, type);
};

function gather(builtin: string, role: string, roleType: Type): ValueReader {
  return (emitter, type) => {
    const call = new ImageCall(emitter, 'sampled');
    call.position(f32);
    call.take(role, 2, roleType);
    const given = emitter.value(2);
    if (role === 'component' && given.kind === 'constant') {
      if (given.value < 0 || given.value > 3) emitter.fail('the component must be from 0 to 3');
      // Writers need a constant, and not the conversion of one.
      call.operands.set(role, constant(i32, given.value));
    }
    call.options(3, f32);
    return call.texel(builtin, type);
  };
}

function atTexel(emitter: Emitter): ImageCall {
  const call = new ImageCall(emitter, 'any');
  call.position(i32);
  return call;
}

const load: ValueReader = (emitter, type) => {
  const call = atTexel(emitter);
  call.options(2, i32);
  return call.texel('textureLoad', type);
};

function write(emitter: Emitter): void {
  const call = atTexel(emitter);
  if (call.image.kind !== 'storage-texture') emitter.fail('only a storage image can be written');
  const channel = channelOf(call.image);
  const parts = split(emitter, emitter.convert(emitter.value(2, channel === f32 ? FLOAT : INTEGER), channel));
  call.operands.set(
    'value',
    join(
      emitter,
      [0, 1, 2, 3].map((index) => parts.at(index) ?? zero(channel)),
    ),
  );
  call.options(3, i32);
  call.emit('textureStore', voidType);
}

const size: ValueReader = (emitter, type) => {
  const call = new ImageCall(emitter, 'any');
  const layers = call.isLayered ? [call.emit('textureNumLayers', u32)] : [];
  if (emitter.operandCount > 1) call.take('level', 1, i32);
  const extent = call.emit('textureDimensions', ofLength(u32, call.isCube ? 2 : call.axes));
  return emitter.convert(join(emitter, [...split(emitter, extent), ...layers]), emitter.scalarIn(type, INTEGER));
};

function count(builtin: string): ValueReader {
  return (emitter, type) =>
    emitter.convert(new ImageCall(emitter, 'any').emit(builtin, u32), emitter.scalarIn(type, INTEGER));
}

const queryLevel: ValueReader = (emitter) => {
  const call = new ImageCall(emitter, 'sampled');
  call.position(f32, { layered: false });
  return call.emit('textureQueryLevel', vector(f32, 2));
};

export function texelPointer(emitter: Emitter): TexelPointer {
  const call = atTexel(emitter);
  if (call.image.kind !== 'storage-texture') emitter.fail('only a storage image has pointers to its texels');
  if (call.image.multisampled) call.take('sample_index', 2, i32);
  return { kind: 'texel', operands: call.operands };
}

export function texelAtomic(
  emitter: Emitter,
  target: TexelPointer,
  operation: AtomicOperation,
  type: Type,
  values: readonly Value[],
): Value {
  const operands = new Map(target.operands);
  values.forEach((value, index) => operands.set(index === values.length - 1 ? 'value' : 'expected', value));
  const held = values.at(0)?.type ?? type;
  if (held !== i32 && held !== u32 && held !== f32) emitter.fail(`a texel cannot be ${typeName(held)}`);
  return textureOp(emitter, `textureAtomic${operation[0].toUpperCase()}${operation.slice(1)}`, type, operands);
}

/** The same image under another type, which may only add or drop a sampler, or say otherwise whether it has depths. */
function retyped(op: 'combineHandles' | 'viewHandle', operandCount: number): ValueReader {
  return (emitter, type) => {
    const handles = Array.from({ length: operandCount }, (_, index) => emitter.handle(index));
    const result = emitter.emit(op, type, handles);
    const [from, to] = [handles[0].type, type].map((each) => (each as HandleType).handle as Image);
    if (channelOf(from) !== channelOf(to) || from.multisampled !== to.multisampled)
      emitter.fail(`${typeName(handles[0].type)} cannot become ${typeName(type)}`);
    return result;
  };
}

export const imageReaders = (): ValueReaders => ({
  SampledImage: retyped('combineHandles', 2),
  Image: retyped('viewHandle', 1),
  ImageSampleImplicitLod: sample,
  ImageSampleExplicitLod: sample,
  ImageSampleDrefImplicitLod: sample,
  ImageSampleDrefExplicitLod: sample,
  ImageSampleProjImplicitLod: sample,
  ImageSampleProjExplicitLod: sample,
  ImageSampleProjDrefImplicitLod: sample,
  ImageSampleProjDrefExplicitLod: sample,
  ImageGather: gather('textureGather', 'component', i32),
  ImageDrefGather: gather('textureGatherCompare', 'depth_ref', f32),
  ImageFetch: load,
  ImageRead: load,
  ImageQuerySize: size,
  ImageQuerySizeLod: size,
  ImageQueryLod: queryLevel,
  ImageQueryLevels: count('textureNumLevels'),
  ImageQuerySamples: count('textureNumSamples'),
});

export const imageEffects = (): EffectReaders => ({ ImageWrite: write });
