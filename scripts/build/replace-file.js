import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';

/** A process that loads the file meanwhile sees the old one or the new one, never a part. */
export function replaceFile(path, contents, mode) {
  const temporary = `${path}.${process.pid}.tmp`;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(temporary, contents, { mode });
  renameSync(temporary, path);
}
