import { GPUBindingEncoderBase } from '../binding-commands.ts';
import type { Buffer } from '../buffer.ts';
import { GPUBuffer } from '../gpu-buffer.ts';
import type { Invalid } from '../objects.ts';
import { innerOf, toInner, usable } from '../objects.ts';
import { nullable, optional, toSigned32, toSize32, toSize64 } from '../webidl.ts';
import { toIndexFormat } from './pipeline-descriptor.ts';
import type { RenderEncoder } from './render-commands.ts';
import { GPURenderPipeline } from './render-pipeline.ts';

/** The methods that `GPURenderPassEncoder` and `GPURenderBundleEncoder` share. */
export class GPURenderEncoderBase<T extends RenderEncoder>
  extends GPUBindingEncoderBase<T>
  implements GPURenderCommandsMixin
{
  setPipeline(pipeline: globalThis.GPURenderPipeline): undefined {
    const inner = toInner(pipeline, 'pipeline', GPURenderPipeline);
    const encoder = innerOf(this);
    encoder.encode('setPipeline', () => encoder.setPipeline(usable(inner, encoder.device)));
  }

  setIndexBuffer(buffer: globalThis.GPUBuffer, indexFormat: GPUIndexFormat, offset = 0, size?: number): undefined {
    const inner = toBuffer(buffer, 'buffer');
    const format = toIndexFormat(indexFormat, 'indexFormat');
    const start = toSize64(offset, 'offset');
    const length = optional(size, 'size', toSize64);
    const encoder = innerOf(this);
    encoder.encode('setIndexBuffer', () =>
      encoder.setIndexBuffer(usable(inner, encoder.device), format, start, length),
    );
  }

  setVertexBuffer(slot: number, buffer: globalThis.GPUBuffer | null | undefined, offset = 0, size?: number): undefined {
    const index = toSize32(slot, 'slot');
    const inner = nullable(buffer, 'buffer', toBuffer);
    const start = toSize64(offset, 'offset');
    const length = optional(size, 'size', toSize64);
    const encoder = innerOf(this);
    encoder.encode('setVertexBuffer', () =>
      encoder.setVertexBuffer(index, inner && usable(inner, encoder.device), start, length),
    );
  }

  draw(vertexCount: number, instanceCount = 1, firstVertex = 0, firstInstance = 0): undefined {
    const counts = {
      count: toSize32(vertexCount, 'vertexCount'),
      instanceCount: toSize32(instanceCount, 'instanceCount'),
      first: toSize32(firstVertex, 'firstVertex'),
      baseVertex: 0,
      firstInstance: toSize32(firstInstance, 'firstInstance'),
    };
    const encoder = innerOf(this);
    encoder.encode('draw', () => encoder.draw(counts));
  }

  drawIndexed(indexCount: number, instanceCount = 1, firstIndex = 0, baseVertex = 0, firstInstance = 0): undefined {
    const counts = {
      count: toSize32(indexCount, 'indexCount'),
      instanceCount: toSize32(instanceCount, 'instanceCount'),
      first: toSize32(firstIndex, 'firstIndex'),
      baseVertex: toSigned32(baseVertex, 'baseVertex'),
      firstInstance: toSize32(firstInstance, 'firstInstance'),
    };
    const encoder = innerOf(this);
    encoder.encode('drawIndexed', () => encoder.drawIndexed(counts));
  }

  drawIndirect(indirectBuffer: globalThis.GPUBuffer, indirectOffset: number): undefined {
    const buffer = toBuffer(indirectBuffer, 'indirectBuffer');
    const offset = toSize64(indirectOffset, 'indirectOffset');
    const encoder = innerOf(this);
    encoder.encode('drawIndirect', () => encoder.drawIndirect('plain', usable(buffer, encoder.device), offset));
  }

  drawIndexedIndirect(indirectBuffer: globalThis.GPUBuffer, indirectOffset: number): undefined {
    const buffer = toBuffer(indirectBuffer, 'indirectBuffer');
    const offset = toSize64(indirectOffset, 'indirectOffset');
    const encoder = innerOf(this);
    encoder.encode('drawIndexedIndirect', () =>
      encoder.drawIndirect('indexed', usable(buffer, encoder.device), offset),
    );
  }
}

function toBuffer(value: unknown, name: string): Buffer | Invalid {
  return toInner(value, name, GPUBuffer);
}
