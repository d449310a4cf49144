/** The optional features, and the read-only sets that list them. */
import { checkConstructorKey, toText } from './webidl.ts';

/** Every device has it, asked for or not. */
const CORE_FEATURE = 'core-features-and-limits';

/** Clients change their shaders for each feature that they see, so each of these must work wherever it can be used. */
export const ADAPTER_FEATURES: readonly string[] = [
  CORE_FEATURE,
  'shader-f16',
  'subgroups',
  'timestamp-query',
  'clip-distances',
  'dual-source-blending',
  'depth-clip-control',
  'indirect-first-instance',
  'primitive-index',
  'depth32float-stencil8',
  'float32-filterable',
  'float32-blendable',
  'rg11b10ufloat-renderable',
  'bgra8unorm-storage',
];

export function grantFeatures(requests: readonly string[]): Set<string> {
  return new Set(requests).add(CORE_FEATURE);
}

/** The WGSL extension that each feature lets a shader enable. */
const EXTENSIONS: Readonly<Record<string, string | undefined>> = {
  'shader-f16': 'f16',
  subgroups: 'subgroups',
  'clip-distances': 'clip_distances',
  'dual-source-blending': 'dual_source_blending',
  'primitive-index': 'primitive_index',
};

export function shaderExtensions(features: ReadonlySet<string>): Set<string> {
  return new Set(ADAPTER_FEATURES.flatMap((feature) => (features.has(feature) ? (EXTENSIONS[feature] ?? []) : [])));
}

export class NameSet implements ReadonlySet<string> {
  readonly #names: ReadonlySet<string>;

  constructor(key: symbol, names: Iterable<string>) {
    checkConstructorKey(key);
    this.#names = new Set(names);
  }

  get size(): number {
    return this.#names.size;
  }

  has(name: string): boolean {
    return this.#names.has(toText(name, 'name'));
  }

  forEach(callback: (value: string, key: string, set: ReadonlySet<string>) => void, thisArgument?: unknown): void {
    for (const name of this.#names) callback.call(thisArgument, name, name, this);
  }

  keys(): SetIterator<string> {
    return this.#names.keys();
  }

  values(): SetIterator<string> {
    return this.#names.values();
  }

  entries(): SetIterator<[string, string]> {
    return this.#names.entries();
  }

  [Symbol.iterator](): SetIterator<string> {
    return this.#names.values();
  }
}

export class GPUSupportedFeatures extends NameSet {}

export class WGSLLanguageFeatures extends NameSet {}
