/**
 * What src/ loads with `import()`, which is the writers and the `gpu` back end, is a bundle of its own, so that running
 * a shader on the CPU does not wait for it to be read. Types and errors compare by identity, so it has no copy of
 * anything in the core: it is a function, and is handed the modules that it shares with whichever bundle loads it.
 */
import { readFileSync } from 'node:fs';
import { dirname, relative, resolve, sep } from 'node:path';
import { build } from 'esbuild';

export const TRANSLATORS = 'translators.cjs';

const LATE_IMPORT = /\bimport\('(\.[^']+)'\)/g;

const plugin = (setup) => ({ name: 'translators', setup });
const quoted = JSON.stringify;

/** `options` are esbuild's for the core. Gives the bundle's text, and the plugin for a bundle that loads it. */
export async function splitTranslators(options) {
  const root = options.absWorkingDir;
  const nameOf = (folder, path) => relative(root, resolve(folder, path)).replaceAll(sep, '/');
  const { early, late } = await findModules(options, nameOf);
  /** The exports of each of the core's modules that the translators import. */
  const shared = new Map();
  const sharing = plugin((bundler) => {
    bundler.onLoad({ filter: /\.ts$/ }, async ({ path }) => {
      const name = nameOf(root, path);
      if (!early.has(name)) return undefined;
      shared.set(name, await exportsOf(path));
      return { contents: `export const { ${shared.get(name).join(', ')} } = HEDDLE_SHARED[${quoted(name)}];` };
    });
  });
  const { outputFiles } = await build({
    ...options,
    stdin: {
      contents: late.map((name) => `export * as ${quoted(name)} from './${name}';`).join('\n'),
      resolveDir: root,
    },
    plugins: [sharing],
    banner: { js: "'use strict';\nmodule.exports = (HEDDLE_SHARED, module = {}) => {" },
    footer: { js: 'return module.exports;\n};' },
  });
  return { text: outputFiles[0].text, loading: loadingPlugin(loaderSource(shared), root, nameOf) };
}

async function findModules(options, nameOf) {
  const late = new Set();
  const stopping = plugin((bundler) => {
    bundler.onResolve({ filter: /^\./ }, ({ kind, path, resolveDir }) => {
      if (kind !== 'dynamic-import') return undefined;
      late.add(nameOf(resolveDir, path));
      return { external: true };
    });
  });
  const { metafile } = await build({ ...options, metafile: true, plugins: [stopping] });
  return { early: new Set(Object.keys(metafile.inputs)), late: [...late].sort() };
}

async function exportsOf(path) {
  const { metafile } = await build({ entryPoints: [path], format: 'esm', metafile: true, write: false });
  return Object.values(metafile.outputs)[0].exports;
}

function loaderSource(shared) {
  const names = [...shared.keys()].sort();
  const imports = names.map((name, index) => `import * as module${index} from './${name}';`);
  // Each export is named, because a namespace that escapes costs a getter for each when the core starts.
  const fields = (name, index) => shared.get(name).map((field) => `${field}: module${index}.${field}`);
  const modules = names.map((name, index) => `${quoted(name)}: { ${fields(name, index).join(', ')} }`);
  return `${imports.join('\n')}
    let translators;
    export async function loadTranslator(name) {
      translators ??= require('./${TRANSLATORS}')({ ${modules.join(',\n')} });
      return translators[name];
    }`;
}

function loadingPlugin(loader, root, nameOf) {
  return plugin((bundler) => {
    bundler.onResolve({ filter: /^translators$/ }, ({ path }) => ({ path, namespace: 'loader' }));
    bundler.onResolve({ filter: /\.cjs$/, namespace: 'loader' }, () => ({ external: true }));
    bundler.onLoad({ filter: /./, namespace: 'loader' }, () => ({ contents: loader, resolveDir: root }));
    bundler.onLoad({ filter: /\.ts$/ }, ({ path }) => {
      const text = readFileSync(path, 'utf8');
      const loading = text.replace(LATE_IMPORT, (_, late) => `loadTranslator(${quoted(nameOf(dirname(path), late))})`);
      if (loading === text) return undefined;
      return { contents: `${loading}\nimport { loadTranslator } from 'translators';`, loader: 'ts' };
    });
  });
}
