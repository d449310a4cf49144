/** Where mutation starts from, and how it goes on. */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const PROJECT_FOLDERS = ['examples', 'bench', 'test'];
const LONGEST_WALK = 60;

/** The files of the project and of the corpus whose names match. */
export function seedFiles(pattern, corpus = []) {
  return [...PROJECT_FOLDERS, ...corpus].flatMap((folder) =>
    readdirSync(folder, { recursive: true })
      .filter((name) => pattern.test(name))
      .sort()
      .map((name) => join(folder, name)),
  );
}

/** The template literals of the project's scripts that match, and have nothing put into them. */
export function quotedInScripts(pattern) {
  return seedFiles(/\.m?js$/)
    .flatMap((path) => Array.from(readFileSync(path, 'utf8').matchAll(/`([^`]*)`/g), ([, text]) => text))
    .filter((text) => pattern.test(text) && !text.includes('${'));
}

/**
 * A target's inputs. From each seed it takes a random walk that steps only to accepted mutants, so changes pile up
 * while most of the input stays valid. `pickSeed` may be async, and may give nothing. `mutate` is also given the end of
 * the walk before, to take parts from.
 */
export async function* walks(random, { pickSeed, mutate, encode }) {
  let donor;
  for (;;) {
    let current = await pickSeed();
    if (current === undefined) continue;
    const steps = (yield encode(current)) ? LONGEST_WALK : LONGEST_WALK / 10;
    for (let step = 0; step < steps; step++) {
      let mutant = mutate(random, current, donor ?? current);
      while (random.chance(0.2)) mutant = mutate(random, mutant, donor ?? current);
      if (yield encode(mutant)) current = mutant;
    }
    donor = current;
  }
}
