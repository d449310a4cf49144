/**
 * Builds the package. Every entry point, as an ES module and as CommonJS, is a thin wrapper around one CommonJS
 * bundle, so a process has one heap, one thread pool and one `HeddleError` however it loads Heddle.
 *
 *     node scripts/build.js [--out DIR] [--no-types]
 */
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { buildForBrowser } from './build/browser.js';
import { bundleAll, bundleRegister, hashSources, ROOT } from './build/bundles.js';
import { createCodeCache } from './build/code-cache.js';
import { emitDeclarations } from './build/declarations.js';
import { buildPlayground } from './build/playground.js';
import { replaceFile } from './build/replace-file.js';
import { TRANSLATORS } from './build/translators.js';

const { values: options } = parseArgs({ options: { out: { type: 'string' }, 'no-types': { type: 'boolean' } } });
const out = resolve(options.out ?? join(ROOT, 'dist'));
const write = (name, contents, mode) => replaceFile(join(out, name), contents, mode);

/** Importing CommonJS would start Node's lexer, a few milliseconds. Bundlers cannot follow this, so get `.module.js`. */
const REQUIRE = "import { createRequire } from 'node:module';\nconst require = createRequire(import.meta.url);\n";

function writeDoor(door, names) {
  const exported = `require('./load-core.cjs').${door}`;
  const assignments = names.map((name) => `exports.${name} = door.${name};\n`).join('');
  write(`${door}.cjs`, `'use strict';\nconst door = ${exported};\n${assignments}`);
  write(`${door}.js`, `${REQUIRE}export const { ${names.join(', ')} } = ${exported};\n`);
  write(`${door}.module.js`, `export { ${names.join(', ')} } from './${door}.cjs';\n`);
}

const hash = hashSources();
const [{ core, command, translators }] = await Promise.all([
  bundleAll(hash),
  buildForBrowser(join(out, 'browser'), hash),
  buildPlayground(join(out, 'playground'), hash),
]);
write('package.json', '{ "type": "module" }\n');
write('core.cjs', core);
write('core.cache', createCodeCache(core));
write(TRANSLATORS, translators);
write('load-core.cjs', readFileSync(join(ROOT, 'scripts/build/load-core.cjs')));

const doors = createRequire(import.meta.url)(join(out, 'core.cjs'));
for (const [door, exported] of Object.entries(doors)) writeDoor(door, Object.keys(exported));
write('graph.schema.json', `${JSON.stringify(doors.graph.graphSchema(), null, 2)}\n`);
write('register.cjs', await bundleRegister());
write('register.js', `${REQUIRE}require('./register.cjs');\n`);
write('register.module.js', "import './register.cjs';\n");
write('heddle.cjs', command, 0o755);
if (!options['no-types']) await emitDeclarations(out);
