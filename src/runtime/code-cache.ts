/** Native code kept on disk between processes. */
import type { KernelData } from '../backends/abi.ts';
import { DiskCache } from '../host/disk-cache.ts';

export interface CachedCode extends KernelData {
  readonly object: Uint8Array;
}

const SIZES_BYTES = 16;
const MOST_BYTES = 128 << 20;

export class CodeCache {
  readonly #entries: DiskCache;

  constructor(folder: string, mostBytes = MOST_BYTES) {
    this.#entries = new DiskCache(folder, 'code', mostBytes);
  }

  /** `key` is a SHA-256, in hex, of everything that affects the code. */
  read(key: string): CachedCode | undefined {
    const body = this.#entries.read(key);
    if (!body || body.length < SIZES_BYTES) return undefined;
    const [scratchBytes, constantBytes] = new Float64Array(Uint8Array.from(body.subarray(0, SIZES_BYTES)).buffer);
    const objectStart = SIZES_BYTES + constantBytes;
    return { scratchBytes, constants: body.subarray(SIZES_BYTES, objectStart), object: body.subarray(objectStart) };
  }

  write(key: string, { scratchBytes, constants, object }: CachedCode): void {
    const sizes = new Uint8Array(Float64Array.of(scratchBytes, constants.length).buffer);
    this.#entries.write(key, [sizes, constants, object]);
  }
}
