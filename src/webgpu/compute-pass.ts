import type { Triple } from '../ir/module.ts';
import { heap } from '../runtime/index.ts';
import { BindingEncoder, GPUBindingEncoderBase } from './binding-commands.ts';
import type { PipelineBindings, StageBindings } from './bound-groups.ts';
import { bindPipeline, bindStage, checkNotWritten } from './bound-groups.ts';
import type { Buffer } from './buffer.ts';
import type { ComputePipeline } from './compute-pipeline.ts';
import { GPUComputePipeline } from './compute-pipeline.ts';
import type { Encoder } from './encoder.ts';
import { refuse } from './errors.ts';
import { ShaderStage } from './flags.ts';
import { GPUBuffer } from './gpu-buffer.ts';
import { checkLimit } from './limits.ts';
import { innerOf, toInner, usable } from './objects.ts';
import { PassSpan } from './pass-span.ts';
import { toTimestampWrites } from './query-set.ts';
import type { Dictionary } from './webidl.ts';
import { optional, toLabel, toSize32, toSize64 } from './webidl.ts';

const INDIRECT_BYTES = 12;

interface DispatchBindings {
  readonly bound: PipelineBindings;
  readonly slots: StageBindings;
}

class ComputePass extends BindingEncoder<DispatchBindings> {
  readonly span: PassSpan;
  #pipeline: ComputePipeline | undefined;

  constructor(span: PassSpan, label: string) {
    super(span.device, 'compute pass', label, span.recording);
    this.span = span;
  }

  setPipeline(pipeline: ComputePipeline): void {
    this.#pipeline = pipeline;
    this.bindings = undefined;
  }

  dispatch(workgroups: Triple): void {
    const pipeline = this.#currentPipeline();
    const bindings = this.#currentBindings();
    const longest = Math.max(workgroups[0], workgroups[1], workgroups[2]);
    checkLimit(this.device.limits, 'maxComputeWorkgroupsPerDimension', 'a count of workgroups', longest);
    this.recording.commands.push((signal) => pipeline.dispatch(bindings.slots, workgroups, signal));
  }

  dispatchIndirect(buffer: Buffer, offset: number): void {
    const pipeline = this.#currentPipeline();
    const bindings = this.#currentBindings();
    const { maxComputeWorkgroupsPerDimension } = this.device.limits;
    buffer.checkAccess('INDIRECT', offset, INDIRECT_BYTES);
    checkNotWritten(bindings.bound, buffer);
    this.recording.resources.push(buffer);
    this.recording.commands.push((signal) => {
      const [x, y, z] = new Uint32Array(heap.bytes.buffer, buffer.address + offset, 3);
      if (Math.max(x, y, z) > maxComputeWorkgroupsPerDimension) return;
      return pipeline.dispatch(bindings.slots, [x, y, z], signal);
    });
  }

  #currentPipeline(): ComputePipeline {
    return this.#pipeline ?? refuse('no pipeline has been set');
  }

  #currentBindings(): DispatchBindings {
    if (this.bindings) return this.bindings;
    const pipeline = this.#currentPipeline();
    const bound = bindPipeline(pipeline, this.groups, ShaderStage.COMPUTE);
    return (this.bindings = { bound, slots: bindStage(pipeline.sources, bound) });
  }
}

export class GPUComputePassEncoder
  extends GPUBindingEncoderBase<ComputePass>
  implements globalThis.GPUComputePassEncoder
{
  declare readonly __brand: 'GPUComputePassEncoder';

  setPipeline(pipeline: globalThis.GPUComputePipeline): undefined {
    const inner = toInner(pipeline, 'pipeline', GPUComputePipeline);
    const pass = innerOf(this);
    pass.encode('setPipeline', () => pass.setPipeline(usable(inner, pass.device)));
  }

  dispatchWorkgroups(workgroupCountX: number, workgroupCountY = 1, workgroupCountZ = 1): undefined {
    const x = toSize32(workgroupCountX, 'workgroupCountX');
    const y = toSize32(workgroupCountY, 'workgroupCountY');
    const z = toSize32(workgroupCountZ, 'workgroupCountZ');
    const pass = innerOf(this);
    pass.encode('dispatchWorkgroups', () => pass.dispatch([x, y, z]));
  }

  dispatchWorkgroupsIndirect(indirectBuffer: globalThis.GPUBuffer, indirectOffset: number): undefined {
    const buffer = toInner(indirectBuffer, 'indirectBuffer', GPUBuffer);
    const offset = toSize64(indirectOffset, 'indirectOffset');
    const pass = innerOf(this);
    pass.encode('dispatchWorkgroupsIndirect', () => pass.dispatchIndirect(usable(buffer, pass.device), offset));
  }

  end(): undefined {
    const pass = innerOf(this);
    pass.span.end(pass);
  }
}

export function beginComputePass(parent: Encoder, descriptor: Dictionary): GPUComputePassEncoder {
  const label = toLabel(descriptor.label);
  const timestamps = optional(descriptor.timestampWrites, 'timestampWrites', toTimestampWrites);
  const pass = new ComputePass(new PassSpan(parent, 'beginComputePass'), label);
  if (timestamps) pass.encode('beginComputePass', () => pass.span.startTiming(timestamps));
  return new GPUComputePassEncoder(pass);
}
