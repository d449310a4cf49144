import type { Triple } from '../ir/module.ts';
import { heap } from '../runtime/index.ts';
import type { BindGroup } from './bind-group.ts';
import { GPUBindGroup } from './bind-group.ts';
import type { BoundGroup, DispatchBindings } from './bound-groups.ts';
import { bindPipeline, checkNotWritten } from './bound-groups.ts';
import type { Buffer } from './buffer.ts';
import type { ComputePipeline } from './compute-pipeline.ts';
import { GPUComputePipeline } from './compute-pipeline.ts';
import { Encoder, GPUEncoderBase } from './encoder.ts';
import { checkMultiple, refuse } from './errors.ts';
import { GPUBuffer } from './gpu-buffer.ts';
import { checkLimit } from './limits.ts';
import { innerOf, toInner, usable } from './objects.ts';
import type { TimestampWrites } from './query-set.ts';
import { checkTimestampWrites, toTimestampWrites } from './query-set.ts';
import type { Dictionary } from './webidl.ts';
import { hasTag, optional, toDataRange, toLabel, toSequence, toSize32, toSize64 } from './webidl.ts';

const INDIRECT_BYTES = 12;
const NO_OFFSETS: readonly number[] = [];

class ComputePass extends Encoder {
  readonly #parent: Encoder;
  /** A pass that began on an encoder that was not open never locked it. */
  readonly #locksParent: boolean;
  readonly #groups: (BoundGroup | undefined)[] = [];
  #pipeline: ComputePipeline | undefined;
  /** Kept while neither the pipeline nor a group changes, so that repeated dispatches are checked once. */
  #bindings: DispatchBindings | undefined;
  #timestamps: TimestampWrites | undefined;

  constructor(parent: Encoder, label: string) {
    const open = parent.state === 'open';
    super(parent.device, 'compute pass', label, open ? parent.recording : { commands: [], resources: [] });
    this.#parent = parent;
    this.#locksParent = open;
    parent.encode('beginComputePass', () => (parent.state = 'locked'));
  }

  startTiming(timestamps: TimestampWrites): void {
    this.#timestamps = timestamps;
    this.recording.resources.push(timestamps.querySet);
    this.#stamp(timestamps.beginning);
  }

  setPipeline(pipeline: ComputePipeline): void {
    this.#pipeline = pipeline;
    this.#bindings = undefined;
  }

  setBindGroup(index: number, group: BindGroup | undefined, offsets: readonly number[]): void {
    checkLimit(this.device.limits, 'maxBindGroups', 'the number of bind groups', index + 1);
    if (group) this.recording.resources.push(group);
    else if (offsets.length > 0) refuse('there are dynamic offsets but no bind group');
    this.#groups[index] = group && { group, bindings: group.withOffsets(offsets) };
    this.#bindings = undefined;
  }

  dispatch(workgroups: Triple): void {
    const { kernel } = this.#currentPipeline();
    const bindings = this.#currentBindings();
    const longest = Math.max(workgroups[0], workgroups[1], workgroups[2]);
    checkLimit(this.device.limits, 'maxComputeWorkgroupsPerDimension', 'a count of workgroups', longest);
    this.recording.commands.push((signal) => kernel.dispatch({ bindings: bindings.ranges, workgroups, signal }));
  }

  dispatchIndirect(buffer: Buffer, offset: number): void {
    const { kernel } = this.#currentPipeline();
    const bindings = this.#currentBindings();
    const { maxComputeWorkgroupsPerDimension } = this.device.limits;
    buffer.checkAccess('INDIRECT', offset, INDIRECT_BYTES);
    checkNotWritten(bindings, buffer);
    this.recording.resources.push(buffer);
    this.recording.commands.push((signal) => {
      const [x, y, z] = new Uint32Array(heap.bytes.buffer, buffer.address + offset, 3);
      if (Math.max(x, y, z) > maxComputeWorkgroupsPerDimension) return;
      return kernel.dispatch({ bindings: bindings.ranges, workgroups: [x, y, z], signal });
    });
  }

