/** What the optimiser sees in a kernel, as notes and as a list. */
import type { AccessReport, EntryPointReport, LoopReport } from '../../src/api/index.ts';
import { make, plural } from './dom.ts';
import type { Note } from './notes.ts';
import { badgeOf } from './notes.ts';

const ACCESSES: Record<AccessReport['kind'], Pick<Note, 'tone'> & { meaning: string }> = {
  uniform: { tone: 'fast', meaning: 'All lanes use one address, so this is done once for them all.' },
  contiguous: { tone: 'fast', meaning: 'Neighbouring lanes use neighbouring words: one vector at a time.' },
  strided: { tone: 'plain', meaning: 'The lanes’ addresses are evenly spaced, with gaps between them.' },
  scattered: { tone: 'slow', meaning: 'Each lane has an address of its own, which is the slowest kind.' },
};

interface Remark extends Note {
  readonly meaning: string;
}

function describeLoop(loop: LoopReport): Remark {
  const { line, tripCount, maxTripCount, unrolled } = loop;
  const most = tripCount ?? maxTripCount;
  const trips = most === null ? 'trips unknown' : `${tripCount === null ? 'at most ' : ''}${plural(most, 'trip')}`;
  const counters = [...loop.inductionVariables, ...loop.varyingInductionVariables].map(
    ({ name, init, operation, step }) => `${name} starts at ${init} and steps by ${operation} ${step}.`,
  );
  const meaning = counters.join(' ') || 'It has no counter that steps evenly.';
  return { line, text: `loop: ${trips}${unrolled ? ', unrolled' : ''}`, tone: 'plain', meaning };
}

function remarksOf({ loops, accesses }: EntryPointReport): Remark[] {
  const all = [
    ...loops.map(describeLoop),
    ...accesses.map(({ line, variable, kind, operation }) => ({
      line,
      text: `${variable}: ${kind} ${operation}`,
      ...ACCESSES[kind],
    })),
  ];
  const distinct = new Map(all.map((remark) => [`${remark.line} ${remark.text}`, remark]));
  return [...distinct.values()].sort((a, b) => a.line - b.line);
}

/** Uniform reads are many and cost next to nothing, so only the list has them. */
export function notesOf(report: EntryPointReport | undefined): Note[] {
  return report ? remarksOf(report).filter(({ text }) => !text.endsWith(': uniform read')) : [];
}

export function explanationView(report: EntryPointReport | undefined, showLine: (line: number) => void): HTMLElement[] {
  if (!report) return [make('p', { className: 'message' }, 'Explain needs a compute kernel without errors.')];
  const items = remarksOf(report).map((remark) => {
    const place = make('button', { className: 'place', onclick: () => showLine(remark.line) }, `line ${remark.line}`);
    return make('li', {}, place, make('div', {}, badgeOf(remark), make('p', {}, remark.meaning)));
  });
  const uniforms = report.inlinedUniforms.map((path) => make('code', { className: 'note plain' }, path));
  return [
    make('h2', {}, 'Specialised on'),
    make('p', {}, 'A kernel that runs often is compiled again with these values as constants.'),
    make('div', { className: 'badges' }, ...(uniforms.length > 0 ? uniforms : ['None'])),
    make('h2', {}, 'Loops and memory'),
    make('p', {}, 'Each invocation is one lane of a SIMD vector.'),
    make('ul', { className: 'remarks' }, ...items),
  ];
}
