/** What glslang prints, as diagnostics. It gives lines and no columns, so the token that it quotes is looked for. */
import type { Diagnostic } from '../base/diagnostics.ts';
import { diagnostic } from '../base/diagnostics.ts';
import type { Source, Span } from '../base/source.ts';

const MESSAGE = /^(ERROR|WARNING): (?:(.+?):(\d+): )?(?:'(.*?)' : )?(.*)$/gm;
const SUMMARY = /^(\d+ compilation errors|compilation terminated)/;

/** `name` is that of the main source, and `find` gives the source that glslang has a name for. */
export function parseGlslangLog(log: string, name: string, find: (file: string) => Source | undefined): Diagnostic[] {
  return [...log.matchAll(MESSAGE)].flatMap((match) => {
    const [, level, file = '', line = '', token = '', rest] = match;
    const problem = rest.trim().replace(/\s+/g, ' ');
    if (SUMMARY.test(problem)) return [];
    const source = file ? find(file) : undefined;
    const span = source && locate(source, Number(line), token);
    const place = span ? '' : file ? `${source?.name ?? file}:${line}: ` : `${name}: `;
    const message = `${place}${token && `'${token}': `}${problem}`;
    return [diagnostic(level === 'ERROR' ? 'error' : 'warning', message, span)];
  });
}

/** The token if the line has it exactly once, and otherwise the whole line. After `#line` there may be no such line. */
function locate(source: Source, line: number, token: string): Span | undefined {
  const lines = [...source.text.matchAll(/(?<=^|\n|\r(?!\n))[^\r\n]*/g)];
  if (line < 1 || line > lines.length) return undefined;
  // An unexpected end is reported on the empty line after the last.
  const { 0: text, index: lineStart } = lines.slice(0, line).findLast(([each]) => each.trim()) ?? lines[0];
  const escaped = token.replace(/[^\w]/g, '\\$&');
  const found = token ? [...text.matchAll(new RegExp(/^\w+$/.test(token) ? `\\b${token}\\b` : escaped, 'g'))] : [];
  const [from, length] =
    found.length === 1 ? [found[0].index, token.length] : [text.length - text.trimStart().length, text.trim().length];
  return { source, start: lineStart + from, end: lineStart + from + length };
}
