/** `heddle/webgpu`: the WebGPU API. */
import { loadReader } from '../compiler/languages.ts';
import { settingsFromFlags } from '../runtime/index.ts';
import { GPU } from './adapter.ts';
import { cancelAnimationFrame, requestAnimationFrame } from './canvas/animation.ts';
import { Canvas } from './canvas/canvas.ts';
import { globals } from './globals.ts';
import { installGpu } from './install.ts';
import { define } from './patch.ts';
import { CONSTRUCTOR_KEY, toSequence, toText } from './webidl.ts';

export type { Canvas };
export { cancelAnimationFrame, globals, requestAnimationFrame };

let isInstalled = false;
let hasCanvas = false;

/** A `GPU`, as `navigator.gpu` is one. A flag is `name=value`, such as `threads=2`. */
export function create(flags: readonly string[] = []): globalThis.GPU {
  return new GPU(CONSTRUCTOR_KEY, settingsFromFlags(toSequence(flags, 'flags', (flag) => toText(flag, 'a flag'))));
}

/** Together with {@link install}, this also sets `self` and `requestAnimationFrame` where they are missing. */
export function createCanvas(width: number, height: number): Canvas {
  const canvas = new Canvas(width, height);
  hasCanvas = true;
  offerAnimation();
  return canvas;
}

/** In a browser, await this once before `createShaderModule` is given SPIR-V. It fetches the reader, which Node has. */
export async function loadSpirv(): Promise<void> {
  await loadReader('spirv');
}

export interface InstallOptions {
  /** Replace a `navigator.gpu` that is there already. */
  readonly force?: boolean;
  /** As for {@link create}. */
  readonly flags?: readonly string[];
}

/**
 * Sets `navigator.gpu` and WebGPU's globals, and gives the former. One that is there already keeps its place, and
 * Heddle steps in only when it has no adapter to give. In a browser, canvases then take Heddle's devices too.
 */
export function install({ force = false, flags }: InstallOptions = {}): globalThis.GPU {
  const heddle = create(flags);
  isInstalled = true;
  offerAnimation();
  return installGpu(heddle, force);
}

/** Engines need these. Libraries that only compute take them for signs of a browser, so `install` alone sets none. */
function offerAnimation(): void {
  if (!isInstalled || !hasCanvas) return;
  for (const [name, value] of Object.entries({ self: globalThis, requestAnimationFrame, cancelAnimationFrame }))
    if (!(name in globalThis)) define(globalThis, name, value);
}
