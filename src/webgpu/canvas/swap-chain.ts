/** A canvas's size, its configuration, and the life of its textures. */
import type { Triple } from '../../ir/module.ts';
import { texelFormat } from '../../ir/textures.ts';
import type { Device } from '../device.ts';
import type { Image } from '../textures/color-conversion.ts';
import { GPUTexture } from '../textures/gpu-texture.ts';
import type { TextureDescriptor } from '../textures/texture.ts';
import { presentWithFrame } from './animation.ts';
import { DrawingBuffer } from './drawing-buffer.ts';

export interface Configuration {
  readonly device: GPUDevice;
  readonly format: GPUTextureFormat;
  readonly usage: number;
  readonly viewFormats: readonly GPUTextureFormat[];
  readonly colorSpace: PredefinedColorSpace;
  readonly toneMapping: Required<GPUCanvasToneMapping>;
  readonly alphaMode: GPUCanvasAlphaMode;
}

interface Snapshot extends Image {
  /** Present if the device was lost first, which leaves transparent black. */
  readonly loss: GPUDeviceLostInfo | undefined;
}

export function invalidState(message: string): DOMException {
  return new DOMException(message, 'InvalidStateError');
}

/** What the bytes of a drawing buffer mean. */
export function encodingOf(configuration: Configuration | undefined): Omit<Image, 'bytes'> {
  const { format = 'rgba8unorm', colorSpace = 'srgb', alphaMode } = configuration ?? {};
  return { format: texelFormat(format), colorSpace, premultiplied: true, opaque: alphaMode === 'opaque' };
}

export class SwapChain {
  #size: Triple;
  #configured: { readonly device: Device; readonly configuration: Configuration } | undefined;
  #buffer: DrawingBuffer | undefined;
  #current: GPUTexture | undefined;

  constructor(width: number, height: number) {
    this.#size = [width, height, 1];
  }

  get size(): Triple {
    return this.#size;
  }

  get configuration(): Configuration | undefined {
    return this.#configured?.configuration;
  }

  resize(width: number, height: number): void {
    this.#size = [width, height, 1];
    this.clear();
  }

  configure(device: Device, configuration: Configuration): void {
    this.clear();
    this.#configured = { device, configuration };
    device.attempt('configure', () => new DrawingBuffer(device, '', this.#describe(configuration)).release());
  }

  unconfigure(): void {
    this.clear();
    this.#configured = undefined;
  }

  currentTexture(): GPUTexture {
    if (!this.#configured) throw invalidState('the context is not configured; call configure first');
    const texture = this.#current ?? this.#replaceTexture(this.#configured.device, this.#configured.configuration);
    presentWithFrame(() => {
      if (this.#current === texture) this.present();
    });
    return texture;
  }

  /** Ends the frame. Its picture stays until the next one is begun. */
  present(): void {
    this.#buffer?.expire();
    this.#current = undefined;
  }

  /** A rectangle of the picture, as the work that has been submitted so far leaves it. */
  async snapshot(origin: Triple, size: Triple): Promise<Snapshot> {
    const { device, configuration } = this.#configured ?? {};
    const encoding = encodingOf(configuration);
    const drawn = await this.#buffer?.read(origin, size);
    const loss = drawn ? undefined : device?.loss;
    const bytes = drawn ?? new Uint8Array(size[0] * size[1] * encoding.format.bytes);
    return { ...encoding, opaque: encoding.opaque && !loss, bytes, loss };
  }

  /** Ends the frame, and drops its picture. */
  clear(): void {
    this.#buffer?.release();
    this.#buffer = undefined;
    this.#current = undefined;
  }

  /** A chain that shows its frames hears here of each submission, or copy, that may have changed one. */
  protected onDrawing?(buffer: DrawingBuffer): void;

  #replaceTexture(device: Device, configuration: Configuration): GPUTexture {
    this.clear();
    const descriptor = this.#describe(configuration);
    const inner = device.create('texture', '', () => {
      const buffer = (this.#buffer = new DrawingBuffer(device, '', descriptor));
      buffer.onDrawing = this.onDrawing?.bind(this, buffer);
      return buffer;
    });
    this.#current = new GPUTexture(inner, descriptor);
    return this.#current;
  }

  #describe({ format, usage, viewFormats }: Configuration): TextureDescriptor {
    return { size: this.#size, format, usage, viewFormats, dimension: '2d', mipLevelCount: 1, sampleCount: 1 };
  }
}
