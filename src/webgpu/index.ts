/** `heddle/webgpu`: the WebGPU API. */
import { loadReader } from '../compiler/languages.ts';
import { settingsFromFlags } from '../runtime/index.ts';
import { GPU } from './adapter.ts';
import { cancelAnimationFrame, requestAnimationFrame } from './canvas/animation.ts';
import { Canvas } from './canvas/canvas.ts';
import { globals } from './globals.ts';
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
 * Heddle steps in only when it has no adapter to give.
 */
export function install({ force = false, flags }: InstallOptions = {}): globalThis.GPU {
  const heddle = create(flags);
  isInstalled = true;
  offerAnimation();
  const scope: { navigator?: { gpu?: globalThis.GPU } } = globalThis;
  const present = scope.navigator?.gpu;
  if (present && !force && !(present instanceof GPU)) return addFallback(present, heddle);
  defineGlobals();
  if (!scope.navigator) define(scope, 'navigator', { userAgent: 'Heddle' });
  define(navigator, 'gpu', heddle);
  return heddle;
}

function addFallback(present: globalThis.GPU, heddle: globalThis.GPU): globalThis.GPU {
  const requestAdapter = present.requestAdapter.bind(present);
  define(present, 'requestAdapter', async (options?: GPURequestAdapterOptions) => {
    const adapter = await requestAdapter(options);
    if (adapter) return adapter;
    // Clients test their objects with `instanceof`, so the globals must be those of whoever made the adapter.
    defineGlobals();
    return heddle.requestAdapter(options);
  });
  return present;
}

/** Engines need these. Libraries that only compute take them for signs of a browser, so `install` alone sets none. */
function offerAnimation(): void {
  if (!isInstalled || !hasCanvas) return;
  for (const [name, value] of Object.entries({ self: globalThis, requestAnimationFrame, cancelAnimationFrame }))
    if (!(name in globalThis)) define(globalThis, name, value);
}

function defineGlobals(): void {
  for (const [name, value] of Object.entries(globals)) define(globalThis, name, value);
}

/** Assignment would fail where the name has a getter and no setter, as `navigator.gpu` has. */
function define(target: object, name: string, value: unknown): void {
  Object.defineProperty(target, name, { value, configurable: true, writable: true });
}
