/** A canvas without a page: as much of `HTMLCanvasElement` as engines touch, and ways to read its picture. */
import { encodePng } from '../../host/png.ts';
import { texelFormat } from '../../ir/textures.ts';
import { convertImage } from '../textures/color-conversion.ts';
import { CONSTRUCTOR_KEY, toSize32 } from '../webidl.ts';
import { GPUCanvasContext } from './context.ts';
import { invalidState, SwapChain } from './swap-chain.ts';

export let swapChainOf: (canvas: Canvas) => SwapChain;

export class Canvas extends EventTarget {
  /** Engines write these, and nothing reads them. */
  id = '';
  readonly style: Record<string, string> = {};
  /** Camera controls listen to it. */
  readonly ownerDocument = new EventTarget();
  readonly #attributes = new Map<string, string>();
  readonly #chain: SwapChain;
  readonly #context: GPUCanvasContext;

  static {
    swapChainOf = (canvas) => canvas.#chain;
  }

  constructor(width: number, height: number) {
    super();
    this.#chain = new SwapChain(toSize32(width, 'width'), toSize32(height, 'height'));
    this.#context = new GPUCanvasContext(CONSTRUCTOR_KEY, this, this.#chain);
  }

  get width(): number {
    return this.#chain.size[0];
  }

  /** Setting either side clears the picture, even to the value that it has. */
  set width(width: number) {
    this.#chain.resize(toSize32(width, 'width'), this.height);
  }

  get height(): number {
    return this.#chain.size[1];
  }

  set height(height: number) {
    this.#chain.resize(this.width, toSize32(height, 'height'));
  }

  get clientWidth(): number {
    return this.width;
  }

  get clientHeight(): number {
    return this.height;
  }

  getContext(kind: 'webgpu'): globalThis.GPUCanvasContext;
  getContext(kind: string): globalThis.GPUCanvasContext | null;
  getContext(kind: string): globalThis.GPUCanvasContext | null {
    return kind === 'webgpu' ? this.#context : null;
  }

  /** Ends the frame, and gives it as `getImageData` would: rows of sRGB bytes from the top, with straight alpha. */
  async pixels(): Promise<Uint8Array> {
    this.#chain.present();
    const image = await this.#chain.snapshot([0, 0, 0], this.#chain.size);
    if (image.loss) throw invalidState(`the canvas's device is lost: ${image.loss.message}`);
    return convertImage(image, { format: texelFormat('rgba8unorm'), colorSpace: 'srgb', premultiplied: false });
  }

  /** The same as a PNG file. */
  async png(): Promise<Uint8Array> {
    const { width, height } = this;
    if (width === 0 || height === 0) throw invalidState(`a PNG cannot be ${width}×${height}`);
    return encodePng(await this.pixels(), width, height);
  }

  getBoundingClientRect(): Omit<DOMRectReadOnly, 'toJSON'> {
    const { width, height } = this;
    return { x: 0, y: 0, width, height, left: 0, top: 0, right: width, bottom: height };
  }

  getRootNode(): this {
    return this;
  }

  getAttribute(name: string): string | null {
    return this.#attributes.get(name) ?? null;
  }

  setAttribute(name: string, value: unknown): void {
    this.#attributes.set(name, String(value));
    if (name === 'width' || name === 'height') this[name] = Number(value);
  }
}
