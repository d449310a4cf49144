/** Mutations of a PNG that keep its checksums and its compression right, so that they reach the decoder. */
import { crc32, deflateSync, inflateSync } from 'node:zlib';
import { times } from '../../../test/random/generator/random.js';
import { EDGE_WORDS, mutateBytes, placeIn, rearranged } from './bytes.js';

export const PNG_SIGNATURE = Buffer.from('\x89PNG\r\n\x1a\n', 'latin1');
const PALETTE = 3;
/** By colour type. */
const CHANNELS = { 0: 1, 2: 3, [PALETTE]: 1, 4: 2, 6: 4 };
const DEPTHS = { 0: [1, 2, 4, 8, 16], [PALETTE]: [1, 2, 4, 8] };

const bigEndian = (word) => Buffer.from(Uint32Array.of(word).buffer).reverse();
const randomBytes = (random, count) => times(count, () => random.between(0, 255));

/** A list of `{ type, data }`, in which the pixels are not yet compressed. */
export function randomPng(random) {
  const [width, height, colour] = [random.between(1, 6), random.between(1, 6), random.pick([0, 2, PALETTE, 4, 6])];
  const depth = random.pick(DEPTHS[colour] ?? [8, 16]);
  const row = () => [random.between(0, 4), ...randomBytes(random, Math.ceil((width * CHANNELS[colour] * depth) / 8))];
  const chunks = {
    IHDR: [...bigEndian(width), ...bigEndian(height), depth, colour, 0, 0, 0],
    gAMA: random.chance(0.2) && bigEndian(45455),
    PLTE: colour === PALETTE && randomBytes(random, 3 << depth),
    tRNS: colour <= PALETTE && random.chance(0.4) && randomBytes(random, 2 * CHANNELS[colour]),
    IDAT: times(height, row).flat(),
    IEND: [],
  };
  return Object.entries(chunks).flatMap(([type, data]) => (data ? { type, data: Uint8Array.from(data) } : []));
}

export function chunksOfPng(file) {
  const chunks = new Map();
  for (let at = PNG_SIGNATURE.length; at < file.length; at += 12 + file.readUInt32BE(at)) {
    const type = file.toString('latin1', at + 4, at + 8);
    chunks.set(type, [...(chunks.get(type) ?? []), file.subarray(at + 8, at + 8 + file.readUInt32BE(at))]);
  }
  return Array.from(chunks, ([type, parts]) => {
    const data = Buffer.concat(parts);
    return { type, data: type === 'IDAT' ? inflateSync(data) : data };
  });
}

export function bytesOfPng(chunks) {
  const parts = chunks.flatMap(({ type, data }) => {
    const body = Buffer.concat([Buffer.from(type), type === 'IDAT' ? deflateSync(data) : data]);
    return [bigEndian(body.length - type.length), body, bigEndian(crc32(body))];
  });
  return Buffer.concat([PNG_SIGNATURE, ...parts]);
}

export function mutatePng(random, chunks) {
  if (chunks.length === 0) return randomPng(random);
  const change = (at, make) => () => chunks.with(at, { ...chunks[at], data: Uint8Array.from(make(chunks[at].data)) });
  const inHeader = (start, bytes) => change(0, (data) => [...data].toSpliced(start, bytes.length, ...bytes));
  return random.choose(
    [4, change(placeIn(random, chunks), (data) => mutateBytes(random, data, data))],
    [2, inHeader(random.pick([0, 4]), bigEndian(random.pick(EDGE_WORDS)))],
    [2, inHeader(random.between(8, 12), [random.pick([0, 1, 2, 3, 4, 6, 8, 16])])],
    [2, () => rearranged(random, chunks, randomPng(random))],
  );
}
