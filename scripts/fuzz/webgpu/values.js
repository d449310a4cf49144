/** The arguments that a script cannot spell in JSON. */
import { Random } from '../../../test/random/generator/random.js';

function detachedWords() {
  const words = new Uint32Array(4);
  structuredClone(words.buffer, { transfer: [words.buffer] });
  return words;
}

export const ODD_VALUES = {
  undefined: () => undefined,
  NaN: () => NaN,
  infinity: () => Infinity,
  'minus zero': () => -0,
  bigint: () => 4n,
  symbol: () => Symbol('odd'),
  function: () => () => 1,
  'bare object': () => Object.create(null),
  'sparse array': () => Array(3),
  set: () => new Set([1, 2]),
  detached: detachedWords,
  shared: () => new SharedArrayBuffer(64),
  'unaligned view': () => new DataView(new ArrayBuffer(70), 3, 64),
};

const ODD_WORDS = [0xffffffff, 0x80000000, 0x7fffffff, 0xffff, 0x7f800000, 0xff800000, 0x7fc00000, 0x7f7fffff, 1e9];

/** By the seed: small counts and indices, or coordinates, with few or many words among them that suit neither. */
export function randomWords(count, seed) {
  const random = new Random(seed);
  const words = new Uint32Array(count);
  const usual = seed % 2 ? new Float32Array(words.buffer) : words;
  const oddness = random.pick([0, 0, 0.02, 0.2]);
  for (let at = 0; at < count; at++) {
    if (random.chance(oddness)) words[at] = random.chance(0.7) ? random.pick(ODD_WORDS) : random.word();
    else usual[at] = seed % 2 ? random.fraction() * 3 - 1.2 : random.between(0, 7);
  }
  return words;
}
