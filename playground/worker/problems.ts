import type { Diagnostic } from '../../src/api/index.ts';
import { HeddleError } from '../../src/api/index.ts';
import type { Problem } from '../protocol.ts';

/** What the readers call the source. A WGSL node of a graph has another name, and offsets in a text of its own. */
export const SOURCE_NAME = 'shader';

export function problemOf({ severity, message, file, line, column, offset, length }: Diagnostic): Problem {
  if (line === 0) return { severity, message };
  if (file !== SOURCE_NAME) return { severity, message: `${file}:${line}:${column}: ${message}` };
  return { severity, message, from: offset, to: offset + length };
}

export function problemsOf(error: unknown): Problem[] {
  if (error instanceof HeddleError) return error.diagnostics.map(problemOf);
  console.error(error);
  return [{ severity: 'error', message: `This is a bug in Heddle: ${String(error)}` }];
}
