/** The line that says what the last run is doing, or how long it took. */
import type { Timing } from '../protocol.ts';
import { find, make, plural } from './dom.ts';

type State = 'running' | 'stopped' | 'failed' | 'faulty' | 'done';

function formatTime(milliseconds: number): string {
  if (milliseconds < 0.1) return 'under 0.1\u00a0ms';
  if (milliseconds >= 1000) return `${(milliseconds / 1000).toFixed(2)}\u00a0s`;
  return `${milliseconds.toFixed(milliseconds < 100 ? 1 : 0)}\u00a0ms`;
}

export function showStatus(state: State, headline: string, detail = ''): void {
  const status = find('status');
  status.dataset.state = state;
  status.replaceChildren(make('strong', {}, headline), ' ', make('span', {}, detail));
  find<HTMLButtonElement>('stop').disabled = state !== 'running';
}

/** There is a count of findings only under the sanitiser. */
export function showTiming({ first, later, threads }: Timing, findingCount: number | undefined): void {
  const alone = crossOriginIsolated ? 'on 1 thread' : 'on 1 thread (the page is not isolated)';
  const where = threads > 1 ? `on up to ${threads} threads` : alone;
  if (findingCount !== undefined)
    showStatus(
      findingCount > 0 ? 'faulty' : 'done',
      plural(findingCount, 'finding'),
      `in ${formatTime(first)} under the sanitiser, which is far slower than compiled code`,
    );
  else if (later.length === 0) showStatus('done', formatTime(first), `${where}, with compiling`);
  else {
    const detail = `${where}, best of ${later.length + 1} · the first took ${formatTime(first)}, with compiling`;
    showStatus('done', formatTime(Math.min(first, ...later)), detail);
  }
}
