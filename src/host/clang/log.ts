/** What clang prints: diagnostics, and the files that it includes. */
import type { Diagnostic } from '../../base/diagnostics.ts';
import type { Source, Span } from '../../base/source.ts';
import { placeProblem } from '../tool-log.ts';
import type { SourceFinder } from '../tools.ts';

const MESSAGE = /^(?:(.+?):(\d+):(\d+): )?(?:fatal )?(error|warning|note): (.*)$/gm;
const SEVERITIES = { error: 'error', warning: 'warning', note: 'info' } as const;
/** A dot for each level, then the path as in a C string. */
const INCLUDE = /^\.+ (.+)$/gm;

export function parseClangLog(log: string, name: string, find: SourceFinder): Diagnostic[] {
  return Array.from(log.matchAll(MESSAGE), ([, file = '', line = '', column = '', level, text]) => {
    const severity = SEVERITIES[level as keyof typeof SEVERITIES];
    return placeProblem(
      { severity, text, file, line: Number(line), locate: (...at) => locate(...at, Number(column)) },
      name,
      find,
    );
  });
}

export function includedFiles(log: string): string[] {
  return [...new Set(Array.from(log.matchAll(INCLUDE), ([, path]) => path.replace(/\\(.)/g, '$1')))];
}

/** The word at a column, which clang counts in bytes. */
function locate(source: Source, lines: readonly RegExpExecArray[], column: number): Span {
  const found = lines[lines.length - 1];
  const from = Buffer.from(found[0]).toString('utf8', 0, column - 1).length;
  const start = found.index + from;
  return { source, start, end: start + (/^\w+/.exec(found[0].slice(from))?.[0].length ?? 1) };
}
