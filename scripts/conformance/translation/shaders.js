/** The corpus's valid WGSL and readable GLSL, as modules. */
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { readSpirvShader } from '../../../src/compiler/languages.ts';
import { readShader } from '../../../src/compiler/shader.ts';
import { decodeText } from '../../../src/formats/text.ts';
import { filesUnder, isSampled } from '../choose.js';
import { refusedFeature, spirvOf, STAGES } from '../glsl.js';

/** glslang takes a third of a second to start, so its SPIR-V is kept between runs. */
const CACHE = 'out/corpus-spirv';

async function cachedSpirv(text, name) {
  const path = join(CACHE, createHash('sha256').update(name).update(text).digest('hex'));
  if (existsSync(path)) return readFileSync(path);
  const bytes = await spirvOf(text, name, STAGES[extname(name)]);
  mkdirSync(CACHE, { recursive: true });
  await writeFileAtomic(path, bytes, { fsync: false });
  return bytes;
}

async function readGlsl(text, name) {
  try {
    return readSpirvShader(await cachedSpirv(text, name), name).module;
  } catch (error) {
    if (refusedFeature(error)) return undefined;
    throw error;
  }
}

const FOLDERS = [
  { language: 'WGSL', folder: 'wgsl/valid', files: /\.wgsl$/, read: (text, name) => readShader(text, { name }).module },
  { language: 'GLSL', folder: 'glsl', files: /\.(comp|vert|frag)$/, read: readGlsl },
];

/** Each entry point of the chosen files, as `{ language, file, module, entryPoint }`. */
export async function readEntryPoints(corpus, { match = '', sample = 1 }) {
  const entries = [];
  for (const { language, folder, files, read } of FOLDERS) {
    const names = filesUnder(join(corpus, folder), files).map((name) => `${folder}/${name}`);
    for (const file of names.filter((name) => name.match(match) && isSampled(name, sample))) {
      const module = await read(decodeText(readFileSync(join(corpus, file)), file), file);
      for (const entryPoint of module?.entryPoints ?? []) entries.push({ language, file, module, entryPoint });
    }
  }
  return entries;
}
