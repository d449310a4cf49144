import { HeddleError } from '../base/diagnostics.ts';
import type { SourceOptions } from './shader-file.ts';
import { printDiagnostics, readShaderFile } from './shader-file.ts';

/** `heddle check`. A fault in one file does not stop the others from being checked. */
export async function check(paths: readonly string[], options: SourceOptions): Promise<void> {
  for (const path of paths) {
    try {
      await readShaderFile(path, options);
      console.log(`${path}: ok`);
    } catch (error) {
      if (!(error instanceof HeddleError)) throw error;
      printDiagnostics(error.diagnostics);
      process.exitCode = 1;
    }
  }
}
