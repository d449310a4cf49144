/** The buffers of one dispatch: to the device, and back. */
import { HeddleError } from '../../base/diagnostics.ts';
import type { DeviceBuffer, Part } from '../../compiler/gpu-shader.ts';
import type { Variable } from '../../ir/values.ts';
import { bytesOf } from '../bindings.ts';
import type { Binding } from '../request.ts';

/** The values of `GPUBufferUsage` and `GPUMapMode`, which need not be installed. */
const USAGE = { mapRead: 0x1, copySource: 0x4, copyTarget: 0x8, uniform: 0x40, storage: 0x80 };
const MAP_FOR_READING = 0x1;

interface Result {
  readonly source: GPUBuffer;
  readonly parts: readonly Part[];
  readonly staging: GPUBuffer;
}

export class Transfer {
  readonly #device: GPUDevice;
  readonly #variables: readonly Variable[];
  readonly #bindings: readonly Binding[];
  readonly #buffers: GPUBuffer[] = [];
  readonly #results: Result[] = [];

  constructor(device: GPUDevice, variables: readonly Variable[], bindings: readonly Binding[]) {
    this.#device = device;
    this.#variables = variables;
    this.#bindings = bindings;
  }

  upload({ parts }: DeviceBuffer, size: number, type: GPUBufferBindingType): GPUBuffer {
    const usage = type === 'uniform' ? USAGE.uniform : USAGE.storage | USAGE.copySource;
    const buffer = this.#create({ size, usage, mappedAtCreation: true });
    const mapped = new Uint8Array(buffer.getMappedRange());
    for (const part of parts) mapped.set(this.#bytesOf(part), part.offset);
    buffer.unmap();
    const written = parts.filter(({ slot }) => this.#variables[slot].writable);
    if (written.length === 0) return buffer;
    const staging = this.#create({ size, usage: USAGE.mapRead | USAGE.copyTarget });
    this.#results.push({ source: buffer, parts: written, staging });
    return buffer;
  }

  createUniform(size: number): GPUBuffer {
    return this.#create({ size, usage: USAGE.uniform | USAGE.copyTarget });
  }

  /** Settles when the results can be read. */
  download(): Promise<unknown> {
    const encoder = this.#device.createCommandEncoder();
    for (const { source, staging } of this.#results) encoder.copyBufferToBuffer(source, 0, staging, 0, source.size);
    this.#device.queue.submit([encoder.finish()]);
    return Promise.all(this.#results.map(({ staging }) => staging.mapAsync(MAP_FOR_READING)));
  }

  writeBack(): void {
    for (const { staging, parts } of this.#results) {
      const mapped = staging.getMappedRange();
      for (const part of parts) this.#bytesOf(part).set(new Uint8Array(mapped, part.offset, part.byteLength));
    }
  }

  destroy(): void {
    for (const buffer of this.#buffers) buffer.destroy();
  }

  #create(descriptor: GPUBufferDescriptor): GPUBuffer {
    const buffer = this.#device.createBuffer(descriptor);
    this.#buffers.push(buffer);
    return buffer;
  }

  #bytesOf({ slot, byteLength }: Part): Uint8Array {
    const bytes = bytesOf(this.#bindings[slot]);
    if (bytes.byteLength >= byteLength) return bytes.subarray(0, byteLength);
    throw new HeddleError('invalid-binding', `the array for '${this.#variables[slot].name}' is detached`);
  }
}
