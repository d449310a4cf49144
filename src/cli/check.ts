import { HeddleError } from '../base/diagnostics.ts';
import { readShader } from '../compiler/shader.ts';
import type { SourceOptions } from './shader-file.ts';
import { printDiagnostics, readShaderText } from './shader-file.ts';

/** `heddle check`. A fault in one file does not stop the others from being checked. */
export function check(paths: readonly string[], options: SourceOptions): void {
  for (const path of paths) {
    try {
      printDiagnostics(readShader(readShaderText(path, options), { name: path }).warnings);
      console.log(`${path}: ok`);
    } catch (error) {
      if (!(error instanceof HeddleError)) throw error;
      printDiagnostics(error.diagnostics);
      process.exitCode = 1;
    }
  }
}
