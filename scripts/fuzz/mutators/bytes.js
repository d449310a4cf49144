/** Mutations that know nothing of a format. */

export const EDGE_WORDS = [
  0, 1, 2, 3, 4, 5, 7, 8, 15, 16, 17, 31, 32, 33, 63, 64, 65, 127, 128, 255, 256, 1000, 0x7fff, 0xffff, 0x10000,
  0x1000000, 0x3f800000, 0x40000000, 0x7f800000, 0x7fc00000, 0x7fffffff, 0x80000000, 0xfffffffe, 0xffffffff,
];

export const placeIn = (random, list) => random.between(0, Math.max(0, list.length - 1));

/** A few neighbouring items. */
export function runOf(random, list, longest = 8) {
  const start = placeIn(random, list);
  return list.slice(start, start + random.between(1, longest));
}

/** Drops, repeats, moves or borrows a run of an array's items, or cuts its end off. */
export function rearranged(random, list, donor) {
  const at = placeIn(random, list);
  const length = random.pick([1, 1, 1, 2, 3, 8]);
  const run = list.slice(at, at + length);
  return random.choose(
    [4, () => list.toSpliced(at, length)],
    [2, () => list.toSpliced(at, 0, ...run)],
    [3, () => list.toSpliced(at, length).toSpliced(placeIn(random, list), 0, ...run)],
    [3, () => list.toSpliced(at, random.pick([0, length]), ...runOf(random, donor))],
    [1, () => list.slice(0, at)],
  );
}

export function mutateBytes(random, bytes, donor) {
  const list = Array.from(bytes);
  const at = placeIn(random, list);
  const word = Array.from(new Uint8Array(Uint32Array.of(random.pick(EDGE_WORDS)).buffer));
  return Uint8Array.from(
    random.choose(
      [2, () => list.toSpliced(at, 1, list[at] ^ (1 << random.between(0, 7)))],
      [2, () => list.toSpliced(at, random.between(0, 1), random.between(0, 255))],
      [1, () => list.toSpliced(at, 4, ...(random.chance(0.5) ? word : word.reverse()))],
      [3, () => rearranged(random, list, Array.from(donor))],
    ),
  );
}
