/** What may be bound to a kernel, and how textures and samplers become states to compile for and ranges of memory. */
import { HeddleError } from '../base/diagnostics.ts';
import type { HandleState } from '../compiler/bound-states.ts';
import type { SamplerState, TextureState } from '../ir/textures.ts';
import type { Handle, HandleType } from '../ir/types.ts';
import { handleCount, typeName } from '../ir/types.ts';
import type { Variable } from '../ir/values.ts';
import type { Binding, DispatchRequest } from './request.ts';

/** Generated code trusts the uniform, and that the view has the shape which the shader declares. A door sees to both. */
export interface TextureView {
  readonly state: TextureState;
  readonly memory: Binding;
  /** Laid out as `VIEW_UNIFORM` says. */
  readonly uniform: Binding;
}

export interface SampledView {
  readonly view: TextureView;
  readonly sampler: SamplerState;
}

export type HandleResource = TextureView | SamplerState | SampledView;

/** An array of handles takes a flat list. */
export type Resource = Binding | HandleResource | readonly HandleResource[];

export interface ResourceRequest extends Omit<DispatchRequest, 'bindings'> {
  /** By slot, as in `Pipeline.bindings`. */
  readonly bindings: readonly Resource[];
}

const NOTHING: Binding = { address: 0, byteLength: 0 };

/** Gives both in the order that `withStates` describes. */
export function separateStates(
  variables: readonly Variable[],
  resources: readonly Resource[],
): { states: HandleState[]; bindings: Binding[] } {
  const states: HandleState[] = [];
  const bindings = variables.map(({ type }, slot) => (type.kind === 'handle' ? NOTHING : (resources[slot] as Binding)));
  variables.forEach(({ name, type }, slot) => {
    if (type.kind !== 'handle') return;
    const elements = (type.lengths ? resources[slot] : [resources[slot]]) as readonly HandleResource[];
    if (elements.length !== handleCount(type)) refuse(name, type, `${handleCount(type)} elements`);
    for (const element of elements) {
      const { view, sampler } = partsOf(element);
      const lack = lackOf(type.handle, view, sampler);
      if (lack) refuse(name, type, lack);
      states.push({ texture: view?.state, sampler });
      if (view) bindings.push(view.memory, view.uniform);
    }
  });
  return { states, bindings };
}

function partsOf(resource: HandleResource): Partial<SampledView> {
  if ('addressModes' in resource) return { sampler: resource };
  return 'state' in resource ? { view: resource } : resource;
}

function lackOf(handle: Handle, view: TextureView | undefined, sampler: SamplerState | undefined): string | undefined {
  if (handle.kind === 'sampler') return sampler && !view ? undefined : 'a sampler';
  if (!view) return 'a texture';
  return handle.kind === 'texture' && handle.combined && !sampler ? 'a sampler with its texture' : undefined;
}

function refuse(name: string, type: HandleType, lack: string): never {
  throw new HeddleError('invalid-binding', `'${name}' is a ${typeName(type)}, and needs ${lack}`);
}
