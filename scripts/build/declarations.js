import { dirname, join, resolve } from 'node:path';
import { DOORS, ROOT } from './bundles.js';
import { replaceFile } from './replace-file.js';

export const ENTRY_POINTS = { ...DOORS, register: 'webgpu/register' };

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
    stripInternal: true,
    rootDir: join(ROOT, 'src'),
    outDir: join(out, 'types'),
  };
  const sources = new Set(Object.values(ENTRY_POINTS).map((path) => join(ROOT, 'src', `${path}.ts`)));
  const program = ts.createProgram([...sources], options);
  // The set grows as it is walked, so only the files that the public types refer to are declared.
  for (const source of sources) {
    const { diagnostics } = program.emit(program.getSourceFile(source), (path, text) => {
      replaceFile(path, text);
      for (const { fileName } of ts.preProcessFile(text).importedFiles)
        if (fileName.startsWith('.')) sources.add(resolve(dirname(source), fileName.replace(/\.js$/, '.ts')));
    });
    if (diagnostics.length > 0) throw new Error(ts.formatDiagnostics(diagnostics, ts.createCompilerHost(options)));
  }

  replaceFile(join(out, 'types/package.json'), '{ "type": "commonjs" }\n');
  for (const [name, path] of Object.entries(ENTRY_POINTS)) {
    const text = `/// <reference types="@webgpu/types" />\nexport * from './types/${path}.js';\n`;
    for (const extension of ['d.ts', 'd.cts']) replaceFile(join(out, `${name}.${extension}`), text);
  }
}
