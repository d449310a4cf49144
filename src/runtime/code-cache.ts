/**
 * Native code on disk, shared by processes. An entry is a checksum, two sizes, the constants and the object file. The
 * checksum covers the key too, so an entry that is damaged, or is another's under this name, reads as absent.
 */
import type { KernelData } from '../backends/abi.ts';
import { Folder, sha256, userCacheFolder } from '../host/files.ts';
import type { Settings } from './settings.ts';

export interface CachedCode extends KernelData {
  readonly object: Uint8Array;
}

const CHECKSUM_BYTES = 64;
const SIZES_BYTES = 16;
const MOST_BYTES = 128 << 20;
/** A file takes at least a block of the disk. */
const LEAST_FILE_BYTES = 4096;
/** Entries, and drafts that a killed process left. Whatever else is in the folder is not ours to remove. */
const OWN_FILE = /^[0-9a-f]{64}\.code(\.[0-9a-f-]{36})?$/;
/** Listing the folder is slow beside a write, so on average it is done once in this part of the cache's size. */
const TRIM_INTERVAL = 1 / 16;

export function cacheFolder({ cache }: Pick<Settings, 'cache'>): string | undefined {
  return cache === true ? userCacheFolder('heddle') : cache || undefined;
}

export class CodeCache {
  readonly #folder: Folder;
  readonly #mostBytes: number;

  constructor(folder: string, mostBytes = MOST_BYTES) {
    this.#folder = new Folder(folder);
    this.#mostBytes = mostBytes;
  }

  /** `key` is a SHA-256, in hex, of everything that affects the code. */
  read(key: string): CachedCode | undefined {
    const file = this.#folder.readOwn(fileName(key));
    if (!file || file.length < CHECKSUM_BYTES + SIZES_BYTES) return undefined;
    const body = file.subarray(CHECKSUM_BYTES);
    if (String.fromCharCode(...file.subarray(0, CHECKSUM_BYTES)) !== sha256(key, body)) return undefined;
    this.#folder.touch(fileName(key));
    const [scratchBytes, constantBytes] = new Float64Array(Uint8Array.from(body.subarray(0, SIZES_BYTES)).buffer);
    const objectStart = SIZES_BYTES + constantBytes;
    return { scratchBytes, constants: body.subarray(SIZES_BYTES, objectStart), object: body.subarray(objectStart) };
  }

  write(key: string, { scratchBytes, constants, object }: CachedCode): void {
    const body = [new Uint8Array(Float64Array.of(scratchBytes, constants.length).buffer), constants, object];
    const checksum = Uint8Array.from(sha256(key, ...body), (digit) => digit.charCodeAt(0));
    this.#folder.write(fileName(key), [checksum, ...body]);
    // The key serves as the dice, so that processes need not agree on whose turn it is.
    const chance = (LEAST_FILE_BYTES + constants.length + object.length) / (this.#mostBytes * TRIM_INTERVAL);
    if (parseInt(key.slice(0, 8), 16) / 2 ** 32 < chance) this.#trim();
  }

  /** Keeps what was used last, and leaves room for what is written until the next time. */
  #trim(): void {
    let room = this.#mostBytes * 0.75;
    for (const { name, byteLength } of this.#folder.list(OWN_FILE).sort((a, b) => b.modified - a.modified)) {
      room -= Math.max(LEAST_FILE_BYTES, byteLength);
      if (room < 0) this.#folder.remove(name);
    }
  }
}

function fileName(key: string): string {
  return `${key}.code`;
}
