/** The entries of a bind group layout: what they say, and the rules for them. */
import type { Capabilities } from './device.ts';
import { refuse } from './errors.ts';
import { allFlags, ShaderStage } from './flags.ts';
import type { LimitName, Limits } from './limits.ts';
import { checkLimit } from './limits.ts';
import { formatOf, toTextureFormat } from './textures/formats.ts';
import { toViewDimension } from './textures/shapes.ts';
import type { Dictionary } from './webidl.ts';
import { toDictionary, toEnum, toSize32, toSize64 } from './webidl.ts';

export type BufferLayout = { readonly kind: 'buffer' } & Required<GPUBufferBindingLayout>;

export type TextureLayout =
  | ({ readonly kind: 'texture' } & Required<GPUTextureBindingLayout>)
  | ({ readonly kind: 'storageTexture' } & Required<GPUStorageTextureBindingLayout>)
  | { readonly kind: 'externalTexture' };

export type ResourceLayout =
  BufferLayout | TextureLayout | ({ readonly kind: 'sampler' } & Required<GPUSamplerBindingLayout>);

export interface LayoutEntry {
  readonly binding: number;
  readonly visibility: number;
  readonly resource: ResourceLayout;
}

/** An entry as it was given, which may name any number of resources. */
export interface LayoutEntryDescriptor extends Omit<LayoutEntry, 'resource'> {
  readonly resources: readonly ResourceLayout[];
}

const RESOURCE_KINDS = ['buffer', 'sampler', 'texture', 'storageTexture', 'externalTexture'] as const;
const ALL_STAGES = allFlags(ShaderStage);

export function toLayoutEntry(features: ReadonlySet<string>, value: unknown): LayoutEntryDescriptor {
  const entry = toDictionary(value, 'an entry');
  const given = RESOURCE_KINDS.filter((kind) => entry[kind] !== undefined);
  return {
    binding: toSize32(entry.binding, 'binding'),
    visibility: toSize32(entry.visibility, 'visibility'),
    resources: given.map((kind) => toResourceLayout(features, kind, toDictionary(entry[kind], kind))),
  };
}

function toResourceLayout(
  features: ReadonlySet<string>,
  kind: ResourceLayout['kind'],
  layout: Dictionary,
): ResourceLayout {
  switch (kind) {
    case 'buffer': {
      const { type = 'uniform', hasDynamicOffset, minBindingSize = 0 } = layout;
      return {
        kind,
        type: toEnum(type, 'type', ['uniform', 'storage', 'read-only-storage']),
        hasDynamicOffset: Boolean(hasDynamicOffset),
        minBindingSize: toSize64(minBindingSize, 'minBindingSize'),
      };
    }
    case 'sampler': {
      const { type = 'filtering' } = layout;
      return { kind, type: toEnum(type, 'type', ['filtering', 'non-filtering', 'comparison']) };
    }
    case 'texture': {
      const { sampleType = 'float', viewDimension = '2d', multisampled } = layout;
      return {
        kind,
        sampleType: toEnum(sampleType, 'sampleType', ['float', 'unfilterable-float', 'depth', 'sint', 'uint']),
        viewDimension: toViewDimension(viewDimension, 'viewDimension'),
        multisampled: Boolean(multisampled),
      };
    }
    case 'storageTexture': {
      const { access = 'write-only', format, viewDimension = '2d' } = layout;
      return {
        kind,
        access: toEnum(access, 'access', ['write-only', 'read-only', 'read-write']),
        format: toTextureFormat(features, format, 'format'),
        viewDimension: toViewDimension(viewDimension, 'viewDimension'),
      };
    }
    case 'externalTexture':
      return { kind };
  }
}

export function checkLayoutEntry({ features, limits }: Capabilities, entry: LayoutEntryDescriptor): LayoutEntry {
  const { binding, visibility, resources } = entry;
  if (binding >= limits.maxBindingsPerBindGroup)
    refuse(`binding ${binding} is not below the device's maxBindingsPerBindGroup of ${limits.maxBindingsPerBindGroup}`);
  if (resources.length !== 1) refuse(`binding ${binding} must have exactly one of ${RESOURCE_KINDS.join(', ')}`);
  if (visibility & ~ALL_STAGES) refuse(`the visibility of binding ${binding} has bits that are no GPUShaderStage`);
  const [resource] = resources;
  if (visibility & ShaderStage.VERTEX && isWritable(resource))
    refuse(`binding ${binding} is writable, so it cannot be visible to the vertex stage`);
  if (resource.kind === 'texture' && resource.multisampled) {
    if (resource.viewDimension !== '2d' || resource.sampleType === 'float')
      refuse(`binding ${binding} is multisampled, so it must be '2d' and its sampleType cannot be 'float'`);
  }
  if (resource.kind === 'storageTexture') {
    const { viewDimension, format, access } = resource;
    if (viewDimension.startsWith('cube')) refuse(`binding ${binding} is a storage texture, which cannot be a cube`);
    if (!formatOf(features, format).storage.includes(access))
      refuse(`binding ${binding} asks for ${access} storage, which ${format} lacks`);
  }
  return { binding, visibility, resource };
}

export function isWritable(resource: ResourceLayout): boolean {
  if (resource.kind === 'buffer') return resource.type === 'storage';
  return resource.kind === 'storageTexture' && resource.access !== 'read-only';
}

/** The limits that a resource counts against in each stage that sees it, once for each time it is listed. */
function slotsOf(resource: ResourceLayout): LimitName[] {
  switch (resource.kind) {
    case 'buffer':
      return [resource.type === 'uniform' ? 'maxUniformBuffersPerShaderStage' : 'maxStorageBuffersPerShaderStage'];
    case 'sampler':
      return ['maxSamplersPerShaderStage'];
    case 'texture':
      return ['maxSampledTexturesPerShaderStage'];
    case 'storageTexture':
      return ['maxStorageTexturesPerShaderStage'];
    case 'externalTexture': {
      const planes = Array<LimitName>(4).fill('maxSampledTexturesPerShaderStage');
      return [...planes, 'maxSamplersPerShaderStage', 'maxUniformBuffersPerShaderStage'];
    }
  }
}

function dynamicSlotsOf(resource: ResourceLayout): LimitName[] {
  if (resource.kind !== 'buffer' || !resource.hasDynamicOffset) return [];
  return [`maxDynamic${resource.type === 'uniform' ? 'Uniform' : 'Storage'}BuffersPerPipelineLayout`];
}

/** The vertex and fragment stages' own limits always equal those for every stage, so they need no check. */
export function checkBindingSlots(limits: Limits, entries: readonly LayoutEntry[]): void {
  const check = (slots: readonly LimitName[]): void => {
    for (const name of new Set(slots))
      checkLimit(limits, name, 'the number of such bindings', slots.filter((slot) => slot === name).length);
  };
  check(entries.flatMap(({ resource }) => dynamicSlotsOf(resource)));
  for (const stage of Object.values(ShaderStage))
    check(entries.flatMap(({ visibility, resource }) => (visibility & stage ? slotsOf(resource) : [])));
}
