import type { Device } from '../device.ts';
import { TextureUsage } from '../flags.ts';
import type { DeviceObject } from '../objects.ts';
import { GPUObjectBase, innerOf } from '../objects.ts';
import { toColorSpace } from '../textures/color-conversion.ts';
import { toTextureFormat } from '../textures/formats.ts';
import type { Dictionary } from '../webidl.ts';
import { checkConstructorKey, hasTag, toDictionary, toEnum, toSequence, toSize32 } from '../webidl.ts';
import type { Configuration, SwapChain } from './swap-chain.ts';

const FORMATS = ['rgba8unorm', 'bgra8unorm', 'rgba16float'] as const;

export class GPUCanvasContext implements globalThis.GPUCanvasContext {
  declare readonly __brand: 'GPUCanvasContext';
  readonly #canvas: EventTarget;
  readonly #chain: SwapChain;

  constructor(key: symbol, canvas: EventTarget, chain: SwapChain) {
    checkConstructorKey(key);
    this.#canvas = canvas;
    this.#chain = chain;
  }

  get canvas(): HTMLCanvasElement {
    return this.#canvas as HTMLCanvasElement;
  }

  configure(configuration: GPUCanvasConfiguration): undefined {
    const given = toDictionary(configuration, 'configuration');
    const device = ownDevice(given.device);
    if (!device) throw new TypeError("device must be a GPUDevice of Heddle's");
    this.#chain.configure(device, toConfiguration(device, given));
  }

  unconfigure(): undefined {
    this.#chain.unconfigure();
  }

  getConfiguration(): GPUCanvasConfigurationOut | null {
    const { configuration } = this.#chain;
    if (!configuration) return null;
    const { viewFormats, toneMapping } = configuration;
    return { ...configuration, viewFormats: [...viewFormats], toneMapping: { ...toneMapping } };
  }

  getCurrentTexture(): GPUTexture {
    return this.#chain.currentTexture();
  }
}

/** Nothing for a value that is not one of Heddle's devices. */
export function ownDevice(value: unknown): Device | undefined {
  const queue = hasTag(value, 'GPUDevice') && (value as GPUDevice).queue;
  return queue instanceof GPUObjectBase ? innerOf<DeviceObject>(queue).device : undefined;
}

function toConfiguration({ features }: Device, given: Dictionary): Configuration {
  const { usage = TextureUsage.RENDER_ATTACHMENT, viewFormats = [], alphaMode = 'opaque' } = given;
  const { mode = 'standard' } = toDictionary(given.toneMapping, 'toneMapping');
  return {
    device: given.device as GPUDevice,
    format: toEnum(given.format, 'format', FORMATS),
    usage: toSize32(usage, 'usage'),
    viewFormats: toSequence(viewFormats, 'viewFormats', (format) => toTextureFormat(features, format, 'a view format')),
    colorSpace: toColorSpace(given.colorSpace),
    toneMapping: { mode: toEnum(mode, 'toneMapping.mode', ['standard', 'extended']) },
    alphaMode: toEnum(alphaMode, 'alphaMode', ['opaque', 'premultiplied']),
  };
}
