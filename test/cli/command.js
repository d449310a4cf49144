/** Runs the built command in a folder that lasts for one test. */
import { spawn, spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished } from 'vitest';

const fromRoot = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const COMMAND = fromRoot('dist/heddle.cjs');

/** The folder holds the examples and `files`. */
export function workspace(files = {}) {
  const cwd = mkdtempSync(join(tmpdir(), 'heddle-command-'));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  cpSync(fromRoot('examples'), cwd, { recursive: true });
  for (const [name, contents] of Object.entries(files)) writeFileSync(join(cwd, name), contents);
  const options = { cwd, env: { ...process.env, XDG_CACHE_HOME: join(cwd, 'cache') } };
  const words = (line) => [COMMAND, ...line.split(' ').filter(Boolean)];
  const attempt = (line, env) =>
    spawnSync(process.execPath, words(line), {
      cwd,
      env: { ...options.env, ...env },
      encoding: 'utf8',
      timeout: 60_000,
    });
  return {
    attempt,
    start: (line) => spawn(process.execPath, words(line), options),
    read: (name) => readFileSync(join(cwd, name)),
    write: (name, contents) => writeFileSync(join(cwd, name), contents),
    list: () => readdirSync(cwd),
    /** Gives standard output. */
    succeed(line) {
      const { status, stdout, stderr } = attempt(line);
      expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
      return stdout;
    },
  };
}
