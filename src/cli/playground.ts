/** `heddle playground`: serves the page on loopback, or copies its files for another server to host. */
import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import type { Command } from 'commander';
import { InvalidArgumentError, Option } from 'commander';
import { HeddleError } from '../base/diagnostics.ts';
import { attempt, readBytes, writeFile } from './files.ts';
import { serve } from './playground-server.ts';

interface PlaygroundOptions {
  readonly port: number;
  readonly out?: string;
}

/** The browser keeps edits by origin, so the port is the same every time. */
const USUAL_PORT = 4335;

function readPort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError('It needs a whole number from 1 to 65535, or 0 for any free port.');
}

export function addPlayground(program: Command): void {
  const port = new Option('--port <N>', 'the port on 127.0.0.1, or 0 for any that is free');
  program
    .command('playground')
    .description('serve a page on which to edit, run and translate shaders')
    .addOption(port.argParser(readPort).default(USUAL_PORT))
    .addOption(new Option('--out <folder>', 'write the page as static files, and serve nothing').conflicts('port'))
    .action(playground);
}

async function playground({ port, out }: PlaygroundOptions): Promise<void> {
  const files = readPlayground();
  if (out !== undefined) return copyTo(out, files);
  console.log(`The playground is at ${await serve(files, port)} (Ctrl-C stops it)`);
}

function readPlayground(): Map<string, Uint8Array> {
  const folder = dirname(createRequire(import.meta.url).resolve('./playground/index.html'));
  const names = readdirSync(folder).filter((name) => !name.endsWith('.tmp'));
  return new Map(names.map((name) => [name, readBytes(join(folder, name))]));
}

/** It replaces an earlier copy, and nobody else's files. */
function copyTo(folder: string, files: ReadonlyMap<string, Uint8Array>): void {
  const present = [...files.keys()].filter((name) => existsSync(join(folder, name)));
  if (present.length > 0 && present.length < files.size)
    throw new HeddleError('file-error', `${join(folder, present[0])} is in the way: give --out a folder of its own`);
  attempt(`make the folder ${folder}`, () => mkdirSync(folder, { recursive: true }));
  for (const [name, bytes] of files) writeFile(join(folder, name), bytes);
}
