/** What clang prints: diagnostics, and the files that it includes. */
import type { Diagnostic } from '../../base/diagnostics.ts';
import { diagnostic } from '../../base/diagnostics.ts';
import type { Source, Span } from '../../base/source.ts';
import type { SourceFinder } from '../tools.ts';

const MESSAGE = /^(?:(.+?):(\d+):(\d+): )?(?:fatal )?(error|warning|note): (.*)$/gm;
const SEVERITIES = { error: 'error', warning: 'warning', note: 'info' } as const;
/** A dot for each level, then the path as in a C string. */
const INCLUDE = /^\.+ (.+)$/gm;

/** `name` is that of the main source, and `find` gives the source that clang has a name for. */
export function parseClangLog(log: string, name: string, find: SourceFinder): Diagnostic[] {
  return Array.from(log.matchAll(MESSAGE), ([, file = '', line = '', column = '', level, problem]) => {
    const source = file ? find(file) : undefined;
    const span = source && locate(source, Number(line), Number(column));
    const place = span ? '' : file ? `${source?.name ?? file}:${line}: ` : `${name}: `;
    return diagnostic(SEVERITIES[level as keyof typeof SEVERITIES], place + problem, span);
  });
}

export function includedFiles(log: string): string[] {
  return [...new Set(Array.from(log.matchAll(INCLUDE), ([, path]) => path.replace(/\\(.)/g, '$1')))];
}

/** The word at a column, which clang counts in bytes. After `#line` there may be no such line. */
function locate(source: Source, line: number, column: number): Span | undefined {
  const found = [...source.text.matchAll(/(?<=^|\n|\r(?!\n))[^\r\n]*/g)].at(line - 1);
  if (!found || line < 1) return undefined;
  const from = Buffer.from(found[0]).toString('utf8', 0, column - 1).length;
  const start = found.index + from;
  return { source, start, end: start + (/^\w+/.exec(found[0].slice(from))?.[0].length ?? 1) };
}
