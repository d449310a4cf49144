/** Gives instructions the spans that `OpLine` names. */
import type { Span } from '../../base/source.ts';
import { Source } from '../../base/source.ts';
import type { Instruction } from './binary.ts';

export type SourceFinder = (file: string) => Source | undefined;

/** The span of each line, without its indentation. */
function linesOf(source: Source): Span[] {
  let offset = 0;
  return source.text.split('\n').map((line) => {
    const start = offset + line.length - line.trimStart().length;
    offset += line.length + 1;
    return { source, start, end: start + line.trim().length };
  });
}

/** Text that the module carries may begin with lines of its compiler's, which then resets the count. */
function withoutPreamble(text: string): string {
  return text.replace(/^(?:\/\/ OpModuleProcessed .*\n)+#line 1\n/, '');
}

class SourceFiles {
  readonly #find: SourceFinder | undefined;
  readonly #files = new Map<number, { name: string; parts: Instruction[]; lines?: Span[] }>();
  #lastParts: Instruction[] = [];

  constructor(find: SourceFinder | undefined) {
    this.#find = find;
  }

  read(instruction: Instruction): void {
    if (instruction.name === 'String') this.#files.set(instruction.word(0), { name: instruction.string(1), parts: [] });
    if (instruction.name === 'Source')
      this.#lastParts = (instruction.length > 3 && this.#files.get(instruction.word(2))?.parts) || [];
    if (instruction.name !== 'String') this.#lastParts.push(instruction);
  }

  span(line: Instruction): Span | undefined {
    const file = this.#files.get(line.word(0)) ?? line.fail(`%${line.word(0)} is not a string`);
    if (!file.lines) {
      const source = this.#find?.(file.name) ?? embeddedSource(file.name, file.parts);
      file.lines = source ? linesOf(source) : [];
    }
    return file.lines[line.word(1) - 1];
  }
}

function embeddedSource(name: string, parts: readonly Instruction[]): Source | undefined {
  const decoder = new TextDecoder();
  const texts = parts.map((part) => decoder.decode(part.bytes(part.name === 'Source' ? 3 : 0), { stream: true }));
  // Damaged text may have lost line breaks, and no line is better than a wrong one.
  const isWhole = parts.length > 0 && texts.every((text) => !text.includes('\ufffd'));
  return isWhole ? new Source(name, withoutPreamble(texts.join(''))) : undefined;
}

/** Gives the instructions that remain once those about sources and lines are gone. */
export function applyLines(instructions: readonly Instruction[], find: SourceFinder | undefined): Instruction[] {
  const files = new SourceFiles(find);
  let span: Span | undefined;
  return instructions.filter((instruction) => {
    const { name } = instruction;
    instruction.span = span;
    if (name === 'Line') span = files.span(instruction);
    else if (name === 'NoLine' || name === 'FunctionEnd') span = undefined;
    else if (name === 'String' || name === 'Source' || name === 'SourceContinued') files.read(instruction);
    else return name !== 'Nop';
    return name === 'FunctionEnd' || name === 'String';
  });
}
