/** clang's results on disk. An entry lists the files that decided it, and holds only while they are as they were. */
import { DiskCache } from '../disk-cache.ts';
import { sha256 } from '../files.ts';
import { builtin } from '../system.ts';
import type { SourceFinder } from '../tools.ts';
import { includedFiles } from './log.ts';

export interface Translation {
  readonly bytes: Uint8Array;
  readonly log: string;
}

interface Header {
  readonly log: string;
  /** Paths as clang has them, each with the hash of its text, or `null` where there must be no file. */
  readonly files: readonly (readonly [string, string | null])[];
}

const MOST_BYTES = 32 << 20;
const LINE_FEED = 10;
/** What these give depends on more than the files that were read. */
const UNREPEATABLE = /__(has_include|has_embed|DATE__|TIME__|TIMESTAMP__)|#\s*embed/;

export class TranslationCache {
  readonly #entries: DiskCache;
  readonly #key: string;
  readonly #inputs: string;
  readonly #sources: SourceFinder;

  /** `inputs` holds all that affects the result, other than included files. */
  constructor(folder: string, inputs: unknown, sources: SourceFinder) {
    this.#entries = new DiskCache(folder, 'spirv', MOST_BYTES);
    this.#inputs = JSON.stringify(inputs);
    this.#key = sha256(this.#inputs);
    this.#sources = sources;
  }

  read(): Translation | undefined {
    const body = this.#entries.read(this.#key);
    if (!body) return undefined;
    const end = body.indexOf(LINE_FEED);
    const { log, files } = JSON.parse(new TextDecoder().decode(body.subarray(0, end))) as Header;
    if (files.some(([file, hash]) => this.#hashOf(file) !== hash)) return undefined;
    return { log, bytes: Uint8Array.from(body.subarray(end + 1)) };
  }

  /** `folders` are where `#include` looks, and `started` is when clang did. */
  write({ bytes, log }: Translation, folders: readonly string[], started: number): void {
    const included = includedFiles(log);
    const sources = included.map(this.#sources);
    const isSettled = (path: string): boolean => builtin('node:fs').statSync(path).ctimeMs < started;
    if (UNREPEATABLE.test(this.#inputs)) return;
    if (!sources.every((source) => source && !UNREPEATABLE.test(source.text) && isSettled(source.name))) return;
    const files = rivalsOf(included, folders).map((file) => [file, this.#hashOf(file)] as const);
    this.#entries.write(this.#key, [Buffer.from(`${JSON.stringify({ log, files } satisfies Header)}\n`), bytes]);
  }

  #hashOf(file: string): string | null {
    const source = this.#sources(file);
    return source ? sha256(source.text) : null;
  }
}

/** The files, and every path at which a new file might be found in place of one of them. */
function rivalsOf(files: readonly string[], folders: readonly string[]): string[] {
  const path = builtin('node:path');
  const searched = [...new Set([...folders, ...files.map((file) => path.dirname(file))])];
  const names = files.flatMap((file) =>
    searched.filter((folder) => file.startsWith(folder + path.sep)).map((folder) => file.slice(folder.length)),
  );
  return [...new Set([...files, ...searched.flatMap((folder) => names.map((name) => folder + name))])];
}
