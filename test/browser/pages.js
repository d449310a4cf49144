/** What the tests of pages share. They run the build in dist/browser. */
import { fileURLToPath } from 'node:url';
import { PNG } from 'pngjs';
import { beforeAll, expect } from 'vitest';
import { launchChromium, openPage, serve } from '../support/browser.js';

export const fromRoot = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

export const FOLDERS = { '/heddle/': fromRoot('dist/browser'), '/fixtures/': fromRoot('test/browser/fixtures') };

export const [RED, GREEN, BLUE, BLACK, CLEAR] = [
  [255, 0, 0, 255],
  [0, 255, 0, 255],
  [0, 0, 255, 255],
  [0, 0, 0, 255],
  [0, 0, 0, 0],
];

/**
 * One tab for the tests of a suite, since a new one costs more than most tests do. `errors` are those that it has not
 * caught, and `run` evaluates a function and fails if there are any.
 */
export function useTab(options) {
  const tab = {
    async run(action, argument) {
      const result = await tab.page.evaluate(action, argument);
      expect(tab.errors.splice(0)).toEqual([]);
      return result;
    },
    /** An empty page that has imported the module. By default that sets the global `kit`. */
    async open(server = tab.server, module = '/fixtures/drawing.js') {
      await tab.page.goto(`${server.url}blank.html`);
      await tab.run(`import('${module}').then(() => {})`);
    },
  };
  beforeAll(async () => {
    const [browser, server] = await Promise.all([launchChromium(options), serve(FOLDERS)]);
    Object.assign(tab, { server }, await openPage(browser, 'about:blank', { viewport: { width: 320, height: 170 } }));
    return () => Promise.all([browser.close(), server.close()]);
  });
  return tab;
}

/** Gives the colour at a place in a PNG file. */
export function colorsOf(file) {
  const { data, width } = PNG.sync.read(file);
  return (x, y) => [...data.subarray(4 * (y * width + x), 4 * (y * width + x + 1))];
}
