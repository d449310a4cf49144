/** What a canvas shows. It outlives the texture through which it is drawn. */
import type { Triple } from '../../ir/module.ts';
import { readTexels } from '../../runtime/index.ts';
import { refuse } from '../errors.ts';
import { Texture } from '../textures/texture.ts';

/** Those that the queue's current operation uses. */
const used = new Set<DrawingBuffer>();

/** Call after each operation of the queue that can write to a texture. */
export function announceDrawings(): void {
  if (used.size === 0) return;
  const buffers = [...used];
  used.clear();
  for (const buffer of buffers) buffer.onDrawing?.();
}

export class DrawingBuffer extends Texture {
  /** Called once work that may change the picture is on the timeline. */
  onDrawing: (() => void) | undefined;
  /** Why the texture can no longer be used. */
  #closure: string | undefined;

  override checkAvailable(): void {
    if (this.#closure) refuse(`${this.name} of the canvas ${this.#closure}`);
    super.checkAvailable();
    // The queue checks every texture that it is about to use.
    if (this.onDrawing) used.add(this);
  }

  /** Ends the drawing, and leaves the picture. */
  override destroy(): void {
    this.#closure ??= 'is destroyed';
  }

  expire(): void {
    this.#closure ??= 'has expired; call getCurrentTexture for each frame';
  }

  release(): void {
    this.expire();
    super.destroy();
  }

  /** The texels of a rectangle after the work that has been submitted so far, unless the device is lost by then. */
  read(origin: Triple, size: Triple): Promise<Uint8Array | undefined> {
    const { device } = this;
    return new Promise((resolve) =>
      device.timeline.afterWork(() => resolve(device.loss ? undefined : this.readNow(origin, size))),
    );
  }

  /** For a step of the timeline. */
  readNow(origin: Triple, size: Triple): Uint8Array {
    const plane = this.plane('color');
    const bytesPerRow = size[0] * plane.shape.format.bytes;
    const bytes = new Uint8Array(bytesPerRow * size[1]);
    readTexels({ bytes, bytesPerRow, rowsPerImage: size[1] }, { plane, level: 0, origin }, size);
    return bytes;
  }
}
