/** Draws the README's chart from the first table of docs/performance.md, and prints it as SVG. */
import { tablesOf } from './markdown.js';

const BASELINE = 'lavapipe';
const MEAN_ROW = 'Speed over lavapipe';
/** The shapes differ too, so that the chart does not rely on colour. */
const SERIES = [
  { column: 'wasm', label: 'Heddle on WebAssembly', colour: '#2f81f7', shape: 'm-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0' },
  { column: 'LLVM', label: 'Heddle on LLVM', colour: '#e3761b', shape: 'm-6 0l6-6l6 6l-6 6z' },
  { column: 'pocl-fast', label: 'PoCL', colour: '#8c959f', shape: 'm-4-4h8v8h-8z' },
];
const PLOT = { left: 145, right: 690, top: 70, row: 19 };
const WIDTH = 720;
const STYLE = `
  svg { font: 13px system-ui, sans-serif; --paper: #fff; --ink: #1f2328; --rule: #e1e5ea; }
  @media (prefers-color-scheme: dark) { svg { --paper: #0d1117; --ink: #e6edf3; --rule: #2a313a; } }
  rect { fill: var(--paper); }
  text { fill: var(--ink); dominant-baseline: central; }
  line { stroke: var(--rule); }
  .baseline { stroke: var(--ink); }
  .strong { font-weight: 600; }`;

const numberIn = (cell) => Number(cell.replace(/[,×]/g, ''));

/** The kernels with WebAssembly's best first, and the table's own means. */
function readSpeeds() {
  const [rows] = tablesOf('docs/performance.md');
  const kernels = rows
    .filter(({ cells }) => cells[BASELINE])
    .map(({ name, cells }) => ({
      name,
      speeds: SERIES.map(({ column }) => numberIn(cells[BASELINE]) / numberIn(cells[column])),
    }));
  const { cells } = rows.find(({ name }) => name === MEAN_ROW);
  return {
    kernels: kernels.sort((a, b) => b.speeds[0] - a.speeds[0]),
    mean: { name: 'Geometric mean', speeds: SERIES.map(({ column }) => numberIn(cells[column])) },
  };
}

/** A logarithmic axis with a little room at each end. */
function axisFor(speeds) {
  const [low, high] = [Math.min(1, ...speeds) / 1.25, Math.max(...speeds) * 1.25];
  const ticks = [0.1, 1, 10, 100].flatMap((power) => [1, 3].map((digit) => Number((digit * power).toPrecision(1))));
  return {
    ticks: ticks.filter((tick) => tick >= low && tick <= high),
    place: (speed) => Math.round(PLOT.left + ((PLOT.right - PLOT.left) * Math.log(speed / low)) / Math.log(high / low)),
  };
}

const text = (x, y, anchor, words, kind = 'plain') =>
  `<text x="${x}" y="${y}" text-anchor="${anchor}" class="${kind}">${words}</text>`;
const line = (x1, y1, x2, y2, kind = 'rule') => `<line x1="${x1}" y1="${y1}" x2="${x2}" y2="${y2}" class="${kind}"/>`;
const marker = (x, y, { shape, colour }) => `<path d="M${x} ${y}${shape}" fill="${colour}"/>`;

function drawRow({ name, speeds }, y, { place }, kind) {
  // Heddle's markers come last, so that they show where two coincide.
  const markers = speeds.map((speed, index) => marker(place(speed), y, SERIES[index])).reverse();
  return [text(PLOT.left - 10, y, 'end', name, kind), line(PLOT.left, y, PLOT.right, y), ...markers];
}

function drawTick(tick, bottom, { place }) {
  const x = place(tick);
  return tick === 1
    ? [line(x, PLOT.top - 10, x, bottom, 'baseline'), text(x, bottom + 14, 'middle', BASELINE)]
    : [line(x, PLOT.top - 10, x, bottom), text(x, bottom + 14, 'middle', `${tick}×`)];
}

function drawLegend(series, index) {
  const x = PLOT.left + 6 + index * 200;
  return [marker(x, 42, series), text(x + 12, 42, 'start', series.label)];
}

function drawChart({ kernels, mean }) {
  const axis = axisFor(kernels.flatMap(({ speeds }) => speeds));
  const meanY = PLOT.top + kernels.length * PLOT.row + 8;
  const bottom = meanY + 12;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" viewBox="0 0 ${WIDTH} ${bottom + 32}">`,
    `<style>${STYLE}\n</style>`,
    '<rect width="100%" height="100%" rx="6"/>',
    text(PLOT.left, 18, 'start', `${MEAN_ROW}, on a logarithmic scale. Further right is faster`, 'strong'),
    ...SERIES.flatMap(drawLegend),
    ...axis.ticks.flatMap((tick) => drawTick(tick, bottom, axis)),
    ...kernels.flatMap((kernel, index) => drawRow(kernel, PLOT.top + index * PLOT.row, axis)),
    ...drawRow(mean, meanY, axis, 'strong'),
    '</svg>',
  ].join('\n');
}

console.log(drawChart(readSpeeds()));
