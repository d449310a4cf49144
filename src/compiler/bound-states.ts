/** A pipeline that has textures or samplers is compiled for the states of those that are bound to it. */
import { HeddleError } from '../base/diagnostics.ts';
import { channelType } from '../builtins/texels/index.ts';
import { naturalLayout } from '../ir/layout.ts';
import type { SamplerState, TexelFormat, TextureState } from '../ir/textures.ts';
import { findTexelFormat, texelFormat, VIEW_UNIFORM } from '../ir/textures.ts';
import type { AddressSpace, Handle, Type } from '../ir/types.ts';
import { array, handleCount, pointer, typeName, u32, u8 } from '../ir/types.ts';
import { Variable } from '../ir/values.ts';
import type { BoundHandle } from '../passes/lower/handles.ts';
import type { Pipeline } from './shader.ts';

/** A combined texture and sampler has both. */
export interface HandleState {
  readonly texture?: TextureState | undefined;
  readonly sampler?: SamplerState | undefined;
}

const spellings = new WeakMap<TextureState | SamplerState, string>();

function spell(state: TextureState | SamplerState | undefined): string {
  if (!state) return '';
  let spelling = spellings.get(state);
  if (spelling === undefined) spellings.set(state, (spelling = partsOf(state).join(' ')));
  return spelling;
}

/** All that affects the code. */
function partsOf(state: TextureState | SamplerState): unknown[] {
  if ('format' in state) return [state.format.name, state.order, state.samples, state.mipmapped];
  const { addressModes, magFilter, minFilter, mipmapFilter, lodMinClamp, lodMaxClamp, compare, maxAnisotropy } = state;
  return [...addressModes, magFilter, minFilter, mipmapFilter, lodMinClamp, lodMaxClamp, compare, maxAnisotropy];
}

/** Equal only where the code is. */
export function spellStates(states: readonly HandleState[]): string {
  let spelling = '';
  for (const { texture, sampler } of states) spelling += `${spell(texture)},${spell(sampler)};`;
  return spelling;
}

/** Whether they would be spelled alike, without the cost of that. */
export function areSpelledAlike(some: readonly HandleState[], others: readonly HandleState[]): boolean {
  const alike = (a: HandleState[keyof HandleState], b: typeof a) => a === b || spell(a) === spell(b);
  return some.every(
    ({ texture, sampler }, at) => alike(texture, others[at].texture) && alike(sampler, others[at].sampler),
  );
}

/**
 * `states` has one for each handle, in the order of the slots and then of an array's elements. The handles' own slots
 * stay, empty. Each texture adds two at the end, in the same order: its texels, and the uniform of its view.
 */
export function withStates(pipeline: Pipeline, states: readonly HandleState[]): Pipeline {
  const bindings = [...pipeline.bindings];
  const handles = new Map<Variable, BoundHandle[]>();
  let next = 0;
  for (const variable of pipeline.bindings) {
    if (variable.type.kind !== 'handle') continue;
    const own = states.slice(next, (next += handleCount(variable.type)));
    // An OpenCL image has no type of channel, and a kernel may ask which it has been given.
    if (!pipeline.entryPoint.signature) for (const { texture } of own) if (texture) checkChannels(variable, texture);
    const elements = own.map((state) => bind(variable, state));
    for (const { texture } of elements) if (texture) bindings.push(texture.texels, texture.view);
    handles.set(variable, elements);
  }
  return { ...pipeline, bindings, handles, boundStates: spellStates(states) };
}

const USUAL_FORMATS: Readonly<Record<string, string>> = {
  f32: 'rgba8unorm',
  u32: 'rgba8uint',
  i32: 'rgba8sint',
  depth: 'depth32float',
};

const USUAL_SAMPLER: SamplerState = {
  addressModes: ['clamp-to-edge', 'clamp-to-edge', 'clamp-to-edge'],
  magFilter: 'linear',
  minFilter: 'linear',
  mipmapFilter: 'linear',
  lodMinClamp: 0,
  lodMaxClamp: 32,
  compare: 'less',
  maxAnisotropy: 1,
};

/** The format that a storage texture declares, or else the commonest that suits the type. */
export function usualFormat(handle: Handle): TexelFormat {
  const told =
    handle.kind === 'storage-texture' ? handle.format : handle.kind === 'texture' ? handle.sampleType : 'f32';
  return findTexelFormat(told) ?? texelFormat(USUAL_FORMATS[told]);
}

/** For showing code where nothing is bound: textures of one level in their usual formats, and linear samplers. */
export function withUsualStates(pipeline: Pipeline): Pipeline {
  const states = pipeline.bindings.flatMap(({ type }) => {
    if (type.kind !== 'handle') return [];
    const { handle } = type;
    const samples = 'multisampled' in handle && handle.multisampled ? 4 : 1;
    const texture = { format: usualFormat(handle), order: 'rows', samples, mipmapped: false } as const;
    const state = { texture: handle.kind === 'sampler' ? undefined : texture, sampler: USUAL_SAMPLER };
    return Array<HandleState>(handleCount(type)).fill(state);
  });
  return states.length > 0 ? withStates(pipeline, states) : pipeline;
}

function bind(variable: Variable, { texture: state, sampler }: HandleState): BoundHandle {
  if (!state) return { sampler };
  const handle = variable.type.kind === 'handle' ? variable.type.handle : undefined;
  const writable = handle?.kind === 'storage-texture' && handle.access !== 'read';
  const texels = bufferFor(variable, 'storage', array(u8, undefined), writable);
  const view = bufferFor(variable, 'uniform', array(u32, VIEW_UNIFORM.byteLength / 4), false);
  return { texture: { state, texels, view }, sampler };
}

function checkChannels({ name, type }: Variable, { format }: TextureState): void {
  if (channelType(format).name !== channelOf(type))
    throw new HeddleError('invalid-binding', `'${name}' is a ${typeName(type)}, which cannot hold ${format.name}`);
}

/** What the shader takes a texel to be made of. A storage image without a format has that in the format's place. */
function channelOf(type: Type): string {
  const handle = type.kind === 'handle' ? type.handle : undefined;
  if (handle?.kind === 'texture') return handle.sampleType === 'depth' ? 'f32' : handle.sampleType;
  if (handle?.kind !== 'storage-texture') return 'f32';
  const format = findTexelFormat(handle.format);
  return format ? channelType(format).name : handle.format;
}

function bufferFor({ name, bindingPoint, span }: Variable, space: AddressSpace, type: Type, writable: boolean) {
  return Object.assign(new Variable(pointer(space, naturalLayout(type)), name, writable), { bindingPoint, span });
}
