/** A page has no folders, and so no cache. */
import { sha256 as algorithm } from '@noble/hashes/sha2.js';
import { bytesToHex } from '@noble/hashes/utils.js';
import type * as host from '../files.ts';
import { needsNode } from './needs-node.ts';

export const userCacheFolder: typeof host.userCacheFolder = () => undefined;

/** The browser's own digests are asynchronous. */
export const sha256: typeof host.sha256 = (...parts) => {
  const hash = algorithm.create();
  for (const part of parts) {
    if (typeof part === 'string') hash.update(new TextEncoder().encode(part));
    // A detached buffer counts as empty, but cannot be viewed.
    else if (part.length > 0) hash.update(new Uint8Array(part.buffer, part.byteOffset, part.byteLength));
  }
  return bytesToHex(hash.digest());
};

export const Folder = class {
  constructor() {
    needsNode('a cache', 'it is kept in files')();
  }
};
