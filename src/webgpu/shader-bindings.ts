/** How the variables of a shader meet a pipeline layout: the layout that they imply, and whether a given one suits. */
import { samplingsOf } from '../compiler/samplings.ts';
import type { Pipeline } from '../compiler/shader.ts';
import type { Handle } from '../ir/types.ts';
import { typeName } from '../ir/types.ts';
import type { BindingPoint, Variable } from '../ir/values.ts';
import { PUSH_CONSTANTS } from '../ir/values.ts';
import type { Device } from './device.ts';
import { refuse } from './errors.ts';
import type { LayoutEntry, ResourceLayout } from './layout-entries.ts';
import { GroupShape, PipelineLayout } from './layouts.ts';
import { checkLimit } from './limits.ts';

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

function impliedLayout({ name, type, writable }: Variable): ResourceLayout {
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
  readonly pipeline: Pipeline;
  readonly visibility: number;
}

export function automaticLayout(device: Device, stages: readonly ShaderInStage[]): PipelineLayout {
  const groups: Map<number, LayoutEntry>[] = [];
  for (const { pipeline, visibility } of stages) {
    const sampled = new Set(samplingsOf(pipeline).map(({ texture }) => texture));
    for (const variable of pipeline.bindings) {
      const { group, binding } = bindingPointOf(variable);
      checkLimit(device.limits, 'maxBindGroups', 'the number of bind groups', group + 1);
      while (groups.length <= group) groups.push(new Map());
      const implied = impliedLayout(variable);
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
  if (a.kind === 'texture') return a.sampleType === 'float';
  return a.kind === 'storageTexture' && a.access === 'read-write';
}

function filterable(resource: ResourceLayout): ResourceLayout {
  const isFloat = resource.kind === 'texture' && resource.sampleType === 'unfilterable-float';
  return isFloat ? { ...resource, sampleType: 'float' } : resource;
}

/** Checks that the layout suits the pipeline in the given stage, and gives a source for each of its slots. */
export function findBindingSources(layout: PipelineLayout, pipeline: Pipeline, stage: number): BindingSource[] {
  const resourceOf = (variable: Variable): ResourceLayout => {
    const { group, index } = findBindingSource(layout, variable, stage);
    return layout.groups[group].entries[index].resource;
  };
  for (const sampling of samplingsOf(pipeline)) {
    const texture = resourceOf(sampling.texture);
    const sampler = resourceOf(sampling.sampler);
    const filters = sampler.kind === 'sampler' && sampler.type === 'filtering';
    if (filters && texture.kind === 'texture' && texture.sampleType !== 'float')
      refuse(`'${sampling.sampler.name}' filters '${sampling.texture.name}', whose sampleType is not 'float'`);
  }
  return pipeline.bindings.map((variable) => findBindingSource(layout, variable, stage));
}

function findBindingSource(layout: PipelineLayout, variable: Variable, stage: number): BindingSource {
  const { group, binding } = bindingPointOf(variable);
  const fail = (problem: string): never =>
    refuse(
      `the shader uses '${variable.name}' at @group(${group}) @binding(${binding}), but ${layout.name} ${problem}`,
    );
  const index = layout.groups.at(group)?.indexOf(binding) ?? -1;
  if (index < 0) fail('has no such entry');
  const { visibility, resource } = layout.groups[group].entries[index];
  if (!(visibility & stage)) fail('does not make it visible to this stage');
  const needed = impliedLayout(variable);
  if (!suits(resource, needed)) fail(`has ${JSON.stringify(resource)}, which does not suit ${describe(variable)}`);
  return { variable, group, index, size: needed.kind === 'buffer' ? needed.minBindingSize : 0 };
}

function describe(variable: Variable): string {
  const needed = impliedLayout(variable);
  if (needed.kind !== 'buffer') return `a ${typeName(variable.type)}`;
  return `a '${needed.type}' buffer of at least ${needed.minBindingSize} bytes`;
}

function suits(given: ResourceLayout, needed: ResourceLayout): boolean {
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
        (given.sampleType === 'float' ? 'unfilterable-float' : given.sampleType) === needed.sampleType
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
