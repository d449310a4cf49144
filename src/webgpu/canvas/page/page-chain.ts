/**
 * The swap chain of a browser's canvas, which shows its frames through the canvas's hidden `2d` context.
 *
 * Painting is a step of the queue's timeline, behind the work that draws. So the picture is there once
 * `onSubmittedWorkDone` resolves, and until then the canvas keeps the frame before.
 */
import type { Triple } from '../../../ir/module.ts';
import { texelFormat } from '../../../ir/textures.ts';
import type { Device } from '../../device.ts';
import type { Image } from '../../textures/color-conversion.ts';
import { convertImage } from '../../textures/color-conversion.ts';
import type { GPUTexture } from '../../textures/gpu-texture.ts';
import type { DrawingBuffer } from '../drawing-buffer.ts';
import type { Configuration } from '../swap-chain.ts';
import { encodingOf, SwapChain } from '../swap-chain.ts';
import { beforeNextFrame, lagging } from './frames.ts';

export type PageCanvas = HTMLCanvasElement | OffscreenCanvas;
export type Painter = CanvasImageData & CanvasRect;

/** With two, one frame is recorded while the other is drawn. */
const MOST_UNFINISHED_FRAMES = 2;
const CORNER: Triple = [0, 0, 0];

/** Of the canvases that have been configured with a device of Heddle's. */
export const pageChains = new WeakMap<object, PageChain>();

export class PageChain extends SwapChain {
  readonly #canvas: PageCanvas;
  readonly #openPainter: (colorSpace: PredefinedColorSpace) => Painter;
  #painter: Painter | undefined;
  /** For each frame that is still being drawn, a token for the latest of the queue's operations on it. */
  readonly #unfinished = new Map<DrawingBuffer, object>();
  /** Whether the drawing buffer has been cleared, and the canvas does not show that yet. */
  #isStale = false;
  #hasPainted = false;

  constructor(canvas: PageCanvas, openPainter: (colorSpace: PredefinedColorSpace) => Painter) {
    super(canvas.width, canvas.height);
    this.#canvas = canvas;
    this.#openPainter = openPainter;
  }

  /** Whether submitted work has yet to draw what the canvas should show. */
  get isBehind(): boolean {
    return this.#unfinished.size > 0;
  }

  override get size(): Triple {
    this.#followAttributes();
    return super.size;
  }

  override configure(device: Device, configuration: Configuration): void {
    if (!this.#painter) {
      this.#painter = this.#openPainter(configuration.colorSpace);
      pageChains.set(this.#canvas, this);
      this.#watchSide('width');
      this.#watchSide('height');
    }
    this.#followAttributes();
    super.configure(device, configuration);
  }

  override currentTexture(): GPUTexture {
    this.#followAttributes();
    return super.currentTexture();
  }

  /** Shows a clearing now. It is put off otherwise, as a blank canvas would flash up while the next frame is drawn. */
  settle(): void {
    const [width, height] = this.size;
    if (!this.#isStale || this.isBehind) return;
    this.#isStale = false;
    if (this.configuration?.alphaMode === 'opaque') this.#painter?.fillRect(0, 0, width, height);
    else this.#painter?.clearRect(0, 0, width, height);
  }

  /** Another canvas, with the picture that the work submitted so far leaves on this one. */
  async copy(): Promise<OffscreenCanvas> {
    const { size } = this;
    const image = await this.snapshot(CORNER, size);
    const copy = new OffscreenCanvas(size[0], size[1]);
    copy.getContext('2d', { colorSpace: image.colorSpace })?.putImageData(toImageData(image, size), 0, 0);
    return copy;
  }

  override clear(): void {
    super.clear();
    this.#isStale = true;
    beforeNextFrame(this.#endFrame);
  }

  protected override onDrawing(buffer: DrawingBuffer): void {
    const { configuration } = this;
    const { timeline } = buffer.device;
    const token = {};
    const finish = (): boolean => {
      if (this.#unfinished.get(buffer) !== token) return false;
      this.#unfinished.delete(buffer);
      this.#pace();
      return true;
    };
    this.#isStale = false;
    this.#unfinished.set(buffer, token);
    this.#pace();
    timeline.run([() => (finish() && configuration === this.configuration ? this.#paint(buffer) : undefined)]);
    // A lost device drops the step above.
    timeline.afterWork(() => void finish());
  }

  #paint(buffer: DrawingBuffer): void {
    const { size } = buffer.descriptor;
    if (!this.#hasSize(size)) return;
    const image = { ...encodingOf(this.configuration), bytes: buffer.readNow(CORNER, size) };
    this.#painter?.putImageData(toImageData(image, size), 0, 0);
    this.#hasPainted = true;
  }

  #pace(): void {
    if (this.#unfinished.size >= MOST_UNFINISHED_FRAMES) lagging.add(this);
    else lagging.delete(this);
  }

  readonly #endFrame = (): void => {
    this.present();
    this.settle();
    if (this.#isStale) beforeNextFrame(this.#endFrame);
  };

  #hasSize([width, height]: Triple): boolean {
    return this.#canvas.width === width && this.#canvas.height === height;
  }

  /** `setAttribute` goes round the setters. */
  #followAttributes(): void {
    if (!this.#hasSize(super.size)) this.resize(this.#canvas.width, this.#canvas.height);
  }

  /** Many programs set the size for each frame. The browser's setter would wipe the frame before, even at that size. */
  #watchSide(side: 'width' | 'height'): void {
    const canvas = this.#canvas;
    const prototype = Object.getPrototypeOf(canvas) as object;
    Object.defineProperty(canvas, side, {
      configurable: true,
      get: (): unknown => Reflect.get(prototype, side, canvas),
      set: (value: number) => {
        if (!this.#hasPainted || Math.trunc(value) !== canvas[side]) Reflect.set(prototype, side, value, canvas);
        this.resize(canvas.width, canvas.height);
      },
    });
  }
}

function toImageData(image: Image, [width, height]: Triple): ImageData {
  const { colorSpace } = image;
  const bytes = convertImage(image, { format: texelFormat('rgba8unorm'), colorSpace, premultiplied: false });
  return new ImageData(new Uint8ClampedArray(bytes.buffer as ArrayBuffer), width, height, { colorSpace });
}
