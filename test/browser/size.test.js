/** What a page downloads. */
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';

const FOLDER = fileURLToPath(new URL('../../dist/browser', import.meta.url));
const TEXTS = new Map(readdirSync(FOLDER).map((name) => [name, readFileSync(join(FOLDER, name), 'utf8')]));

const IMPORT = /(?:\}from|(?<=^|[;}])import)"([^"]+)"/g;
const LATE_IMPORT = /\bimport\("([^"]+)"\)/g;

const pathsIn = (text, pattern) => Array.from(text.matchAll(pattern), ([, path]) => path);

/** The texts of an entry point and of all that loads with it. */
function loadedWith(entry) {
  const names = new Set([entry]);
  for (const name of names) for (const path of pathsIn(TEXTS.get(name), IMPORT)) names.add(basename(path));
  return Array.from(names, (name) => TEXTS.get(name));
}

/** For each part that loads only when it is used, something that only it says. */
const LATE_PARTS = {
  'the SPIR-V reader': 'ExtInstImport',
  'the GLSL writer': '#version 450',
  'the HLSL writer': 'numthreads(',
  'the MSL writer': 'metal_stdlib',
  'the CUDA writer': '__global__',
  'the nodes of graphs': 'gradientNoise',
};

describe('the browser build', () => {
  test.each(['webgpu.js', 'register.js'])('loads less than 400 KB, gzipped, for %s', (entry) => {
    const sizes = loadedWith(entry).map((text) => gzipSync(text).length);
    expect(sizes.length).toBeGreaterThan(1);
    expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(400_000);
  });

  test.each(Object.entries(LATE_PARTS))('loads %s only when it is used', (_, mark) => {
    const hasPart = (texts) => texts.some((text) => text.includes(mark));
    expect(hasPart([...TEXTS.values()])).toBe(true);
    expect(hasPart([...loadedWith('webgpu.js'), ...loadedWith('index.js')])).toBe(false);
  });

  test('imports only its own files, and uses nothing of Node', () => {
    for (const [name, text] of TEXTS) {
      const paths = [...pathsIn(text, IMPORT), ...pathsIn(text, LATE_IMPORT)];
      const strangers = paths.filter((path) => !path.startsWith('./') || !TEXTS.has(path.slice(2)));
      const traces = text.match(/["']node:\w+|(?<![\w$.#])(process\.\w+|Buffer\.\w+|setImmediate\()/g) ?? [];
      expect([...strangers, ...traces], name).toEqual([]);
    }
  });
});
