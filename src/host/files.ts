/** Folders and whole files, for caches. A cache is optional, so nothing here throws where the system refuses. */
import { builtin } from './system.ts';

export interface FileFacts {
  readonly name: string;
  readonly byteLength: number;
  /** In milliseconds since the epoch. */
  readonly modified: number;
}

function attempt<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

export function sha256(...parts: (string | Uint8Array)[]): string {
  const hash = builtin('node:crypto').createHash('sha256');
  for (const part of parts) hash.update(part);
  return hash.digest('hex');
}

export class Folder {
  readonly path: string;

  constructor(path: string) {
    this.path = builtin('node:path').resolve(path);
  }

  /** Reads only what no other user could have written, because the bytes may be run. */
  readOwn(name: string): Uint8Array | undefined {
    const fs = builtin('node:fs');
    const file = attempt(() => fs.openSync(this.#pathOf(name), fs.constants.O_RDONLY | fs.constants.O_NONBLOCK));
    if (file === undefined) return undefined;
    const bytes = attempt(() => {
      const facts = fs.fstatSync(file);
      const own = !process.geteuid || (facts.uid === process.geteuid() && (facts.mode & 0o022) === 0);
      return own && facts.isFile() ? fs.readFileSync(file) : undefined;
    });
    fs.closeSync(file);
    return bytes;
  }

  /** Other processes see the whole file or none. It is first written under its name with a suffix. */
  write(name: string, parts: readonly Uint8Array[]): void {
    const fs = builtin('node:fs');
    const draft = `${name}.${builtin('node:crypto').randomUUID()}`;
    const written = attempt(() => {
      fs.mkdirSync(this.path, { recursive: true, mode: 0o700 });
      fs.writeFileSync(this.#pathOf(draft), Buffer.concat(parts), { mode: 0o600, flag: 'wx' });
      fs.renameSync(this.#pathOf(draft), this.#pathOf(name));
      return true;
    });
    if (!written) this.remove(draft);
  }

  /** Marks a file as modified now. */
  touch(name: string): void {
    const time = Date.now() / 1000;
    attempt(() => {
      builtin('node:fs').utimesSync(this.#pathOf(name), time, time);
    });
  }

  remove(name: string): void {
    attempt(() => {
      builtin('node:fs').unlinkSync(this.#pathOf(name));
    });
  }

  list(pattern: RegExp): FileFacts[] {
    const fs = builtin('node:fs');
    const names = attempt(() => fs.readdirSync(this.path)) ?? [];
    return names.flatMap((name) => {
      const facts = pattern.test(name) ? attempt(() => fs.statSync(this.#pathOf(name))) : undefined;
      return facts ? [{ name, byteLength: facts.size, modified: facts.mtimeMs }] : [];
    });
  }

  #pathOf(name: string): string {
    return builtin('node:path').join(this.path, name);
  }
}
