/** Files, with the system's failures turned into messages. */
import { accessSync, constants, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import writeFileAtomic from 'write-file-atomic';
import { HeddleError } from '../base/diagnostics.ts';
import { decodeText } from '../formats/text.ts';

export function attempt<Result>(purpose: string, action: () => Result): Result {
  try {
    return action();
  } catch (cause) {
    const { errno = 0, message } = cause as NodeJS.ErrnoException;
    const reason = getSystemErrorMap().get(errno)?.[1] ?? message;
    throw new HeddleError('file-error', `cannot ${purpose}: ${reason}`, { cause });
  }
}

export function readBytes(path: string): Uint8Array {
  return attempt(`read ${path}`, () => readFileSync(path));
}

export function readText(path: string): string {
  return decodeText(readBytes(path), path);
}

/** Finds out before a long run what would otherwise be found after it. */
export function checkWritable(path: string): void {
  attempt(`write ${path}`, () => {
    if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) throw new Error('it is a folder');
    accessSync(dirname(path), constants.W_OK);
  });
}

/** The file appears whole or not at all. */
export function writeFile(path: string, contents: string | Uint8Array): void {
  attempt(`write ${path}`, () => {
    // Renaming would replace a device or a pipe rather than write to it.
    if (statSync(path, { throwIfNoEntry: false })?.isFile() === false) writeFileSync(path, contents);
    else writeFileAtomic.sync(path, contents as string | Buffer);
  });
}
