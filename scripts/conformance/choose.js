/** Which files a run takes. */
import { createHash } from 'node:crypto';
import { existsSync, readdirSync } from 'node:fs';

export function filesUnder(folder, pattern) {
  const names = existsSync(folder) ? readdirSync(folder, { recursive: true }) : [];
  return names.filter((name) => pattern.test(name)).sort();
}

/** One name in `sample`, and the same ones in every run. */
export const isSampled = (name, sample) => createHash('md5').update(name).digest().readUInt32LE() % sample === 0;
