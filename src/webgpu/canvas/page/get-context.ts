/** `getContext('webgpu')` on the browser's canvases. */
import type { Method } from '../../patch.ts';
import { define, prototypeOf, wrapMethod } from '../../patch.ts';
import { CONSTRUCTOR_KEY, hasTag, toDictionary } from '../../webidl.ts';
import { GPUCanvasContext, ownDevice } from '../context.ts';
import { invalidState } from '../swap-chain.ts';
import { paceFrames } from './frames.ts';
import type { PageCanvas, Painter } from './page-chain.ts';
import { PageChain, pageChains } from './page-chain.ts';
import { wrapReaders } from './readers.ts';

const contexts = new WeakMap<PageCanvas, GPUCanvasContext>();
/** The canvases that have a context of the browser's. */
const taken = new WeakSet<PageCanvas>();
let isPresenting = false;

/** `isWanted` says whether a device may be Heddle's. Where there are no canvases this does nothing. */
export function offerContexts(isWanted: () => boolean): void {
  for (const type of ['HTMLCanvasElement', 'OffscreenCanvas']) {
    wrapMethod<PageCanvas>(prototypeOf(type), 'getContext', (getContext) => {
      return function (...given) {
        const isWebgpu = given[0] === 'webgpu';
        if (isWebgpu && isWanted() && !contexts.has(this) && !taken.has(this))
          contexts.set(this, createContext(this, getContext));
        if (contexts.has(this)) return isWebgpu ? contexts.get(this) : null;
        const context = getContext.apply(this, given);
        if (context) taken.add(this);
        return context;
      };
    });
  }
}

/**
 * A canvas keeps its first kind of context for good, and a program may ask for the context before the adapter. So the
 * browser is asked for none until `configure` shows whose device it is.
 */
function createContext(canvas: PageCanvas, getContext: Method<PageCanvas>): GPUCanvasContext {
  const open = (kind: string, options?: object): object => {
    const opened = getContext.call(canvas, kind, options);
    if (!opened) throw invalidState('the canvas already has a context of another kind');
    return opened;
  };
  const chain = new PageChain(canvas, (colorSpace) => {
    const painter = open('2d', { colorSpace }) as Painter;
    beginPresenting();
    return painter;
  });
  const context = new GPUCanvasContext(CONSTRUCTOR_KEY, canvas, chain);
  define(context, 'configure', (configuration: GPUCanvasConfiguration) => {
    const { device } = toDictionary(configuration, 'configuration');
    if (pageChains.has(canvas) || !hasTag(device, 'GPUDevice') || ownDevice(device))
      return GPUCanvasContext.prototype.configure.call(context, configuration);
    forward(context, open('webgpu') as globalThis.GPUCanvasContext);
    context.configure(configuration);
  });
  return context;
}

/** Makes the context that the program holds pass for the browser's. */
function forward(context: GPUCanvasContext, target: globalThis.GPUCanvasContext): void {
  Object.setPrototypeOf(context, Object.getPrototypeOf(target) as object);
  define(context, 'canvas', target.canvas);
  for (const name of ['configure', 'unconfigure', 'getConfiguration', 'getCurrentTexture'] as const)
    define(context, name, (configuration: GPUCanvasConfiguration) => target[name](configuration));
}

/** A page that only computes keeps these as they are. */
function beginPresenting(): void {
  if (isPresenting) return;
  isPresenting = true;
  paceFrames();
  wrapReaders();
}
