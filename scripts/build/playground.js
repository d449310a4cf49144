/** The playground: a flat folder of static files that refer to each other by relative addresses. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { standIns } from './browser.js';
import { constantsFor, ROOT } from './bundles.js';
import { replaceFile } from './replace-file.js';

const COPIED = ['index.html', 'icon.svg'];

/** The licences of the packages that are bundled ask for their notices to go with them. */
function noticesOf(inputs) {
  const packages = new Set(inputs.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
  const notice = (folder) =>
    `${folder.split('node_modules/').at(-1)}\n\n${readFileSync(join(ROOT, folder, 'LICENSE'), 'utf8')}`;
  return [`heddle\n\n${readFileSync(join(ROOT, 'LICENSE'), 'utf8')}`, ...[...packages].sort().map(notice)].join('\n\n');
}

export async function buildPlayground(folder, hash) {
  const { outputFiles, metafile } = await build({
    absWorkingDir: ROOT,
    entryPoints: { page: 'playground/page/main.ts', worker: 'playground/worker/main.ts' },
    outdir: folder,
    bundle: true,
    platform: 'browser',
    target: 'es2022',
    minify: true,
    // The graph among the examples is shown as it is written.
    loader: { '.wgsl': 'text', '.json': 'text' },
    define: constantsFor(hash),
    plugins: [standIns],
    metafile: true,
    write: false,
  });
  for (const { path, contents } of outputFiles) replaceFile(path, contents);
  for (const name of COPIED) replaceFile(join(folder, name), readFileSync(join(ROOT, 'playground', name)));
  replaceFile(join(folder, 'licences.txt'), noticesOf(Object.keys(metafile.inputs)));
}
