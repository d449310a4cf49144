/** The benchmark's kernels in a page, each checked against its own reference in JavaScript. */
import { readdirSync } from 'node:fs';
import { beforeAll, describe, expect, test } from 'vitest';
import { hasChromium, serve } from '../support/browser.js';
import { FOLDERS, fromRoot, useTab } from './pages.js';

const engine = { settings: { flags: ['threads=2'], architecture: 'cpu' } };

describe.skipIf(!hasChromium)('with no adapter (needs Chromium)', () => {
  const tab = useTab();

  describe.each([true, false])('cross-origin isolated: %s', (isolated) => {
    beforeAll(async () => {
      const server = await serve({ ...FOLDERS, '/bench/': fromRoot('bench') }, { isolated });
      await tab.open(server, '/bench/browser/page.mjs');
      return () => server.close();
    });

    test.each(readdirSync(fromRoot('bench/kernels')))('%s is right', async (kernel) => {
      const message = { command: 'start', args: { engine, kernel, scale: 0.01 } };
      const reply = await tab.run((sent) => globalThis.answer(sent), message);
      expect(reply).toMatchObject({ value: { description: expect.stringContaining('Heddle') } });
    });

    test('they had workers only with isolation', () => {
      expect(tab.page.workers().length > 0).toBe(isolated);
    });
  });
});
