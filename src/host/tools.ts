/** What the outside compilers share: running them with no shell, and finding the files that they name. */
import type { ChildProcess } from 'node:child_process';
import { HeddleError } from '../base/diagnostics.ts';
import { Source } from '../base/source.ts';
import { builtin } from './system.ts';

export interface Tool {
  /** What messages call it. */
  readonly name: string;
  /** A path, or a name to look for in `PATH`. */
  readonly command: string;
  /** The error for when it cannot be started. */
  readonly missing: (cause: Error) => HeddleError;
}

export interface Outcome {
  readonly succeeded: boolean;
  readonly output: Buffer;
  readonly errors: string;
  /** What it crashed with. */
  readonly signal?: string;
}

export interface StartedTool {
  /** Gives it all of its input. */
  readonly finish: (input: string | Uint8Array) => Promise<Outcome>;
  /** Ends it, if it has not ended. */
  readonly stop: () => void;
}

export type SourceFinder = (file: string) => Source | undefined;

/** A file that includes itself, or a macro that explodes, would otherwise never end. */
const MOST_SECONDS = 60;
const MOST_OUTPUT_BYTES = 64 << 20;
/** Linux starts no program with an argument of 128 KiB. */
const MOST_FLAG_LENGTH = 130_000;

let signal: AbortSignal | undefined;

/** Once it aborts, every tool is ended and fails with its reason. */
export function stopToolsOn(given: AbortSignal): void {
  signal = given;
}

/** It loads while the caller prepares its input. */
export function startTool(tool: Tool, flags: readonly string[], cwd?: string): StartedTool {
  const path = builtin('node:path');
  const file = path.basename(tool.command) === tool.command ? tool.command : path.resolve(tool.command);
  const options = { cwd, timeout: MOST_SECONDS * 1000, maxBuffer: MOST_OUTPUT_BYTES, encoding: 'buffer' } as const;
  if (flags.some((flag) => flag.length > MOST_FLAG_LENGTH))
    throw new HeddleError('limit-exceeded', `an option for ${tool.name} is longer than ${MOST_FLAG_LENGTH} characters`);
  let child: ChildProcess | undefined;
  const outcome = new Promise<Outcome>((resolve, reject) => {
    child = builtin('node:child_process').execFile(file, flags, { ...options, signal }, (error, output, stderr) => {
      const errors = stderr.toString();
      if (signal?.aborted) reject(signal.reason as Error);
      else if (!error || typeof error.code === 'number') resolve({ succeeded: !error, output, errors });
      else if (error.killed || error.code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER')
        reject(new HeddleError('limit-exceeded', `${tool.name} wrote too much, or took more than ${MOST_SECONDS} s`));
      else if (error.signal) resolve({ succeeded: false, output, errors, signal: error.signal });
      else reject(tool.missing(error));
    });
  });
  // Nobody waits for one that is stopped.
  outcome.catch(() => undefined);
  return {
    finish(input) {
      // If it ends before it has read everything, its exit status says why.
      child?.stdin?.on('error', () => undefined).end(input);
      return outcome;
    },
    stop: () => child?.kill(),
  };
}

export function isFolder(path: string): boolean {
  const fs = builtin('node:fs');
  return fs.existsSync(path) && fs.statSync(path).isDirectory();
}

/** `pipedNames` are what a tool that works in `folder` calls the text that it is piped. */
export function sourceFinder(piped: Source, pipedNames: readonly string[], folder: string): SourceFinder {
  const known = new Map<string, Source | undefined>(pipedNames.map((name) => [name, piped]));
  return (file) => {
    if (!known.has(file)) known.set(file, readInclude(builtin('node:path').resolve(folder, file)));
    return known.get(file);
  };
}

/** A `#line` directive may name a file that does not exist. */
function readInclude(path: string): Source | undefined {
  const fs = builtin('node:fs');
  try {
    return fs.statSync(path).isFile() ? new Source(path, fs.readFileSync(path, 'utf8')) : undefined;
  } catch {
    return undefined;
  }
}
