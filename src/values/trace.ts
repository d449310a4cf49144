/** Turns the steps of one invocation into text: each source line as it ran, with the values that it gave. */
import type { Span } from '../base/source.ts';
import type { NumberedSite } from '../ir/printing.ts';
import { MOST_VISITS } from '../ir/printing.ts';
import type { Records } from './records.ts';

/** A generated shader can be one enormous line. */
const MOST_CODE_SHOWN = 100;
/** Values start in this column, unless the code is longer. */
const VALUES_COLUMN = 56;

const ENOUGH = `not shown after ${MOST_VISITS} times`;

/** One execution of one line. */
interface Visit {
  readonly span: Span | undefined;
  readonly line: number;
  readonly sites: Set<NumberedSite>;
  readonly notes: string[];
}

export function readTrace(all: Records): string {
  const { records, isCut } = all.log('step');
  const counts = new Map<NumberedSite, number>();
  const visits: Visit[] = [];
  for (const record of records) {
    const { site } = record;
    const count = (counts.get(site) ?? 0) + 1;
    counts.set(site, count);
    const { notes } = visitOf(site, visits);
    const note = count <= MOST_VISITS ? all.spell(record) : notes.includes(ENOUGH) ? '' : ENOUGH;
    if (note) notes.push(note);
  }
  const home = visits.find(({ span }) => span)?.span?.source;
  const lines = visits.map((visit) => spellVisit(visit, visit.span?.source === home));
  return [...lines, ...(isCut ? ['the rest of the trace is not kept'] : [])].map((line) => `${line}\n`).join('');
}

/** The last visit goes on while the line is the same and nothing in it repeats. */
function visitOf(site: NumberedSite, visits: Visit[]): Visit {
  const { span } = site;
  const line = span?.source.position(span.start).line ?? 0;
  const last = visits.at(-1);
  if (!span || last?.line !== line || last.span?.source !== span.source || last.sites.has(site))
    visits.push({ span, line, sites: new Set(), notes: [] });
  const visit = visits[visits.length - 1];
  visit.sites.add(site);
  return visit;
}

function spellVisit({ span, line, notes }: Visit, isAtHome: boolean): string {
  const values = notes.join(', ');
  if (!span) return values;
  const place = isAtHome ? `${line}`.padStart(4) : `${span.source.name}:${line}`;
  const code = span.source.line(line).trim();
  const start = `${place}  ${code.length > MOST_CODE_SHOWN ? `${code.slice(0, MOST_CODE_SHOWN)}…` : code}`;
  return values ? `${start.padEnd(VALUES_COLUMN)}  // ${values}` : start;
}
