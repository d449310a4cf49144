/** The code of docs/browser.md, loaded in each of the ways that it describes. */
import { execSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { tokensOf } from '../../scripts/markdown.js';
import { hasChromium, serve } from '../support/browser.js';
import { BLACK, colorsOf, fromRoot, useTab } from './pages.js';

const [main, bundledPage, esbuildCommand, plainPage, headerLines] = tokensOf('docs/browser.md', 'code').map(
  ({ text }) => text,
);
const headers = Object.fromEntries(headerLines.split('\n').map((line) => line.split(': ')));

/** The package is copied, as Vite takes one that is linked for the project's own source. */
function makeProject() {
  const folder = mkdtempSync(join(tmpdir(), 'heddle-page-'));
  for (const path of ['package.json', 'dist/browser'])
    cpSync(fromRoot(path), join(folder, 'node_modules/heddle', path), { recursive: true });
  for (const path of ['node_modules/.bin', 'site']) mkdirSync(join(folder, path));
  symlinkSync(fromRoot('node_modules/.bin/esbuild'), join(folder, 'node_modules/.bin/esbuild'));
  const files = { 'main.js': main, 'index.html': bundledPage, 'site/index.html': bundledPage, 'plain.html': plainPage };
  for (const [path, text] of Object.entries({ ...files, 'package.json': '{}' }))
    writeFileSync(join(folder, path), text);
  return folder;
}

describe.skipIf(!hasChromium)("the manual's triangle appears (needs Chromium)", () => {
  const tab = useTab();
  let root;

  beforeAll(() => {
    root = makeProject();
    return () => rmSync(root, { recursive: true });
  });

  /** Gives whether the page was cross-origin isolated. */
  async function expectTriangle(url) {
    const { page, errors } = tab;
    await page.goto(url);
    const look = async () => {
      const at = colorsOf(await page.screenshot());
      return { colors: [at(158, 100), at(20, 20)], errors };
    };
    const expected = { colors: [[255, 153, 0, 255], BLACK], errors: [] };
    await expect.poll(look, { timeout: 60_000, interval: 300 }).toEqual(expected);
    return page.evaluate('crossOriginIsolated');
  }

  async function expectServed(folder, path = '', options = {}) {
    const server = await serve({ '/': join(root, folder) }, options);
    return expectTriangle(server.url + path).finally(() => server.close());
  }

  test('from a plain module script, under the policy that the manual asks for', async () => {
    const policy = "default-src 'self'; script-src 'self' 'unsafe-inline' 'wasm-unsafe-eval'; worker-src blob:";
    const options = { headers: { ...headers, 'Content-Security-Policy': policy } };
    expect(await expectServed('.', 'plain.html', options)).toBe(true);
  });

  test('from esbuild', async () => {
    execSync(esbuildCommand.replace(/^npx /, 'node_modules/.bin/'), { cwd: root, stdio: 'pipe' });
    expect(await expectServed('site')).toBe(false);
  });

  test("from Vite's server, with the headers that isolate it", async () => {
    const { createServer } = await import('vite');
    const server = { host: '127.0.0.1', port: 0, headers };
    const vite = await createServer({ root, configFile: false, logLevel: 'silent', server });
    onTestFinished(() => vite.close());
    await vite.listen();
    expect(await expectTriangle(vite.resolvedUrls.local[0])).toBe(true);
  });
});
