/** A figure is written once, in its own page. What the README shows of it must agree. */
import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { ROOT, tablesOf } from '../../scripts/markdown.js';
import { read } from './pages.js';

test('the chart is what `npm run chart` draws', () => {
  const drawn = execFileSync(process.execPath, ['scripts/chart.js'], { cwd: ROOT, encoding: 'utf8' });
  expect(read('docs/images/speed.svg')).toBe(drawn);
});

test("each of the README's speeds is that of the first row of its name in docs/performance.md", () => {
  const measured = tablesOf('docs/performance.md').flat();
  const headlines = tablesOf('README.md').find(([{ name }]) => name === 'Speed over lavapipe');
  for (const { name, cells } of headlines) expect(measured.find((row) => row.name === name)).toMatchObject({ cells });
});

test("the README's count of conformance cases is that of docs/conformance.md", () => {
  const { Pass, Fail, Skip } = tablesOf('docs/conformance.md')[0].at(-1).cells;
  expect(read('README.md').replace(/\s+/g, ' ')).toContain(`passes ${Pass}, fails ${Fail} and skips ${Skip}`);
});
