/** Node's module hooks for src/. Node 20 cannot strip types by itself. */
import { readFile } from 'node:fs/promises';
import { transform } from 'esbuild';

export async function load(url, context, nextLoad) {
  if (!url.endsWith('.ts')) return nextLoad(url, context);
  const options = { loader: 'ts', target: 'node20.19', sourcefile: url, sourcemap: 'inline', sourcesContent: false };
  const { code } = await transform(await readFile(new URL(url), 'utf8'), options);
  return { format: 'module', source: code, shortCircuit: true };
}
