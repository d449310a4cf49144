/**
 * The browser's build: an ES module for each entry point, and chunks that they share, so that a page has one heap.
 * Where a room of src/ has a folder browser/, a file in it stands in for the room's file of the same name.
 */
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { basename, join, relative, resolve, sep } from 'node:path';
import { build } from 'esbuild';
import { constantsFor, DOORS, ROOT } from './bundles.js';
import { replaceFile } from './replace-file.js';

const SOURCES = join(ROOT, 'src');

export const standIns = {
  name: 'stand-ins',
  setup(bundler) {
    const names = new Set(
      readdirSync(SOURCES)
        .map((room) => join(SOURCES, room, 'browser'))
        .flatMap((folder) => (existsSync(folder) ? readdirSync(folder) : [])),
    );
    // The filter spares a call for each of the thousands of other imports.
    const filter = new RegExp(`^\\..*/(${[...names].join('|')})(/|$)`);
    bundler.onResolve({ filter }, ({ path, resolveDir }) => {
      const [room, ...rest] = relative(SOURCES, resolve(resolveDir, path)).split(sep);
      const standIn = join(SOURCES, room, 'browser', ...rest);
      return existsSync(standIn) ? { path: standIn } : undefined;
    });
  },
};

/** Writes the modules into `folder`, in place of what it held. */
export async function buildForBrowser(folder, hash) {
  const entries = Object.entries({ ...DOORS, register: 'webgpu/register' });
  const { outputFiles } = await build({
    absWorkingDir: ROOT,
    entryPoints: entries.map(([name, path]) => ({ in: `src/${path}.ts`, out: name })),
    outdir: folder,
    chunkNames: 'chunk-[hash]',
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'browser',
    target: 'es2022',
    minify: true,
    define: constantsFor(hash),
    plugins: [standIns],
    write: false,
  });
  for (const { path, contents } of outputFiles) replaceFile(path, contents);
  const written = new Set(outputFiles.map(({ path }) => basename(path)));
  for (const name of readdirSync(folder))
    if (name.endsWith('.js') && !written.has(name)) rmSync(join(folder, name), { force: true });
}
