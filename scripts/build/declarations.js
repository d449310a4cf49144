import { join } from 'node:path';
import { DOORS, ROOT } from './bundles.js';
import { replaceFile } from './replace-file.js';

const ENTRY_POINTS = { ...DOORS, register: 'webgpu/register' };

/** One set of declarations, marked as CommonJS because both module systems can import that. */
export async function emitDeclarations(out) {
  const { default: ts } = await import('typescript');
  const { config } = ts.readConfigFile(join(ROOT, 'tsconfig.json'), ts.sys.readFile);
  const options = {
    ...ts.parseJsonConfigFileContent(config, ts.sys, ROOT).options,
    noEmit: false,
    noCheck: true,
    declaration: true,
    emitDeclarationOnly: true,
    rootDir: join(ROOT, 'src'),
    outDir: join(out, 'types'),
  };
  const roots = Object.values(ENTRY_POINTS).map((path) => join(ROOT, 'src', `${path}.ts`));
  const { diagnostics } = ts.createProgram(roots, options).emit(undefined, (path, text) => replaceFile(path, text));
  if (diagnostics.length > 0) throw new Error(ts.formatDiagnostics(diagnostics, ts.createCompilerHost(options)));

  replaceFile(join(out, 'types/package.json'), '{ "type": "commonjs" }\n');
  for (const [name, path] of Object.entries(ENTRY_POINTS)) {
    const text = `/// <reference types="@webgpu/types" />\nexport * from './types/${path}.js';\n`;
    for (const extension of ['d.ts', 'd.cts']) replaceFile(join(out, `${name}.${extension}`), text);
  }
}
