/** `heddle explain`: the source, with what the optimiser found beside each line. */
import type { EntryPointReport, LoopReport } from '../api/explain.ts';
import { explain as explainSource } from '../api/explain.ts';
import type { BindingValue } from '../api/index.ts';
import { Source } from '../base/source.ts';
import type { Assignments } from './arguments.ts';
import { UsageError } from './arguments.ts';
import type { DataSource } from './data.ts';
import { jsonValueOf } from './data.ts';
import type { PipelineOptions } from './shader-file.ts';
import { readShaderText } from './shader-file.ts';

export interface ExplainOptions extends PipelineOptions {
  readonly bind?: Assignments<DataSource>;
  readonly json?: boolean;
}

/** Notes start here at the latest; those of a longer line go below it. */
const LAST_NOTE_COLUMN = 72;

export async function explain(path: string, options: ExplainOptions): Promise<void> {
  const source = new Source(path, readShaderText(path, options));
  const report = await explainSource(source.text, {
    name: path,
    entry: options.entry,
    constants: Object.fromEntries(options.constant ?? []),
    uniforms: Object.fromEntries([...(options.bind ?? [])].map(([name, data]) => [name, uniformValue(name, data)])),
  });
  if (options.json) console.log(JSON.stringify(report, null, 2));
  else console.log(report.entryPoints.map((entryPoint) => formatEntryPoint(source, entryPoint)).join('\n\n'));
}

function uniformValue(name: string, data: DataSource): BindingValue {
  const value = jsonValueOf(data, name);
  if (value === undefined) throw new UsageError(`explain takes the value of '${name}' as JSON or a .json file`);
  // `explain` checks it against the uniform's type.
  return value as BindingValue;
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

function notesByLine({ loops, accesses }: EntryPointReport): Map<number, Set<string>> {
  const notes = new Map<number, Set<string>>();
  const add = (line: number, note: string): unknown =>
    notes.set(line, (notes.get(line) ?? new Set<string>()).add(note));
  for (const loop of loops) add(loop.line, describeLoop(loop));
  for (const { line, variable, kind, operation } of accesses) add(line, `${variable}: ${kind} ${operation}`);
  return notes;
}

function formatEntryPoint(source: Source, entryPoint: EntryPointReport): string {
  const notes = notesByLine(entryPoint);
  const lineCount = source.position(source.text.trimEnd().length).line;
  const gutter = String(lineCount).length;
  const textOf = (line: number): string => source.line(line).replaceAll('\t', '  ').trimEnd();
  const widest = [...notes.keys()].reduce((width, line) => Math.max(width, textOf(line).length), 0);
  const column = Math.min(widest, LAST_NOTE_COLUMN);
  const rows = [
    `${source.name}: entry point '${entryPoint.name}'`,
    `Inlined uniforms: ${entryPoint.inlinedUniforms.join(', ') || 'none'}`,
    '',
  ];
  for (let line = 1; line <= lineCount; line++) {
    const text = textOf(line);
    const beside = [...(notes.get(line) ?? [])].map((note) => `  <- ${note}`);
    const first = text.length <= column ? (beside.shift() ?? '') : '';
    rows.push(`${String(line).padStart(gutter)} | ${text.padEnd(column)}${first}`.trimEnd());
    for (const note of beside) rows.push(`${' '.repeat(gutter)} | ${' '.repeat(column)}${note}`);
  }
  return rows.join('\n');
}
