import { heap } from '../runtime/index.ts';
import type { Buffer } from './buffer.ts';
import { noteSubmission } from './canvas/animation.ts';
import { announceDrawings } from './canvas/drawing-buffer.ts';
import { CommandBuffer, GPUCommandBuffer } from './command-encoder.ts';
import type { Device } from './device.ts';
import type { Recording } from './encoder.ts';
import { refuse } from './errors.ts';
import { GPUBuffer } from './gpu-buffer.ts';
import type { DeviceObject, Invalid } from './objects.ts';
import { GPUObjectBase, innerOf, toInner, usable } from './objects.ts';
import { toDataLayout, toTextureSide, writeTexture } from './textures/copies.ts';
import { copyImage, toImageDestination, toImageSource } from './textures/external-images.ts';
import { toExtent } from './textures/shapes.ts';
import { toBufferSource, toDataRange, toSequence, toSize64 } from './webidl.ts';

export class GPUQueue extends GPUObjectBase<DeviceObject> implements globalThis.GPUQueue {
  declare readonly __brand: 'GPUQueue';

  submit(commandBuffers: Iterable<globalThis.GPUCommandBuffer>): undefined {
    const given = toSequence(commandBuffers, 'commandBuffers', toCommandBuffer);
    const { device } = innerOf(this);
    device.attempt('submit', () => {
      const recordings = given.map((commandBuffer) => takeRecording(usable(commandBuffer, device)));
      for (const { commands } of recordings) device.timeline.run(commands);
      device.reportFindings();
    });
    announceDrawings();
    noteSubmission(device.timeline);
    // A submission that fails still uses up all that it was given.
    for (const commandBuffer of given) if (commandBuffer instanceof CommandBuffer) commandBuffer.recording = undefined;
  }

  onSubmittedWorkDone(): Promise<undefined> {
    // The extra step is the one that `mapAsync` takes, whose promises must settle before this one.
    return innerOf(this)
      .device.timeline.workDone()
      .then(() => undefined);
  }

  writeBuffer(
    buffer: globalThis.GPUBuffer,
    bufferOffset: number,
    data: GPUAllowSharedBufferSource,
    dataOffset?: number,
    size?: number,
  ): undefined {
    const target = toInner(buffer, 'buffer', GPUBuffer);
    const offset = toSize64(bufferOffset, 'bufferOffset');
    const bytes = toDataRange(data, dataOffset, size);
    const { device } = innerOf(this);
    device.attempt('writeBuffer', () => write(device, usable(target, device), offset, bytes));
  }

  writeTexture(
    destination: GPUTexelCopyTextureInfo,
    data: GPUAllowSharedBufferSource,
    dataLayout: GPUTexelCopyBufferLayout,
    size: GPUExtent3DStrict,
  ): undefined {
    const target = toTextureSide(destination, 'destination');
    const { bytes } = toBufferSource(data, 'data');
    const layout = toDataLayout(dataLayout, 'dataLayout');
    const extent = toExtent(size, 'size');
    const { device } = innerOf(this);
    device.attempt('writeTexture', () => writeTexture(device, target, bytes, layout, extent));
    announceDrawings();
  }

  copyExternalImageToTexture(
    source: GPUCopyExternalImageSourceInfo,
    destination: GPUCopyExternalImageDestInfo,
    copySize: GPUExtent3DStrict,
  ): undefined {
    const target = toImageDestination(destination);
    const size = toExtent(copySize, 'copySize');
    const image = toImageSource(source, size);
    const { device } = innerOf(this);
    device.attempt('copyExternalImageToTexture', () => copyImage(device, image, target, size));
    announceDrawings();
  }
}

function toCommandBuffer(value: unknown): CommandBuffer | Invalid {
  return toInner(value, 'a command buffer', GPUCommandBuffer);
}

function takeRecording(commandBuffer: CommandBuffer): Recording {
  const recording = commandBuffer.recording ?? refuse(`${commandBuffer.name} has been submitted already`);
  commandBuffer.recording = undefined;
  for (const resource of recording.resources) resource.checkAvailable();
  return recording;
}

function write({ timeline }: Device, buffer: Buffer, offset: number, bytes: Uint8Array): void {
  buffer.checkAvailable();
  buffer.checkAccess('COPY_DST', offset, bytes.length);
  // The caller may change its data as soon as this returns.
  const contents = timeline.idle ? bytes : bytes.slice();
  timeline.run([() => heap.bytes.set(contents, buffer.address + offset)]);
}
