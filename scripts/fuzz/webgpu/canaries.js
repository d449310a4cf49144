/** Buffers that no call of a script is given. They lie among its resources, since all devices share one heap. */
import { BufferUsage, MapMode } from '../../../src/webgpu/flags.ts';

const SIZE = 256;
const PATTERN = 0xa5;

export class Canaries {
  #device;
  #buffers = [];

  constructor(device) {
    this.#device = device;
    this.add();
  }

  add() {
    const buffer = this.#device.createBuffer({ size: SIZE, usage: BufferUsage.MAP_READ, mappedAtCreation: true });
    new Uint8Array(buffer.getMappedRange()).fill(PATTERN);
    buffer.unmap();
    this.#buffers.push(buffer);
  }

  async check() {
    for (const buffer of this.#buffers) {
      await buffer.mapAsync(MapMode.READ);
      if (new Uint8Array(buffer.getMappedRange()).some((byte) => byte !== PATTERN))
        throw new Error('a buffer that was never bound has been written');
    }
  }

  destroy() {
    this.#device.destroy();
  }
}
