import { heap } from '../runtime/index.ts';
import { beginComputePass } from './compute-pass.ts';
import type { GPUComputePassEncoder } from './compute-pass.ts';
import type { Device } from './device.ts';
import type { Recording } from './encoder.ts';
import { Encoder, GPUEncoderBase } from './encoder.ts';
import { checkMultiple, refuse } from './errors.ts';
import { GPUBuffer } from './gpu-buffer.ts';
import type { Invalid } from './objects.ts';
import { DeviceObject, GPUObjectBase, innerOf, toInner, usable } from './objects.ts';
import { GPUQuerySet } from './query-set.ts';
import type { GPURenderPassEncoder } from './render/gpu-render-pass.ts';
import { beginRenderPass } from './render/gpu-render-pass.ts';
import {
  copyBufferToTexture,
  copyTextureToBuffer,
  copyTextureToTexture,
  toBufferSide,
  toTextureSide,
} from './textures/copies.ts';
import { toExtent } from './textures/shapes.ts';
import type { Dictionary } from './webidl.ts';
import { optional, toDictionary, toLabel, toSize32, toSize64 } from './webidl.ts';

const QUERY_BYTES = 8;
const QUERY_RESOLVE_ALIGNMENT = 256;

export class CommandBuffer extends DeviceObject {
  /** Gone once it has been submitted. */
  recording: Recording | undefined;

  constructor(device: Device, label: string, recording: Recording) {
    super(device, 'command buffer', label);
    this.recording = recording;
  }
}

export class GPUCommandBuffer extends GPUObjectBase<CommandBuffer | Invalid> implements globalThis.GPUCommandBuffer {
  declare readonly __brand: 'GPUCommandBuffer';
}

export class GPUCommandEncoder extends GPUEncoderBase<Encoder> implements globalThis.GPUCommandEncoder {
  declare readonly __brand: 'GPUCommandEncoder';

  beginComputePass(descriptor?: GPUComputePassDescriptor): GPUComputePassEncoder {
    return beginComputePass(innerOf(this), toDictionary(descriptor, 'descriptor'));
  }

  beginRenderPass(descriptor: GPURenderPassDescriptor): GPURenderPassEncoder {
    return beginRenderPass(innerOf(this), toDictionary(descriptor, 'descriptor'));
  }

  /** Takes `(source, destination, size?)` or `(source, sourceOffset, destination, destinationOffset, size?)`. */
  copyBufferToBuffer(...given: unknown[]): undefined {
    const [source, sourceOffset, destination, destinationOffset, size] =
      given.length > 3 ? given : [given[0], 0, given[1], 0, given[2]];
    const from = toInner(source, 'source', GPUBuffer);
    const fromOffset = toSize64(sourceOffset, 'sourceOffset');
    const to = toInner(destination, 'destination', GPUBuffer);
    const toOffset = toSize64(destinationOffset, 'destinationOffset');
    const givenSize = optional(size, 'size', toSize64);
    const encoder = innerOf(this);
    encoder.encode('copyBufferToBuffer', ({ commands, resources }) => {
      const reading = usable(from, encoder.device);
      const writing = usable(to, encoder.device);
      const length = givenSize ?? Math.max(0, reading.size - fromOffset);
      reading.checkAccess('COPY_SRC', fromOffset, length);
      writing.checkAccess('COPY_DST', toOffset, length);
      if (reading === writing) refuse(`${reading.name} is both the source and the destination`);
      resources.push(reading, writing);
      commands.push(() => {
        const start = reading.address + fromOffset;
        heap.bytes.copyWithin(writing.address + toOffset, start, start + length);
      });
    });
  }

  clearBuffer(buffer: globalThis.GPUBuffer, offset = 0, size?: number): undefined {
    const inner = toInner(buffer, 'buffer', GPUBuffer);
    const start = toSize64(offset, 'offset');
    const givenSize = optional(size, 'size', toSize64);
    const encoder = innerOf(this);
    encoder.encode('clearBuffer', ({ commands, resources }) => {
      const target = usable(inner, encoder.device);
      const length = givenSize ?? Math.max(0, target.size - start);
      target.checkAccess('COPY_DST', start, length);
      resources.push(target);
      commands.push(() => {
        const first = (target.address + start) / 4;
        heap.words.fill(0, first, first + length / 4);
      });
    });
  }

  resolveQuerySet(
    querySet: globalThis.GPUQuerySet,
    firstQuery: number,
    queryCount: number,
    destination: globalThis.GPUBuffer,
    destinationOffset: number,
  ): undefined {
    const from = toInner(querySet, 'querySet', GPUQuerySet);
    const first = toSize32(firstQuery, 'firstQuery');
    const count = toSize32(queryCount, 'queryCount');
    const to = toInner(destination, 'destination', GPUBuffer);
    const offset = toSize64(destinationOffset, 'destinationOffset');
    const encoder = innerOf(this);
    encoder.encode('resolveQuerySet', ({ commands, resources }) => {
      const queries = usable(from, encoder.device);
      const target = usable(to, encoder.device);
      queries.checkIndex(first + Math.max(0, count - 1));
      checkMultiple('destinationOffset', offset, QUERY_RESOLVE_ALIGNMENT);
      target.checkAccess('QUERY_RESOLVE', offset, count * QUERY_BYTES);
      resources.push(queries, target);
      const results = new Uint8Array(queries.results.buffer, first * QUERY_BYTES, count * QUERY_BYTES);
      commands.push(() => heap.bytes.set(results, target.address + offset));
    });
  }

  finish(descriptor?: GPUCommandBufferDescriptor): GPUCommandBuffer {
    const label = toLabel(toDictionary(descriptor, 'descriptor').label);
    const encoder = innerOf(this);
    const make = () => new CommandBuffer(encoder.device, label, encoder.recording);
    return new GPUCommandBuffer(encoder.finish('command buffer', label, make));
  }

  copyBufferToTexture(
    source: GPUTexelCopyBufferInfo,
    destination: GPUTexelCopyTextureInfo,
    copySize: GPUExtent3DStrict,
  ): undefined {
    const from = toBufferSide(source, 'source');
    const to = toTextureSide(destination, 'destination');
    const size = toExtent(copySize, 'copySize');
    const encoder = innerOf(this);
    encoder.encode('copyBufferToTexture', () => copyBufferToTexture(encoder, from, to, size));
  }

  copyTextureToBuffer(
    source: GPUTexelCopyTextureInfo,
    destination: GPUTexelCopyBufferInfo,
    copySize: GPUExtent3DStrict,
  ): undefined {
    const from = toTextureSide(source, 'source');
    const to = toBufferSide(destination, 'destination');
    const size = toExtent(copySize, 'copySize');
    const encoder = innerOf(this);
    encoder.encode('copyTextureToBuffer', () => copyTextureToBuffer(encoder, from, to, size));
  }

  copyTextureToTexture(
    source: GPUTexelCopyTextureInfo,
    destination: GPUTexelCopyTextureInfo,
    copySize: GPUExtent3DStrict,
  ): undefined {
    const from = toTextureSide(source, 'source');
    const to = toTextureSide(destination, 'destination');
    const size = toExtent(copySize, 'copySize');
    const encoder = innerOf(this);
    encoder.encode('copyTextureToTexture', () => copyTextureToTexture(encoder, from, to, size));
  }
}

export function createCommandEncoder(device: Device, descriptor: Dictionary): GPUCommandEncoder {
  const recording = { commands: [], resources: [] };
  return new GPUCommandEncoder(new Encoder(device, 'command encoder', toLabel(descriptor.label), recording));
}
