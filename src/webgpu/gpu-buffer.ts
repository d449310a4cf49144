import { Buffer } from './buffer.ts';
import type { Device } from './device.ts';
import { toFailure } from './errors.ts';
import { MapMode } from './flags.ts';
import { Mapping } from './mapping.ts';
import type { Invalid } from './objects.ts';
import { GPUObjectBase, innerOf, usable } from './objects.ts';
import { takeTurn } from './turns.ts';
import type { Dictionary } from './webidl.ts';
import { operationError, promising, toLabel, toSize32, toSize64 } from './webidl.ts';

/** No engine is sure to allocate a longer `ArrayBuffer`. */
const LARGEST_MAPPING = 2 ** 32;

export class GPUBuffer extends GPUObjectBase<Buffer | Invalid> implements globalThis.GPUBuffer {
  declare readonly __brand: 'GPUBuffer';
  readonly #size: number;
  readonly #usage: number;
  readonly #mapping: Mapping;

  constructor(inner: Buffer | Invalid, size: number, usage: number, mapped: boolean) {
    super(inner);
    this.#size = size;
    this.#usage = usage;
    this.#mapping = inner instanceof Buffer ? inner.allocation.memory.mapping : new Mapping(undefined);
    if (mapped) this.#mapping.map({ start: 0, end: size, purpose: 'creation' });
  }

  get size(): number {
    return this.#size;
  }

  get usage(): number {
    return this.#usage;
  }

  get mapState(): GPUBufferMapState {
    return this.#mapping.state;
  }

  mapAsync(mode: number, offset = 0, size?: number): Promise<undefined> {
    return promising(() => {
      const start = toSize64(offset, 'offset');
      return this.#map(toSize32(mode, 'mode'), start, this.#sizeFrom(start, size));
    });
  }

  getMappedRange(offset = 0, size?: number): ArrayBuffer {
    const start = toSize64(offset, 'offset');
    return this.#mapping.view(start, this.#sizeFrom(start, size));
  }

  unmap(): undefined {
    this.#mapping.unmap();
  }

  destroy(): undefined {
    const inner = innerOf(this);
    if (inner instanceof Buffer) inner.allocation.destroy(inner.device.timeline);
    else this.#mapping.unmap();
  }

  #sizeFrom(start: number, size: unknown): number {
    return size === undefined ? Math.max(0, this.#size - start) : toSize64(size, 'size');
  }

  #map(mode: number, start: number, size: number): Promise<undefined> {
    const inner = innerOf(this);
    const { device } = inner;
    if (this.#mapping.isRequested) throw operationError(`mapAsync: ${inner.name} is waiting to be mapped already`);
    try {
      usable(inner, device).checkMappable(mode, start, size);
    } catch (thrown) {
      const failure = toFailure(thrown, 'mapAsync');
      device.report(failure);
      return this.#mapping.request(takeTurn(), () => lossError(inner) ?? operationError(failure.message));
    }
    this.#mapping.holdsBuffer = true;
    const range = { start, end: start + size, purpose: mode === MapMode.READ ? 'read' : 'write' } as const;
    return this.#mapping.request(device.timeline.workDone(), () => lossError(inner) ?? range);
  }
}

function lossError(buffer: Buffer | Invalid): DOMException | undefined {
  const { loss } = buffer.device;
  return loss && new DOMException(`mapAsync: ${buffer.name} is lost: ${loss.message}`, 'AbortError');
}

export function createBuffer(device: Device, descriptor: Dictionary): GPUBuffer {
  const label = toLabel(descriptor.label);
  const mapped = Boolean(descriptor.mappedAtCreation);
  const size = toSize64(descriptor.size, 'size');
  const usage = toSize32(descriptor.usage, 'usage');
  if (mapped && size % 4 !== 0)
    throw new RangeError(`a buffer that is mapped at creation cannot have ${size} bytes, which is not a multiple of 4`);
  if (mapped && size >= LARGEST_MAPPING) throw new RangeError(`${size} bytes are too many to map`);
  const inner = device.create('buffer', label, () => new Buffer(device, label, size, usage));
  return new GPUBuffer(inner, size, usage, mapped);
}
