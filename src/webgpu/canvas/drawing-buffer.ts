/** What a canvas shows. It outlives the texture through which it is drawn. */
import type { Triple } from '../../ir/module.ts';
import { readTexels } from '../../runtime/index.ts';
import { refuse } from '../errors.ts';
import { Texture } from '../textures/texture.ts';

export class DrawingBuffer extends Texture {
  /** Why the texture can no longer be used. */
  #closure: string | undefined;

  override checkAvailable(): void {
    if (this.#closure) refuse(`${this.name} of the canvas ${this.#closure}`);
    super.checkAvailable();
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
    const plane = this.plane('color');
    const bytesPerRow = size[0] * plane.shape.format.bytes;
    const bytes = new Uint8Array(bytesPerRow * size[1]);
    return new Promise((resolve) => {
      this.device.timeline.afterWork(() => {
        if (this.device.loss) return resolve(undefined);
        readTexels({ bytes, bytesPerRow, rowsPerImage: size[1] }, { plane, level: 0, origin }, size);
        resolve(bytes);
      });
    });
  }
}
