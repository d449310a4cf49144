import type { Pipeline } from '../compiler/shader.ts';
import type { Triple } from '../ir/module.ts';
import type { Resource } from '../runtime/index.ts';
import { RunnableKernel } from '../runtime/index.ts';
import type { Device } from './device.ts';
import type { Failure } from './errors.ts';
import { ShaderStage } from './flags.ts';
import type { PipelineLayout } from './layouts.ts';
import type { Limits } from './limits.ts';
import { checkLimit } from './limits.ts';
import { DeviceObject, usable } from './objects.ts';
import type { GivenLayout } from './pipeline.ts';
import { GPUPipelineBase, toPipelineLayout } from './pipeline.ts';
import type { BindingSource } from './shader-bindings.ts';
import { automaticLayout, findBindingSources } from './shader-bindings.ts';
import type { ResolvedStage, StageDescriptor } from './stage.ts';
import { resolveStage, toStageDescriptor } from './stage.ts';
import type { Dictionary } from './webidl.ts';
import { toLabel } from './webidl.ts';

export class ComputePipeline extends DeviceObject {
  readonly kernel: RunnableKernel;
  readonly layout: PipelineLayout;
  /** By the kernel's slots. */
  readonly sources: readonly BindingSource[];

  constructor(device: Device, label: string, layout: GivenLayout, descriptor: StageDescriptor) {
    super(device, 'compute pipeline', label);
    const stage = resolveStage(device, 'compute', descriptor);
    this.kernel = kernelOf(device, stage);
    const { pipeline } = this.kernel;
    checkWorkgroup(device.limits, pipeline);
    const shader = { stage: { ...stage, pipeline }, visibility: ShaderStage.COMPUTE };
    this.layout = layout === 'auto' ? automaticLayout(device, [shader]) : usable(layout, device);
    this.sources = findBindingSources(this.layout, shader);
  }

  dispatch(bindings: readonly Resource[], workgroups: Triple, signal: AbortSignal): Promise<void> | undefined {
    const { findings } = this.device;
    const onFindings = findings?.listenerFor(this);
    const onAssertion = findings?.assertionListenerFor(this);
    return this.kernel.dispatch({ bindings, workgroups, signal, onFindings, onAssertion });
  }
}

function kernelOf(device: Device, { program, pipeline, key }: ResolvedStage): RunnableKernel {
  return program.kernels.get(
    key + JSON.stringify(device.settings),
    () => new RunnableKernel(pipeline, device.settings),
  );
}

function checkWorkgroup(limits: Limits, { workgroupSize: [x, y, z], workgroupBytes }: Pipeline): void {
  checkLimit(limits, 'maxComputeWorkgroupSizeX', "the workgroup's width", x);
  checkLimit(limits, 'maxComputeWorkgroupSizeY', "the workgroup's height", y);
  checkLimit(limits, 'maxComputeWorkgroupSizeZ', "the workgroup's depth", z);
  checkLimit(limits, 'maxComputeInvocationsPerWorkgroup', 'the number of invocations in a workgroup', x * y * z);
  checkLimit(limits, 'maxComputeWorkgroupStorageSize', 'the size of the workgroup variables', workgroupBytes);
}

export class GPUComputePipeline extends GPUPipelineBase<ComputePipeline> implements globalThis.GPUComputePipeline {
  declare readonly __brand: 'GPUComputePipeline';
}

export function createComputePipeline(
  device: Device,
  descriptor: Dictionary,
  onFailure?: (failure: Failure) => void,
): GPUComputePipeline {
  const label = toLabel(descriptor.label);
  const layout = toPipelineLayout(descriptor.layout);
  const stage = toStageDescriptor(descriptor.compute, 'compute');
  const make = () => new ComputePipeline(device, label, layout, stage);
  return new GPUComputePipeline(device.create('compute pipeline', label, make, onFailure));
}
