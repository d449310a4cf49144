import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { splitTranslators } from './translators.js';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** The entry points that share the core, and their sources in src/. */
export const DOORS = { index: 'api/index', webgpu: 'webgpu/index', graph: 'graph/index' };

const COMMON = {
  absWorkingDir: ROOT,
  bundle: true,
  format: 'cjs',
  platform: 'node',
  target: 'node20.19',
  packages: 'external',
  // A script that runs from V8's code cache has no `import()`.
  supported: { 'dynamic-import': false },
  inject: [join(ROOT, 'scripts/build/text-codecs.js')],
  write: false,
};

/** Changes whenever the compiler does, so it belongs in the key of anything that is cached on disk. */
export function hashSources() {
  const hash = createHash('sha256');
  const names = readdirSync(join(ROOT, 'src'), { recursive: true }).filter((name) => name.endsWith('.ts'));
  for (const name of names.sort()) hash.update(`${name}\0`).update(readFileSync(join(ROOT, 'src', name)));
  return hash.digest('hex').slice(0, 32);
}

export function constantsFor(hash) {
  const { version } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  return { HEDDLE_SOURCE_HASH: JSON.stringify(hash), HEDDLE_VERSION: JSON.stringify(version) };
}

function optionsFor(hash, input) {
  // Only `createRequire` is given the URL, and it takes a path as well.
  return { ...COMMON, ...input, define: { ...constantsFor(hash), 'import.meta.url': '__filename' } };
}

/** Text in ASCII loads without being decoded. esbuild leaves other characters in comments and regular expressions. */
function toAscii(code) {
  return code.replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/**
 * The core is the library, the WebGPU API and the graph builder. Its first line identifies the text, for the code
 * cache. It and the command both load the translators.
 */
export async function bundleAll(hash) {
  const contents = Object.entries(DOORS)
    .map(([door, path]) => `export * as ${door} from './src/${path}.ts';`)
    .join('\n');
  const core = optionsFor(hash, { stdin: { contents, resolveDir: ROOT } });
  const command = optionsFor(hash, { entryPoints: ['src/cli/main.ts'], banner: { js: '#!/usr/bin/env node' } });
  const { text: translators, loading } = await splitTranslators(core);
  const bundle = async (options) => (await build({ ...options, plugins: [loading] })).outputFiles[0].text;
  const text = toAscii(await bundle(core));
  return {
    core: `// ${createHash('sha256').update(text).digest('hex')}\n'use strict';\n${text}`,
    command: await bundle(command),
    translators,
  };
}

/** `heddle/register` acts when it is loaded, so it stays outside the core and calls it. */
export async function bundleRegister() {
  const setup = (bundler) =>
    bundler.onResolve({ filter: /^\.\.?\// }, ({ path, kind }) => {
      if (kind === 'entry-point') return undefined;
      if (path !== './index.ts') throw new Error(`register.ts may import only ./index.ts, not ${path}`);
      return { path: './webgpu.cjs', external: true };
    });
  const plugins = [{ name: 'shared-core', setup }];
  return (await build({ ...COMMON, entryPoints: ['src/webgpu/register.ts'], plugins })).outputFiles[0].text;
}
