/** The optional features, and the read-only sets that list them. */
import { checkConstructorKey, toText } from './webidl.ts';

/**
 * Clients change their shaders for each feature that they see, so each of these must work wherever it can be used.
 * The last two can be used only in shader modules while there are no render pipelines.
 */
export const ADAPTER_FEATURES: readonly GPUFeatureName[] = [
  'shader-f16',
  'subgroups',
  'timestamp-query',
  'clip-distances',
  'dual-source-blending',
];

/** The WGSL extension that each feature lets a shader enable. */
const EXTENSIONS: Readonly<Record<string, string | undefined>> = {
  'shader-f16': 'f16',
  subgroups: 'subgroups',
  'clip-distances': 'clip_distances',
  'dual-source-blending': 'dual_source_blending',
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
