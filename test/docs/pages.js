import { readdirSync, readFileSync } from 'node:fs';
import { ROOT } from '../../scripts/markdown.js';

export const read = (path) => readFileSync(new URL(path, ROOT), 'utf8');

/** Every file under a folder whose name has that ending, by its path from the root. */
export function filesIn(folder, ending) {
  const names = readdirSync(new URL(folder, ROOT), { recursive: true });
  return names.filter((name) => name.endsWith(ending)).map((name) => `${folder}/${name}`);
}

export const MANUAL = ['README.md', ...filesIn('docs', '.md')];
export const PAGES = [...MANUAL, 'bench/README.md'];
