import { heap } from '../runtime/index.ts';
import type { Memory } from './allocation.ts';
import { Allocation } from './allocation.ts';
import type { Device } from './device.ts';
import { checkMultiple, refuse } from './errors.ts';
import { allFlags, BufferUsage, MapMode } from './flags.ts';
import { checkLimit } from './limits.ts';
import { Mapping } from './mapping.ts';
import { DeviceObject } from './objects.ts';

const ALL_USAGES = allFlags(BufferUsage);

class BufferMemory implements Memory {
  readonly address: number;
  readonly mapping: Mapping;

  constructor(size: number) {
    this.address = heap.allocate(size);
    this.mapping = new Mapping(this.address);
  }

  unmap(): void {
    this.mapping.unmap();
  }

  free(): void {
    heap.free(this.address);
  }
}

/** Whatever will use a buffer's memory must hold this object, because the memory is freed when it is collected. */
export class Buffer extends DeviceObject {
  readonly size: number;
  readonly usage: number;
  readonly allocation: Allocation<BufferMemory>;

  constructor(device: Device, label: string, size: number, usage: number) {
    super(device, 'buffer', label);
    const { MAP_READ, MAP_WRITE, COPY_SRC, COPY_DST } = BufferUsage;
    if (usage === 0 || usage & ~ALL_USAGES) refuse(`the usage, ${usage}, is not one or more GPUBufferUsage flags`);
    if (usage & MAP_READ && usage & ~(MAP_READ | COPY_DST)) refuse('the usage MAP_READ goes only with COPY_DST');
    if (usage & MAP_WRITE && usage & ~(MAP_WRITE | COPY_SRC)) refuse('the usage MAP_WRITE goes only with COPY_SRC');
    checkLimit(device.limits, 'maxBufferSize', 'the size', size);
    this.size = size;
    this.usage = usage;
    this.allocation = new Allocation(this, size, device.allocations, () => new BufferMemory(size));
  }

  get address(): number {
    return this.allocation.memory.address;
  }

  checkAvailable(): void {
    if (this.allocation.destroyed) refuse(`${this.name} is destroyed`);
    if (this.allocation.memory.mapping.holdsBuffer) refuse(`${this.name} is mapped, or is waiting to be`);
  }

  checkUsage(usage: keyof typeof BufferUsage): void {
    if (!(this.usage & BufferUsage[usage])) refuse(`${this.name} was not created with the usage ${usage}`);
  }

  checkRange(offset: number, size: number): void {
    if (offset + size > this.size)
      refuse(`${size} bytes at offset ${offset} do not fit in ${this.name}, of ${this.size}`);
  }

  /** Checks a range of whole words that a command reads or writes. */
  checkAccess(usage: keyof typeof BufferUsage, offset: number, size: number): void {
    this.checkUsage(usage);
    checkMultiple('offset', offset, 4);
    checkMultiple('size', size, 4);
    this.checkRange(offset, size);
  }

  checkMappable(mode: number, offset: number, size: number): void {
    this.checkAvailable();
    if (mode !== MapMode.READ && mode !== MapMode.WRITE) refuse('the mode must be GPUMapMode.READ or GPUMapMode.WRITE');
    checkMultiple('offset', offset, 8);
    this.checkAccess(mode === MapMode.READ ? 'MAP_READ' : 'MAP_WRITE', offset, size);
  }
}
