/** The way in: `GPU`, and the one kind of adapter that it gives. */
import { WGSL_LANGUAGE_FEATURES } from '../compiler/shader.ts';
import { SUBGROUP_SIZE } from '../ir/module.ts';
import type { Settings } from '../runtime/index.ts';
import { prepareRuntime } from '../runtime/index.ts';
import { ADAPTER_FEATURES, GPUSupportedFeatures, grantFeatures, WGSLLanguageFeatures } from './features.ts';
import { GPUDevice } from './gpu-device.ts';
import { ADAPTER_LIMITS, exposeLimits, grantLimits } from './limits.ts';
import { spend, takeTurn } from './turns.ts';
import type { Dictionary } from './webidl.ts';
import {
  checkConstructorKey,
  CONSTRUCTOR_KEY,
  operationError,
  optional,
  promising,
  toDictionary,
  toEntries,
  toEnum,
  toLabel,
  toSequence,
  toSize64,
  toText,
} from './webidl.ts';

export class GPUAdapterInfo implements globalThis.GPUAdapterInfo {
  declare readonly __brand: 'GPUAdapterInfo';
  readonly #settings: Settings;
  readonly #isFallback: boolean;

  constructor(key: symbol, settings: Settings, isFallback: boolean) {
    checkConstructorKey(key);
    this.#settings = settings;
    this.#isFallback = isFallback;
  }

  get vendor(): string {
    return 'heddle';
  }

  get architecture(): string {
    return 'cpu';
  }

  get device(): string {
    return `heddle-${this.#settings.backend}`;
  }

  get description(): string {
    const { backend, threads, math } = this.#settings;
    return `Heddle on the CPU (backend=${backend}, threads=${threads}, math=${math})`;
  }

  get subgroupMinSize(): number {
    return SUBGROUP_SIZE;
  }

  get subgroupMaxSize(): number {
    return SUBGROUP_SIZE;
  }

  /** Only when such an adapter was asked for, since a program that did not ask may turn one down. */
  get isFallbackAdapter(): boolean {
    return this.#isFallback;
  }
}

export class GPUAdapter implements globalThis.GPUAdapter {
  declare readonly __brand: 'GPUAdapter';
  readonly #settings: Settings;
  readonly #features = new GPUSupportedFeatures(CONSTRUCTOR_KEY, ADAPTER_FEATURES);
  readonly #limits = exposeLimits(ADAPTER_LIMITS);
  readonly #info: GPUAdapterInfo;
  #consumed = false;

  constructor(key: symbol, settings: Settings, isFallback: boolean) {
    this.#info = new GPUAdapterInfo(key, settings, isFallback);
    this.#settings = settings;
  }

  get features(): GPUSupportedFeatures {
    return this.#features;
  }

  get limits(): GPUSupportedLimits {
    return this.#limits;
  }

  get info(): GPUAdapterInfo {
    return this.#info;
  }

  requestDevice(descriptor?: GPUDeviceDescriptor): Promise<GPUDevice> {
    return promising(() => {
      const device = this.#createDevice(toDictionary(descriptor, 'descriptor'));
      return spend() ? takeTurn().then(() => device) : Promise.resolve(device);
    });
  }

  #createDevice({ label, defaultQueue, requiredFeatures = [], requiredLimits }: Dictionary): GPUDevice {
    const labels = { label: toLabel(label), queueLabel: toLabel(toDictionary(defaultQueue, 'defaultQueue').label) };
    const features = grantFeatures(
      toSequence(requiredFeatures, 'requiredFeatures', (name) => toEnum(name, 'a feature', ADAPTER_FEATURES)),
    );
    const requests = toEntries(requiredLimits, 'requiredLimits').map(
      ([name, value]) => [name, optional(value, name, toSize64)] as const,
    );
    if (this.#consumed) throw operationError('an adapter gives only one device; call requestAdapter again');
    const limits = grantLimits(requests);
    const settings = this.#settings;
    prepareRuntime(settings);
    this.#consumed = true;
    return new GPUDevice(CONSTRUCTOR_KEY, {
      ...labels,
      settings,
      features,
      limits,
      adapterInfo: new GPUAdapterInfo(CONSTRUCTOR_KEY, settings, this.#info.isFallbackAdapter),
    });
  }
}

export class GPU implements globalThis.GPU {
  declare readonly __brand: 'GPU';
  readonly #settings: Settings;
  readonly #languageFeatures: WGSLLanguageFeatures;

  constructor(key: symbol, settings: Settings) {
    this.#languageFeatures = new WGSLLanguageFeatures(key, WGSL_LANGUAGE_FEATURES);
    this.#settings = settings;
  }

  get wgslLanguageFeatures(): WGSLLanguageFeatures {
    return this.#languageFeatures;
  }

  /** A request for the `compatibility` level gets the same adapter, with the rules and limits of `core`. */
  requestAdapter(options?: GPURequestAdapterOptions): Promise<GPUAdapter | null> {
    return promising(() => {
      const { featureLevel = 'core', powerPreference, forceFallbackAdapter } = toDictionary(options, 'options');
      if (powerPreference !== undefined) toEnum(powerPreference, 'powerPreference', ['low-power', 'high-performance']);
      const known = ['core', 'compatibility'].includes(toText(featureLevel, 'featureLevel'));
      return Promise.resolve(
        known ? new GPUAdapter(CONSTRUCTOR_KEY, this.#settings, Boolean(forceFallbackAdapter)) : null,
      );
    });
  }

  getPreferredCanvasFormat(): GPUTextureFormat {
    return 'rgba8unorm';
  }
}
