import type { Span } from './source.ts';

export type Severity = 'error' | 'warning' | 'info';

/** A message about a place in a source. Without a place, `line` and `column` are 0. */
export interface Diagnostic {
  readonly severity: Severity;
  readonly message: string;
  readonly file?: string;
  readonly line: number;
  readonly column: number;
  /** In UTF-16 code units. */
  readonly offset: number;
  readonly length: number;
  readonly sourceLine?: string;
}

/** The stable codes of {@link HeddleError}. */
export type ErrorCode =
  | 'invalid-shader'
  | 'invalid-constant'
  | 'invalid-binding'
  | 'invalid-argument'
  | 'invalid-data'
  | 'unsupported'
  | 'limit-exceeded'
  | 'missing-tool'
  | 'file-error'
  | 'out-of-memory'
  | 'findings'
  | 'assertion-failed'
  | 'aborted'
  | 'worker-failed'
  | 'device-failed';

/** Every failure that is the input's or the environment's fault. Anything else that is thrown is a bug in Heddle. */
export class HeddleError extends Error {
  override readonly name = 'HeddleError';
  readonly code: ErrorCode;
  readonly diagnostics: readonly Diagnostic[];

  constructor(code: ErrorCode, problem: string | readonly Diagnostic[], options?: ErrorOptions) {
    super(typeof problem === 'string' ? problem : problem.map(formatDiagnostic).join('\n'), options);
    this.code = code;
    this.diagnostics = typeof problem === 'string' ? [diagnostic('error', problem)] : problem;
  }
}

export function diagnostic(severity: Severity, message: string, span?: Span): Diagnostic {
  if (!span) return { severity, message, line: 0, column: 0, offset: 0, length: 0 };
  const { source, start, end } = span;
  const { line, column } = source.position(start);
  const sourceLine = source.line(line);
  return { severity, message, file: source.name, line, column, offset: start, length: end - start, sourceLine };
}

/** An error with one message, at a place if one is known. */
export function errorAt(code: ErrorCode, message: string, span?: Span): HeddleError {
  return new HeddleError(code, span ? [diagnostic('error', message, span)] : message);
}

/** Generated shaders can be one enormous line, so only this much is shown on each side of the place. */
const EXCERPT_REACH = 100;

/** `file:line:column: severity: message`, then the source line with the place underlined. */
export function formatDiagnostic({ severity, message, file, line, column, length, sourceLine }: Diagnostic): string {
  if (sourceLine === undefined) return `${severity}: ${message}`;
  const from = Math.max(0, column - 1 - EXCERPT_REACH);
  const excerpt = sourceLine.slice(from, column - 1 + EXCERPT_REACH);
  const before = excerpt.slice(0, column - 1 - from);
  const underline = '^'.repeat(Math.max(1, Math.min(length, excerpt.length - before.length)));
  const indent = before.replace(/[^\t]/gu, ' ');
  return `${file}:${line}:${column}: ${severity}: ${message}\n  ${excerpt}\n  ${indent}${underline}`;
}
