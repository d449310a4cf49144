/** How the variables of a shader meet a pipeline layout: the layout that they imply, and whether a given one suits. */
import { samplingsOf, typesAsUsed } from '../compiler/samplings.ts';
import type { Handle } from '../ir/types.ts';
import { typeName } from '../ir/types.ts';
import type { BindingPoint, Variable } from '../ir/values.ts';
import { PUSH_CONSTANTS } from '../ir/values.ts';
import type { Device } from './device.ts';
import { refuse } from './errors.ts';
import type { LayoutEntry, ResourceLayout } from './layout-entries.ts';
import { GroupShape, PipelineLayout } from './layouts.ts';
import { checkLimit } from './limits.ts';
import type { ResolvedStage } from './stage.ts';

/** Where a pipeline finds one of its shader's variables. */
export interface BindingSource {
  readonly variable: Variable;
  readonly group: number;
  /** Among the entries of that group. */
  readonly index: number;
  /** The fewest bytes that may be bound. */
  readonly size: number;
}

const SAMPLE_TYPES = { f32: 'unfilterable-float', i32: 'sint', u32: 'uint', depth: 'depth' } as const;
const ACCESSES = { read: 'read-only', write: 'write-only', read_write: 'read-write' } as const;

/** What a stage asks of the layout for one of its variables. */
interface Need {
  readonly variable: Variable;
  /** As it is used, which in SPIR-V may say more than its declaration. */
  readonly type: Variable['type'];
  /** In SPIR-V, any texture of floats may hold depths or colours. */
  readonly depthIsHint: boolean;
}

/** By the stage's slots. */
function needsOf({ program: { isWgsl }, pipeline }: ResolvedStage): Need[] {
  const types = isWgsl ? pipeline.bindings.map(({ type }) => type) : typesAsUsed(pipeline);
  return pipeline.bindings.map((variable, slot) => ({ variable, type: types[slot], depthIsHint: !isWgsl }));
}

function impliedLayout({ variable: { name, writable }, type }: Need): ResourceLayout {
  if (type.kind === 'handle') {
    const layout = type.lengths ? undefined : handleLayout(type.handle);
    return layout ?? refuse(`'${name}' is a ${typeName(type)}, which WebGPU does not have`);
  }
  const storage = writable ? 'storage' : 'read-only-storage';
  const bufferType = type.space === 'uniform' ? 'uniform' : storage;
  return { kind: 'buffer', type: bufferType, hasDynamicOffset: false, minBindingSize: type.layout.size };
}

/** SPIR-V has more kinds of handle than WebGPU does. */
function handleLayout(handle: Handle): ResourceLayout | undefined {
  if (handle.kind === 'sampler') return { kind: 'sampler', type: handle.comparison ? 'comparison' : 'filtering' };
  if (handle.kind === 'external-texture') return { kind: 'externalTexture' };
  const { dimension: viewDimension, multisampled = false } = handle;
  if (viewDimension === '1d-array' || viewDimension === 'rect' || viewDimension === 'buffer') return undefined;
  if (handle.kind === 'texture') {
    const sampleType = SAMPLE_TYPES[handle.sampleType];
    return handle.combined ? undefined : { kind: 'texture', sampleType, viewDimension, multisampled };
  }
  const format = handle.format as GPUTextureFormat;
  return multisampled ? undefined : { kind: 'storageTexture', access: ACCESSES[handle.access], format, viewDimension };
}

function bindingPointOf({ bindingPoint, name }: Variable): BindingPoint {
  if (!bindingPoint) throw new Error(`'${name}' is not a binding`);
  if (bindingPoint === PUSH_CONSTANTS) refuse(`'${name}' holds push constants, which WebGPU does not have`);
  if (bindingPoint.element !== undefined) refuse(`'${name}' is in an array of bindings, which WebGPU does not have`);
  return bindingPoint;
}

export interface ShaderInStage {
  readonly stage: ResolvedStage;
  readonly visibility: number;
}

export function automaticLayout(device: Device, stages: readonly ShaderInStage[]): PipelineLayout {
  const groups: Map<number, LayoutEntry>[] = [];
  for (const { stage, visibility } of stages) {
    const sampled = new Set(samplingsOf(stage.pipeline).map(({ texture }) => texture));
    for (const need of needsOf(stage)) {
      const { variable } = need;
      const { group, binding } = bindingPointOf(variable);
      checkLimit(device.limits, 'maxBindGroups', 'the number of bind groups', group + 1);
      while (groups.length <= group) groups.push(new Map());
      const implied = impliedLayout(need);
      const entry = { binding, visibility, resource: sampled.has(variable) ? filterable(implied) : implied };
      const earlier = groups[group].get(binding);
      groups[group].set(binding, earlier ? mergeEntries(earlier, entry) : entry);
    }
  }
  const owner = Symbol();
  const shapes = groups.map((entries) => {
    const descriptors = Array.from(entries.values(), (entry) => ({ ...entry, resources: [entry.resource] }));
    return new GroupShape(device, descriptors, owner);
  });
  return new PipelineLayout(device, '', shapes);
}

