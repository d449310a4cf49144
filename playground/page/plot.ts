import uPlot from 'uplot';
import 'uplot/dist/uPlot.min.css';
import type { Output } from '../protocol.ts';
import { make } from './dom.ts';

const MOST_SERIES = 6;
const HEIGHT = 330;

/** Room for the longest label, in pixels. */
const axisWidth = (_: uPlot, labels: string[] | null) =>
  16 + 7.5 * Math.max(2, ...(labels ?? []).map((label) => label?.length ?? 0));

/** A line for each column, against the index. It follows its element's width until the signal aborts. */
export function plotView({ name, columns, rowCount }: Output, signal: AbortSignal): HTMLElement {
  const element = make('div', { className: 'plot', role: 'img', ariaLabel: `A plot of ${name}` });
  const color = (variable: string) => () => getComputedStyle(element).getPropertyValue(variable);
  const axis = { stroke: color('--muted'), grid: { stroke: color('--line'), width: 1 }, ticks: { show: false } };
  const shown = columns.slice(0, MOST_SERIES);
  const series = shown.map(({ name: label }, index) => ({ label, stroke: color(`--series-${index}`), width: 1.75 }));
  const data: uPlot.AlignedData = [
    Float64Array.from({ length: rowCount }, (_, index) => index),
    ...shown.map(({ values }) => Array.from(values, (value) => (Number.isFinite(value) ? value : null))),
  ];
  const options = {
    pxAlign: false,
    scales: { x: { time: false } },
    axes: [axis, { ...axis, size: axisWidth }],
    series: [{ label: 'index' }, ...series],
  };
  let plot: uPlot | undefined;
  const observer = new ResizeObserver(() => {
    const size = { width: element.clientWidth, height: HEIGHT };
    if (size.width === 0 || size.width === plot?.width) return;
    // Drawing changes the element's height, which an observer may not do while it is being told.
    requestAnimationFrame(() => {
      if (plot) plot.setSize(size);
      else if (!signal.aborted) plot = new uPlot({ ...options, ...size }, data, element);
    });
  });
  observer.observe(element);
  matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => plot?.redraw(), { signal });
  signal.addEventListener('abort', () => {
    observer.disconnect();
    plot?.destroy();
  });
  return element;
}