  finish(): void {
    const parent = this.#parent;
    if (this.state === 'ended' || !this.#locksParent || parent.state !== 'locked') {
      this.device.report({ filter: 'validation', message: `end: ${this.name} is not the open pass of ${parent.name}` });
      return;
    }
    const failure = this.end('end');
    parent.failure ??= failure;
    parent.state = 'open';
    this.#stamp(this.#timestamps?.end);
  }

  #stamp(index: number | undefined): void {
    const querySet = this.#timestamps?.querySet;
    if (querySet && index !== undefined) this.recording.commands.push(() => querySet.writeTimestamp(index));
  }

  #currentPipeline(): ComputePipeline {
    return this.#pipeline ?? refuse('no pipeline has been set');
  }

  #currentBindings(): DispatchBindings {
    return (this.#bindings ??= bindPipeline(this.#currentPipeline(), this.#groups));
  }
}

export class GPUComputePassEncoder extends GPUEncoderBase<ComputePass> implements globalThis.GPUComputePassEncoder {
  declare readonly __brand: 'GPUComputePassEncoder';

  setPipeline(pipeline: globalThis.GPUComputePipeline): undefined {
    const inner = toInner(pipeline, 'pipeline', GPUComputePipeline);
    const pass = innerOf(this);
    pass.encode('setPipeline', () => pass.setPipeline(usable(inner, pass.device)));
  }

  setBindGroup(
    index: number,
    bindGroup: globalThis.GPUBindGroup | null | undefined,
    dynamicOffsets?: Iterable<number>,
    start?: number,
    length?: number,
  ): undefined {
    const slot = toSize32(index, 'index');
    const group =
      bindGroup === undefined || bindGroup === null ? undefined : toInner(bindGroup, 'bindGroup', GPUBindGroup);
    const offsets = toDynamicOffsets(dynamicOffsets, start, length);
    const pass = innerOf(this);
    pass.encode('setBindGroup', () => pass.setBindGroup(slot, group && usable(group, pass.device), offsets));
  }

  setImmediates(
    rangeOffset: number,
    data: GPUAllowSharedBufferSource,
    dataOffset?: number,
    dataSize?: number,
  ): undefined {
    const offset = toSize32(rangeOffset, 'rangeOffset');
    const { length } = toDataRange(data, dataOffset, dataSize);
    const pass = innerOf(this);
    pass.encode('setImmediates', () => {
      checkMultiple('rangeOffset', offset, 4);
      checkLimit(pass.device.limits, 'maxImmediateSize', 'the end of the data', offset + length);
    });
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
    innerOf(this).finish();
  }
}

function toDynamicOffsets(offsets: unknown, start: unknown, length: unknown): readonly number[] {
  if (start === undefined && length === undefined) {
    if (offsets === undefined) return NO_OFFSETS;
    return toSequence(offsets, 'dynamicOffsets', (offset) => toSize32(offset, 'a dynamic offset'));
  }
  if (!hasTag(offsets, 'Uint32Array')) throw new TypeError('dynamicOffsetsData must be a Uint32Array');
  const data = offsets as Uint32Array;
  const first = toSize64(start, 'dynamicOffsetsDataStart');
  const end = first + toSize32(length, 'dynamicOffsetsDataLength');
  if (end > data.length) throw new RangeError(`dynamicOffsetsData has ${data.length} elements, and not ${end}`);
  return Array.from(data.subarray(first, end));
}

export function beginComputePass(parent: Encoder, descriptor: Dictionary): GPUComputePassEncoder {
  const label = toLabel(descriptor.label);
  const timestamps = optional(descriptor.timestampWrites, 'timestampWrites', toTimestampWrites);
  const pass = new ComputePass(parent, label);
  if (timestamps)
    pass.encode('beginComputePass', () => pass.startTiming(checkTimestampWrites(pass.device, timestamps)));
  return new GPUComputePassEncoder(pass);
}
