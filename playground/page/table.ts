import { formatNumber } from '../../src/formats/json.ts';
import { SCALARS } from '../../src/ir/types.ts';
import type { Output } from '../protocol.ts';
import { make, plural } from './dom.ts';

const ROWS_IN_PAGE = 100;
const MOST_COLUMNS = 64;

export function tableView({ name, columns: all, rowCount }: Output): HTMLElement {
  const columns = all.slice(0, MOST_COLUMNS);
  const body = make('tbody');
  const rowAt = (row: number) => {
    const cells = columns.map(({ type, values }) => make('td', {}, formatNumber(SCALARS[type], values[row])));
    return make('tr', {}, make('th', { scope: 'row' }, `${row}`), ...cells);
  };
  const showFrom = (first: number) => {
    const length = Math.min(ROWS_IN_PAGE, rowCount - first);
    body.replaceChildren(...Array.from({ length }, (_, index) => rowAt(first + index)));
  };
  showFrom(0);

  const titles = ['index', ...columns.map((column) => column.name)].map((title) => make('th', { scope: 'col' }, title));
  const table = make('table', { ariaLabel: name }, make('thead', {}, make('tr', {}, ...titles)), body);
  const start = make('input', { type: 'number', min: '0', max: `${rowCount - 1}`, value: '0' });
  start.oninput = () => showFrom(Math.max(0, Math.min(Math.floor(start.valueAsNumber) || 0, rowCount - 1)));
  const footer = make('p', { className: 'caption' }, plural(rowCount, 'row'));
  if (all.length > columns.length) footer.append(`, and the first ${columns.length} of ${all.length} columns`);
  if (rowCount > ROWS_IN_PAGE) footer.append(make('label', {}, `, shown ${ROWS_IN_PAGE} at a time from `, start));
  return make('div', {}, make('div', { className: 'table', tabIndex: 0 }, table), footer);
}
