/** What glslang prints, as diagnostics. It gives lines and no columns, so the token that it quotes is looked for. */
import type { Diagnostic } from '../base/diagnostics.ts';
import type { Source, Span } from '../base/source.ts';
import { placeProblem } from './tool-log.ts';
import type { SourceFinder } from './tools.ts';

const MESSAGE = /^(ERROR|WARNING): (?:(.+?):(\d+): )?(?:'(.*?)' : )?(.*)$/gm;
const SUMMARY = /^(\d+ compilation errors|compilation terminated)/;

export function parseGlslangLog(log: string, name: string, find: SourceFinder): Diagnostic[] {
  return [...log.matchAll(MESSAGE)].flatMap((match) => {
    const [, level, file = '', line = '', token = '', rest] = match;
    const problem = rest.trim().replace(/\s+/g, ' ');
    if (SUMMARY.test(problem)) return [];
    const severity = level === 'ERROR' ? 'error' : 'warning';
    const text = `${token && `'${token}': `}${problem}`;
    return [
      placeProblem({ severity, text, file, line: Number(line), locate: (...at) => locate(...at, token) }, name, find),
    ];
  });
}

/** The token if the line has it exactly once, and otherwise the whole line. */
function locate(source: Source, lines: readonly RegExpExecArray[], token: string): Span {
  // An unexpected end is reported on the empty line after the last.
  const { 0: text, index: lineStart } = lines.findLast(([each]) => each.trim()) ?? lines[0];
  const escaped = token.replace(/[^\w]/g, '\\$&');
  const found = token ? [...text.matchAll(new RegExp(/^\w+$/.test(token) ? `\\b${token}\\b` : escaped, 'g'))] : [];
  const [from, length] =
    found.length === 1 ? [found[0].index, token.length] : [text.length - text.trimStart().length, text.trim().length];
  return { source, start: lineStart + from, end: lineStart + from + length };
}
