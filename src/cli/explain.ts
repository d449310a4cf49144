/** `heddle explain`: the source, with what the optimiser found beside each line. */
import type { EntryPointReport, LoopReport } from '../api/explain.ts';
import { explainModule } from '../api/explain.ts';
import type { Source } from '../base/source.ts';
import { findComputeEntryPoint } from '../compiler/shader.ts';
import type { Assignments } from './arguments.ts';
import type { DataSource } from './data.ts';
import type { PipelineOptions } from './shader-file.ts';
import { readShaderFile } from './shader-file.ts';
import { uniformValues } from './uniforms.ts';

export interface ExplainOptions extends PipelineOptions {
  readonly bind?: Assignments<DataSource>;
  readonly json?: boolean;
}

/** Notes start here at the latest; those of a longer line go below it. */
const LAST_NOTE_COLUMN = 72;

export async function explain(path: string, options: ExplainOptions): Promise<void> {
  const { module } = await readShaderFile(path, options);
  const report = explainModule(module, {
    entry: options.entry,
    constants: Object.fromEntries(options.constant ?? []),
    uniforms: uniformValues('explain', module, options.bind),
  });
  const format = (entryPoint: EntryPointReport): string =>
    formatEntryPoint(path, findComputeEntryPoint(module, entryPoint.name).span?.source, entryPoint);
  console.log(options.json ? JSON.stringify(report, null, 2) : report.entryPoints.map(format).join('\n\n'));
}

function describeTrips({ tripCount, maxTripCount }: LoopReport): string {
  const most = tripCount ?? maxTripCount;
  if (most === null) return 'trips unknown';
  return `${tripCount === null ? 'at most ' : ''}${most} ${most === 1 ? 'trip' : 'trips'}`;
}

function describeLoop(loop: LoopReport): string {
  const variables = [...loop.inductionVariables, ...loop.varyingInductionVariables].map(
    ({ name, init, operation, step }) =>
      `; ${name} from ${init}, step ${operation === '+' ? '' : `${operation} `}${step}`,
  );
  return `loop: ${describeTrips(loop)}${loop.unrolled ? ', unrolled' : ''}${variables.join('')}`;
}

interface Note {
  readonly file?: string | undefined;
  readonly line: number;
  readonly text: string;
}

function notesOf({ loops, accesses }: EntryPointReport): Note[] {
  return [
    ...loops.map((loop) => ({ file: loop.file, line: loop.line, text: describeLoop(loop) })),
    ...accesses.map(({ file, line, variable, kind, operation }) => ({
      file,
      line,
      text: `${variable}: ${kind} ${operation}`,
    })),
  ];
}

/** Notes on an included file, or on SPIR-V without its source, are listed at the end. */
function formatEntryPoint(path: string, source: Source | undefined, entryPoint: EntryPointReport): string {
  const notes = notesOf(entryPoint);
  const isShown = ({ file, line }: Note): boolean => source !== undefined && file === undefined && line > 0;
  const listed = notes
    .filter((note) => !isShown(note))
    .map(({ file = path, line, text }) => `${file}${line > 0 ? `:${line}` : ''}: ${text}`);
  return [
    `${path}: entry point '${entryPoint.name}'`,
    `Inlined uniforms: ${entryPoint.inlinedUniforms.join(', ') || 'none'}`,
    '',
    ...(source ? annotate(source, notes.filter(isShown)) : []),
    ...listed,
  ].join('\n');
}

function annotate(source: Source, all: readonly Note[]): string[] {
  const notes = new Map<number, Set<string>>();
  for (const { line, text } of all) notes.set(line, (notes.get(line) ?? new Set<string>()).add(text));
  const lineCount = source.position(source.text.trimEnd().length).line;
  const gutter = String(lineCount).length;
  const textOf = (line: number): string => source.line(line).replaceAll('\t', '  ').trimEnd();
  const widest = [...notes.keys()].reduce((width, line) => Math.max(width, textOf(line).length), 0);
  const column = Math.min(widest, LAST_NOTE_COLUMN);
  const rows: string[] = [];
  for (let line = 1; line <= lineCount; line++) {
    const text = textOf(line);
    const beside = [...(notes.get(line) ?? [])].map((note) => `  <- ${note}`);
    const first = text.length <= column ? (beside.shift() ?? '') : '';
    rows.push(`${String(line).padStart(gutter)} | ${text.padEnd(column)}${first}`.trimEnd());
    for (const note of beside) rows.push(`${' '.repeat(gutter)} | ${' '.repeat(column)}${note}`);
  }
  return rows;
}
