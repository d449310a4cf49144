/**
 * Bytes kept on disk between processes, up to a size. An entry starts with a checksum of its key and its body, so one
 * that is damaged, or that was made under another name, reads as absent.
 */
import { Folder, sha256 } from './files.ts';

const CHECKSUM_BYTES = 64;
/** A file takes at least a block of the disk. */
const LEAST_FILE_BYTES = 4096;
/** Listing the folder is slow beside a write, so on average it is done once in this part of the cache's size. */
const TRIM_INTERVAL = 1 / 16;

export class DiskCache {
  readonly #folder: Folder;
  readonly #extension: string;
  readonly #mostBytes: number;

  /** Caches with different extensions may share a folder. */
  constructor(folder: string, extension: string, mostBytes: number) {
    this.#folder = new Folder(folder);
    this.#extension = extension;
    this.#mostBytes = mostBytes;
  }

  /** `key` is a SHA-256, in hex, of everything that affects the entry. */
  read(key: string): Uint8Array | undefined {
    const file = this.#folder.readOwn(this.#fileName(key));
    if (!file) return undefined;
    const body = file.subarray(CHECKSUM_BYTES);
    if (String.fromCharCode(...file.subarray(0, CHECKSUM_BYTES)) !== sha256(key, body)) return undefined;
    this.#folder.touch(this.#fileName(key));
    return body;
  }

  write(key: string, body: readonly Uint8Array[]): void {
    const checksum = Uint8Array.from(sha256(key, ...body), (digit) => digit.charCodeAt(0));
    this.#folder.write(this.#fileName(key), [checksum, ...body]);
    // The key serves as the dice, so that processes need not agree on whose turn it is.
    const chance = body.reduce((sum, part) => sum + part.length, LEAST_FILE_BYTES) / (this.#mostBytes * TRIM_INTERVAL);
    if (parseInt(key.slice(0, 8), 16) / 2 ** 32 < chance) this.#trim();
  }

  /** Keeps what was used last, and leaves room for what is written until the next time. */
  #trim(): void {
    // Entries, and drafts that a killed process left. Whatever else is in the folder is not ours to remove.
    const ownFile = new RegExp(`^[0-9a-f]{64}\\.${this.#extension}(\\.[0-9a-f-]{36})?$`);
    let room = this.#mostBytes * 0.75;
    for (const { name, byteLength } of this.#folder.list(ownFile).sort((a, b) => b.modified - a.modified)) {
      room -= Math.max(LEAST_FILE_BYTES, byteLength);
      if (room < 0) this.#folder.remove(name);
    }
  }

  #fileName(key: string): string {
    return `${key}.${this.#extension}`;
  }
}
