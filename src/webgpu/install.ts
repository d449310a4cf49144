/** Puts Heddle where programs look for WebGPU: `navigator.gpu`, the globals, and the browser's canvases. */
import { GPU } from './adapter.ts';
import { offerContexts } from './canvas/page/get-context.ts';
import { globals } from './globals.ts';
import { define } from './patch.ts';

/** Heddle's latest `GPU`. */
let heddle: globalThis.GPU | undefined;
/** Who has given adapters so far. */
const givers = new Set<'heddle' | 'host'>();
const wrapped = new WeakSet<globalThis.GPU>();

/** Gives `navigator.gpu`. */
export function installGpu(gpu: globalThis.GPU, force: boolean): globalThis.GPU {
  if (!heddle) offerContexts(() => givers.has('heddle') || !givers.has('host'));
  heddle = gpu;
  const scope: { navigator?: { gpu?: globalThis.GPU } } = globalThis;
  const present = scope.navigator?.gpu;
  if (present && !force && !(present instanceof GPU)) {
    if (!wrapped.has(present)) addFallback(present);
    return present;
  }
  givers.add('heddle');
  replaceGlobals(Object.keys(globals));
  if (!scope.navigator) define(scope, 'navigator', { userAgent: 'Heddle' });
  define(navigator, 'gpu', gpu);
  return gpu;
}

/**
 * The globals and the language's features must be those of whoever made the adapter. Both may give one, as when only
 * a fallback adapter is missing; then they are the host's.
 */
function addFallback(present: globalThis.GPU): void {
  const requestAdapter = present.requestAdapter.bind(present);
  let restore: (() => void) | undefined;
  wrapped.add(present);
  givers.clear();
  define(present, 'requestAdapter', async (options?: GPURequestAdapterOptions) => {
    const hosts = await requestAdapter(options);
    const adapter = hosts ?? (await heddle?.requestAdapter(options));
    if (!adapter) return null;
    givers.add(hosts ? 'host' : 'heddle');
    if (!hosts) restore ??= stepIn(present);
    if (givers.has('host')) restore?.();
    return adapter;
  });
}

/** Gives the way back. `GPU` stays, as the class of `navigator.gpu`. */
function stepIn(present: globalThis.GPU): () => void {
  const { wgslLanguageFeatures } = present;
  const replaced = replaceGlobals(Object.keys(globals).filter((name) => name !== 'GPU' || !(name in globalThis)));
  define(present, 'wgslLanguageFeatures', heddle?.wgslLanguageFeatures);
  return () => {
    for (const [name, value] of replaced) define(globalThis, name, value);
    define(present, 'wgslLanguageFeatures', wgslLanguageFeatures);
  };
}

/** Gives those of the host's that it replaced. */
function replaceGlobals(names: readonly string[]): Map<string, unknown> {
  const replaced = new Map<string, unknown>();
  for (const name of names) {
    const own: unknown = Reflect.get(globals, name);
    const hosts: unknown = Reflect.get(globalThis, name);
    define(globalThis, name, own);
    if (hosts === undefined || hosts === own) continue;
    replaced.set(name, hosts);
    if (typeof hosts === 'function' && typeof own === 'function') recognise(hosts, own);
  }
  return replaced;
}

/** A program may have kept the host's class, and test Heddle's objects against it. */
function recognise(hosts: object, own: object): void {
  const isInstance = (type: object, value: unknown) => Function.prototype[Symbol.hasInstance].call(type, value);
  // Subclasses inherit this, and must not claim the instances of their parent.
  Reflect.defineProperty(hosts, Symbol.hasInstance, {
    configurable: true,
    value(this: object, value: unknown) {
      return isInstance(this, value) || (this === hosts && isInstance(own, value));
    },
  });
}
