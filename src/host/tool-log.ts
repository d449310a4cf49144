/** What the logs of the outside compilers share: they name a file and a line. */
import type { Diagnostic, Severity } from '../base/diagnostics.ts';
import { diagnostic } from '../base/diagnostics.ts';
import type { Source, Span } from '../base/source.ts';
import type { SourceFinder } from './tools.ts';

export interface LoggedProblem {
  readonly severity: Severity;
  readonly text: string;
  /** As the tool names it, or empty. */
  readonly file: string;
  readonly line: number;
  /** Narrows the line to a span. `lines` are the source's, up to and with that one. */
  readonly locate: (source: Source, lines: readonly RegExpExecArray[]) => Span;
}

/** `name` is that of the main source, and `find` gives the source that the tool has a name for. */
export function placeProblem(problem: LoggedProblem, name: string, find: SourceFinder): Diagnostic {
  const { severity, text, file, line, locate } = problem;
  const source = file ? find(file) : undefined;
  const lines = source ? [...source.text.matchAll(/(?<=^|\n|\r(?!\n))[^\r\n]*/g)] : [];
  // After `#line` there may be no such line.
  const span = source && line >= 1 && line <= lines.length ? locate(source, lines.slice(0, line)) : undefined;
  const place = span ? '' : file ? `${source?.name ?? file}:${line}: ` : `${name}: `;
  return diagnostic(severity, place + text, span);
}