/**
 * Two stages may use one binding, and so may two variables of SPIR-V. It gets the greater of their needs. Where they
 * disagree otherwise, one of them will not suit the result.
 */
function mergeEntries(earlier: LayoutEntry, later: LayoutEntry): LayoutEntry {
  const resource = needsMore(later.resource, earlier.resource) ? later.resource : earlier.resource;
  return { binding: earlier.binding, visibility: earlier.visibility | later.visibility, resource };
}

function needsMore(a: ResourceLayout, b: ResourceLayout): boolean {
  if (a.kind === 'buffer') return b.kind === 'buffer' && a.minBindingSize > b.minBindingSize;
  if (a.kind === 'texture') return a.sampleType === 'float' || a.sampleType === 'depth';
  return a.kind === 'storageTexture' && a.access === 'read-write';
}

function filterable(resource: ResourceLayout): ResourceLayout {
  const isFloat = resource.kind === 'texture' && resource.sampleType === 'unfilterable-float';
  return isFloat ? { ...resource, sampleType: 'float' } : resource;
}

/** Checks that the layout suits the stage, and gives a source for each of its slots. */
export function findBindingSources(layout: PipelineLayout, { stage, visibility }: ShaderInStage): BindingSource[] {
  const { pipeline } = stage;
  const sources = needsOf(stage).map((need) => findBindingSource(layout, need, visibility));
  const resourceOf = (variable: Variable): ResourceLayout => {
    const { group, index } = sources[pipeline.bindings.indexOf(variable)];
    return layout.groups[group].entries[index].resource;
  };
  for (const sampling of samplingsOf(pipeline)) {
    const texture = resourceOf(sampling.texture);
    const sampler = resourceOf(sampling.sampler);
    const filters = sampler.kind === 'sampler' && sampler.type === 'filtering';
    if (filters && texture.kind === 'texture' && texture.sampleType !== 'float')
      refuse(`'${sampling.sampler.name}' filters '${sampling.texture.name}', whose sampleType is not 'float'`);
  }
  return sources;
}

function findBindingSource(layout: PipelineLayout, need: Need, stage: number): BindingSource {
  const { variable } = need;
  const { group, binding } = bindingPointOf(variable);
  const fail = (problem: string): never =>
    refuse(
      `the shader uses '${variable.name}' at @group(${group}) @binding(${binding}), but ${layout.name} ${problem}`,
    );
  const index = layout.groups.at(group)?.indexOf(binding) ?? -1;
  if (index < 0) fail('has no such entry');
  const { visibility, resource } = layout.groups[group].entries[index];
  if (!(visibility & stage)) fail('does not make it visible to this stage');
  const needed = impliedLayout(need);
  if (!suits(resource, needed, need.depthIsHint))
    fail(`has ${JSON.stringify(resource)}, which does not suit ${describe(need)}`);
  return { variable, group, index, size: needed.kind === 'buffer' ? needed.minBindingSize : 0 };
}

function describe(need: Need): string {
  const needed = impliedLayout(need);
  if (needed.kind !== 'buffer') return `a ${typeName(need.type)}`;
  return `a '${needed.type}' buffer of at least ${needed.minBindingSize} bytes`;
}

/** Equal for sample types that a shader cannot tell apart. */
function sampleClass(sampleType: GPUTextureSampleType, depthIsHint: boolean): GPUTextureSampleType {
  return sampleType === 'unfilterable-float' || (depthIsHint && sampleType === 'depth') ? 'float' : sampleType;
}

function suits(given: ResourceLayout, needed: ResourceLayout, depthIsHint: boolean): boolean {
  switch (needed.kind) {
    case 'buffer':
      return (
        given.kind === 'buffer' &&
        given.type === needed.type &&
        (given.minBindingSize === 0 || given.minBindingSize >= needed.minBindingSize)
      );
    case 'sampler':
      return given.kind === 'sampler' && (given.type === 'comparison') === (needed.type === 'comparison');
    case 'texture':
      return (
        given.kind === 'texture' &&
        given.viewDimension === needed.viewDimension &&
        given.multisampled === needed.multisampled &&
        sampleClass(given.sampleType, depthIsHint) === sampleClass(needed.sampleType, depthIsHint)
      );
    case 'storageTexture':
      return (
        given.kind === 'storageTexture' &&
        given.viewDimension === needed.viewDimension &&
        given.format === needed.format &&
        (given.access === needed.access || (given.access === 'read-write' && needed.access === 'write-only'))
      );
    case 'externalTexture':
      return given.kind === 'externalTexture';
  }
}
