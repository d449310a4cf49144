// The text form of the results.
import { median } from './statistics.mjs';

const number = (value) => (value >= 100 ? value.toFixed(0) : value.toPrecision(value >= 1 ? 3 : 2));
const pair = ({ min, median }, factor = 1) => `${number(min * factor)} / ${number(median * factor)}`;
const cellText = (cell, factor) => (cell.status === 'ok' ? pair(cell, factor) : cell.status.toUpperCase());
const statusText = ({ status }) => (status === 'ok' ? status : status.toUpperCase());

function speedupText(result) {
  if (!result.missing) return pair(result);
  return `[${result.partial ? `${pair(result.partial)}, ` : ''}${result.missing.length} missing]`;
}

function table(title, rows) {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0)));
  const pad = (text, column) => (column ? text.padStart(widths[column]) : text.padEnd(widths[0]));
  return [title, ...rows.map((row) => row.map(pad).join('   ').trimEnd())].join('\n');
}

export function kernelTable(title, labels, { kernels, speedups }, extraRows = []) {
  return table(title, [
    ['', ...labels],
    ...Object.entries(kernels).map(([name, { cells }]) => [name, ...labels.map((label) => cellText(cells[label]))]),
    ...extraRows,
    [''],
    ['geomean speedup over'],
    ...Object.entries(speedups).map(([name, row]) => [`  ${name}`, ...labels.map((label) => speedupText(row[label]))]),
  ]);
}

/** Says at once which engines failed, and makes the run end as a failure. */
export function reportFailures(cells) {
  for (const [label, { status, detail }] of Object.entries(cells)) {
    if (status === 'ok') continue;
    console.error(`  ${label}: ${status}: ${detail}`);
    process.exitCode = 1;
  }
}

export function startupRow(labels, { kernels }) {
  const times = (label) => Object.values(kernels).flatMap(({ cells }) => cells[label].startup ?? []);
  return ['(start-up, not counted)', ...labels.map(times).map((list) => (list.length ? number(median(list)) : '-'))];
}

export function formatReport({ machine, scale, engines, check, steady, cold, roundTrip, failures }) {
  const labels = Object.keys(engines);
  const statusRow = ([name, { cells }]) => [name, ...labels.map((label) => statusText(cells[label]))];
  return [
    [
      `${machine.cpu}, ${machine.cores} cores, Node ${machine.node}, load ${machine.loadAtStart.toFixed(2)} at the start`,
      ...labels.map((label) => `  ${label}: ${engines[label] ?? 'did not run'}`),
    ].join('\n'),
    check && table(`Correctness at scale ${scale}`, [['', ...labels], ...Object.entries(check.kernels).map(statusRow)]),
    steady && kernelTable(`Steady-state dispatch at scale ${scale}, ms (min / median)`, labels, steady),
    cold &&
      kernelTable('Cold: source text to first finished dispatch, ms (min / median)', labels, cold, [
        startupRow(labels, cold),
      ]),
    roundTrip &&
      table('Round trip of a tiny dispatch, microseconds (min / median)', [
        ['', ...labels],
        ['submit and read back', ...labels.map((label) => cellText(roundTrip.cells[label], 1000))],
      ]),
    failures.length > 0 &&
      ['Failures', ...failures.map((f) => `  ${f.engine}, ${f.kernel} (${f.part}): ${f.status}: ${f.detail}`)].join(
        '\n',
      ),
  ]
    .filter(Boolean)
    .join('\n\n');
}
