/** One small application, with Heddle in its node_modules, through each bundler with no configuration. */
import { cpSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import * as esbuild from 'esbuild';
import * as vite from 'vite';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { hasChromium, launchChromium, openPage, serve } from '../support/browser.js';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const ISOLATION = { 'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp' };

const PAGE = '<!doctype html><link rel="icon" href="data:,"><script type="module" src="./main.js"></script>';
const PROGRAM = `
  import 'heddle/register';
  import { compile, translate } from 'heddle';
  import { graph } from 'heddle/graph';
  import { globals } from 'heddle/webgpu';

  const source = \`
    @group(0) @binding(0) var<storage, read_write> data: array<u32>;
    @compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) {
      while (data[id.x] % 2 == 0) { data[id.x] /= 2; }
    }\`;

  async function main() {
    const data = Uint32Array.of(12, 40, 7);
    await (await compile(source)).kernel().run({ data }, { workgroups: [3] });
    const double = await compile(graph({ inputs: { x: 'float' } }, (n, { x }) => n.add({ a: x, b: x })));
    const device = await (await navigator.gpu.requestAdapter()).requestDevice();
    return {
      odd: [...data],
      doubled: double.function().call({ x: 21 }),
      isTranslated: (await translate(source, { to: 'hlsl' })).includes('numthreads'),
      device: [device instanceof globals.GPUDevice, device.constructor.name],
    };
  }

  globalThis.outcome = main();`;

describe.skipIf(!hasChromium)('the browser build in an application (needs Chromium)', () => {
  let browser, root;

  beforeAll(async () => {
    root = realpathSync(mkdtempSync(join(tmpdir(), 'heddle-application-')));
    for (const path of ['package.json', 'dist/package.json', 'dist/browser'])
      cpSync(join(ROOT, path), join(root, 'node_modules/heddle', path), { recursive: true });
    writeFileSync(join(root, 'index.html'), PAGE);
    writeFileSync(join(root, 'main.js'), PROGRAM);
    browser = await launchChromium();
  }, 60_000);

  afterAll(async () => {
    await browser.close();
    rmSync(root, { recursive: true, force: true });
  });

  /** The kernel has no bound, so it runs on workers, whose program is the text of functions that have been bundled. */
  async function expectToRun(url) {
    const { page, errors } = await openPage(browser, url);
    onTestFinished(() => page.close());
    const outcome = { odd: [3, 5, 7], doubled: 42, isTranslated: true, device: [true, 'GPUDevice'] };
    expect(await page.evaluate('outcome')).toEqual(outcome);
    expect(page.workers().length).toBeGreaterThan(0);
    expect(errors).toEqual([]);
  }

  async function expectFolderToRun(folder) {
    const server = await serve({ '/': folder }, { isolated: true });
    onTestFinished(() => server.close());
    await expectToRun(server.url);
  }

  test("runs from Vite's server", async () => {
    const options = { host: '127.0.0.1', port: 0, headers: ISOLATION, hmr: false, watch: null };
    const server = await vite.createServer({ root, configFile: false, logLevel: 'error', server: options });
    onTestFinished(() => server.close());
    await server.listen();
    await expectToRun(server.resolvedUrls.local[0]);
  });

  test("runs from Vite's build", async () => {
    await vite.build({ root, configFile: false, logLevel: 'error' });
    await expectFolderToRun(join(root, 'dist'));
  });

  test.each([
    ['as one script', {}],
    ['split, minified and with names kept', { format: 'esm', splitting: true, minify: true, keepNames: true }],
  ])('runs from esbuild, %s', async (_, options) => {
    const outdir = mkdtempSync(join(root, 'out-'));
    const { warnings } = await esbuild.build({
      entryPoints: [join(root, 'main.js')],
      bundle: true,
      outdir,
      ...options,
    });
    expect(warnings).toEqual([]);
    writeFileSync(join(outdir, 'index.html'), PAGE);
    await expectFolderToRun(outdir);
  });
});
