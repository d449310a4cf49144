import { inflateSync } from 'node:zlib';

/** How many bytes a zlib stream holds. Throws if it is damaged or holds more than `most`. */
export function inflatedLength(parts: readonly Uint8Array[], most: number): number {
  return inflateSync(Buffer.concat(parts), { maxOutputLength: most }).length;
}
