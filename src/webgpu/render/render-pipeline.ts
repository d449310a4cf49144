import { Recent } from '../../base/recent.ts';
import type { OutputState } from '../../raster/index.ts';
import { RenderPipeline as RasterPipeline } from '../../raster/index.ts';
import type { Device } from '../device.ts';
import type { Failure } from '../errors.ts';
import { ShaderStage } from '../flags.ts';
import type { PipelineLayout } from '../layouts.ts';
import { DeviceObject, usable } from '../objects.ts';
import { GPUPipelineBase, pipelineKey } from '../pipeline.ts';
import type { BindingSource } from '../shader-bindings.ts';
import { automaticLayout, findBindingSources } from '../shader-bindings.ts';
import type { ResolvedStage } from '../stage.ts';
import { resolveStage } from '../stage.ts';
import type { Dictionary } from '../webidl.ts';
import { toLabel } from '../webidl.ts';
import { writesStencil } from './depth-stencil-state.ts';
import type { PipelineDescriptor, PrimitiveState } from './pipeline-descriptor.ts';
import { checkOutputState, checkPrimitiveState, toPipelineDescriptor } from './pipeline-descriptor.ts';
import { checkFragmentInputs, checkVertexOutputs } from './stage-io.ts';
import type { TargetLayout } from './target-layout.ts';
import { checkTargetLayout } from './target-layout.ts';
import type { VertexBufferLayouts } from './vertex-state.ts';
import { checkVertexState } from './vertex-state.ts';

const NO_BIAS = { constant: 0, slopeScale: 0, clamp: 0 };

/** Equal pipelines share their code, even across devices. */
const rasterPipelines = new Recent<RasterPipeline>(256);

interface Stages {
  readonly vertex: ResolvedStage;
  readonly fragment: ResolvedStage | undefined;
}

export class RenderPipeline extends DeviceObject {
  readonly raster: RasterPipeline;
  readonly layout: PipelineLayout;
  readonly targets: TargetLayout;
  readonly primitive: PrimitiveState;
  readonly buffers: VertexBufferLayouts;
  /** By each stage's slots. */
  readonly vertexSources: readonly BindingSource[];
  readonly fragmentSources: readonly BindingSource[];

  constructor(device: Device, label: string, descriptor: PipelineDescriptor) {
    super(device, 'render pipeline', label);
    const stages = resolveStages(device, descriptor);
    const vertex = { stage: stages.vertex, visibility: ShaderStage.VERTEX };
    const fragment = stages.fragment && { stage: stages.fragment, visibility: ShaderStage.FRAGMENT };
    checkPrimitiveState(device.features, descriptor.primitive);
    this.targets = targetsOf(device, descriptor);
    const output = checkOutputState(device, descriptor, stages.fragment?.pipeline.entryPoint);
    const shaders = fragment ? [vertex, fragment] : [vertex];
    this.layout = descriptor.layout === 'auto' ? automaticLayout(device, shaders) : usable(descriptor.layout, device);
    this.vertexSources = findBindingSources(this.layout, vertex);
    this.fragmentSources = fragment ? findBindingSources(this.layout, fragment) : [];
    this.primitive = descriptor.primitive;
    this.buffers = descriptor.buffers;
    this.raster = rasterPipelineOf(device, descriptor, stages, output);
  }
}

function resolveStages(device: Device, descriptor: PipelineDescriptor): Stages {
  const vertex = resolveStage(device, 'vertex', descriptor.vertex);
  const fragment = descriptor.fragment && resolveStage(device, 'fragment', descriptor.fragment);
  const { entryPoint } = vertex.pipeline;
  checkVertexState(device.limits, descriptor.buffers, entryPoint);
  const outputs = checkVertexOutputs(device.limits, entryPoint, descriptor.primitive.topology);
  if (fragment)
    checkFragmentInputs(
      device.limits,
      fragment.pipeline.entryPoint,
      outputs,
      vertex.program.isWgsl && fragment.program.isWgsl,
    );
  return { vertex, fragment };
}

function targetsOf(
  device: Device,
  { targets, depthStencil, multisample, primitive }: PipelineDescriptor,
): TargetLayout {
  return checkTargetLayout(device.limits, {
    colors: targets.map((target) => target?.format),
    depthStencil: depthStencil?.format,
    sampleCount: multisample.sampleCount,
    depthReadOnly: !depthStencil?.depthWriteEnabled,
    stencilReadOnly: !depthStencil || !writesStencil(depthStencil.stencil, primitive.cullMode),
  });
}

function rasterPipelineOf(
  { settings }: Device,
  { buffers, primitive, depthStencil }: PipelineDescriptor,
  { vertex, fragment }: Stages,
  output: OutputState,
): RasterPipeline {
  const state = { ...primitive, buffers, depthBias: depthStencil?.bias ?? NO_BIAS, output };
  const make = () => new RasterPipeline({ ...state, vertex: vertex.pipeline, fragment: fragment?.pipeline }, settings);
  return rasterPipelines.get(pipelineKey(vertex.key, fragment?.key, state, settings), make);
}

export class GPURenderPipeline extends GPUPipelineBase<RenderPipeline> implements globalThis.GPURenderPipeline {
  declare readonly __brand: 'GPURenderPipeline';
}

export function createRenderPipeline(
  device: Device,
  given: Dictionary,
  onFailure?: (failure: Failure) => void,
): GPURenderPipeline {
  const label = toLabel(given.label);
  const descriptor = toPipelineDescriptor(device.features, given);
  const make = () => new RenderPipeline(device, label, descriptor);
  return new GPURenderPipeline(device.create('render pipeline', label, make, onFailure));
}
