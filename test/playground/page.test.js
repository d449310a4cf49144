/** The page in Chromium, as a user meets it. What a worker makes of a shader is in running.test.js. */
import { fileURLToPath } from 'node:url';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { hasChromium, launchChromium, openPage, serve } from '../support/browser.js';
import { startPlayground } from './command.js';

const FOLDER = fileURLToPath(new URL('../../dist/playground', import.meta.url));

const kernel = (body, type = 'f32') => `@group(0) @binding(0) var<storage, read_write> data: array<${type}>;
@compute @workgroup_size(4)
fn main(@builtin(global_invocation_id) id: vec3u) {
  ${body}
}`;

describe.skipIf(!hasChromium)('the playground (needs Chromium)', () => {
  let browser, server, page, errors;

  beforeAll(async () => {
    server = await startPlayground();
    browser = await launchChromium();
    await visit(`${server.url}#own`);
  }, 120_000);
  afterEach(() => expect(errors).toEqual([]));
  afterAll(() => Promise.all([browser?.close(), server?.close()]), 120_000);

  async function visit(url) {
    await page?.close();
    ({ page, errors } = await openPage(browser, url, { viewport: { width: 900, height: 500 } }));
    page.setDefaultTimeout(60_000);
  }

  const eventually = (read) => expect.poll(read, { timeout: 60_000, interval: 200 });
  const texts = (selector) => page.locator(selector).allTextContents();
  const cells = () => texts('#outputs td');
  const field = (name) => page.locator(`label:has(span:text-matches("^${name}")) textarea`);
  const press = (name) => page.press(`:is(button, a):text-is("${name}")`, 'Enter');
  const state = (name) => page.waitForSelector(`#status[data-state=${name}]`, { state: 'attached' });

  async function type(source) {
    await page.focus('#editor .cm-content');
    await page.keyboard.press('ControlOrMeta+A');
    await page.keyboard.insertText(source);
  }

  async function open(name) {
    await press(name);
    await page.waitForSelector(`a[aria-current]:text-is("${name}")`);
  }

  const pixelsAt = (...points) =>
    page.$eval(
      '.picture canvas',
      (canvas, points) => points.map(([x, y]) => [...canvas.getContext('2d').getImageData(x, y, 1, 1).data]),
      points,
    );

  async function stopsEndlessShader() {
    await type(kernel('while (data[0] != 7) { data[1] += 1; }', 'u32'));
    await state('running');
    // It still answers meanwhile.
    await press('WGSL');
    await eventually(() => page.textContent('#code')).toContain('7u');
    await press('Result');
    await state('running');
    await press('Stop');
    await state('stopped');
    // Only the one that checks and translates is left.
    await eventually(() => page.workers().length).toBe(1);
    await field('Invocations').fill('4');
    await type(kernel('data[id.x] += 10;', 'u32'));
    await eventually(cells).toEqual(['10', '11', '12', '13']);
  }

  test('plots a first result, with its time', async () => {
    await page.waitForSelector('.plot canvas');
    expect(await page.textContent('#status')).toMatch(/[\d.]+\sm?s on (up to )?\d+ threads?,/);
    expect(await page.evaluate('crossOriginIsolated')).toBe(true);
  });

  test('runs an edit, with edited inputs', async () => {
    await type(kernel('data[id.x] = data[id.x] * 2 + 0.1;'));
    await field('Invocations').fill('4');
    await eventually(cells).toEqual(['0.1', '2.1', '4.1', '6.1']);
    await field('data').fill('[5, 6, 7, 8]');
    await eventually(cells).toEqual(['10.1', '12.1', '14.1', '16.1']);
    expect(await texts('#editor .note')).toEqual(['data: contiguous write', 'data: contiguous read']);
  });

  test('keeps edits across a reload', async () => {
    await page.reload();
    await eventually(cells).toEqual(['10.1', '12.1', '14.1', '16.1']);
  });

  test('marks an error at its place, and leads there', async () => {
    await type(kernel('/* 🧵 */ data[id.x] = missing;'));
    await eventually(() => texts('.cm-lintRange-error')).toEqual(['missing']);
    expect(await texts('#problems li')).toEqual([expect.stringMatching(/^4:25.*'missing'/)]);
    await press('4:25');
    await page.keyboard.insertText('3');
    await eventually(cells).toEqual(['3', '3', '3', '3']);
    expect(await texts('#problems li')).toEqual([]);
  });

  test('explains and translates, by keyboard', async () => {
    await page.focus('#tab-result');
    await page.keyboard.press('ArrowRight');
    expect(await page.innerText('#panel')).toContain('data: contiguous write');
    const signs = [
      'fn @main',
      'kernel @',
      '@compute',
      'local_size_x = 4',
      '[numthreads(4, 1, 1)]',
      'kernel void',
      '__global__',
      'OpEntryPoint',
    ];
    for (const sign of signs) {
      await page.keyboard.press('ArrowRight');
      const download = () => page.$eval('#download', (link) => link.hidden || link.download);
      await eventually(download).toMatch(/\./);
      // The view holds only the lines that are in sight.
      await eventually(async () => {
        const text = await page.textContent('#code');
        await page.$eval('#code .cm-scroller', (scroller) => scroller.scrollBy(0, 600));
        return text;
      }).toContain(sign);
    }
    await page.keyboard.press('ArrowRight');
    await page.waitForSelector('#result');
  });

  test('keeps markup as text', async () => {
    const markup = '<img id=planted src=x>';
    const name = JSON.stringify(markup);
    const graph = (value) =>
      `{ "version": 1, "name": ${name}, "inputs": { ${name}: { "type": "float" } },
         "nodes": { "twice": { "type": "add", "inputs": { "a": { "input": ${name} }, "b": ${value} } } },
         "outputs": { ${name}: { "value": { "node": "twice", "socket": "value" } }, "one": { "value": 1 } } }`;
    await type(graph(`{ "input": ${name} }`));
    await eventually(cells).toEqual(['0', '0.5', '1', '1.5', '1', '1', '1', '1']);
    for (const part of ['#outputs h2', '#outputs thead', '#fields'])
      expect(await page.textContent(part)).toContain(markup);
    await page.click('#outputs button:text-is("Plot")');
    expect(await page.textContent('.u-legend')).toContain(markup);
    expect(await page.locator('#planted').count()).toBe(0);

    await type(graph(`{ "node": ${name}, "socket": "value" }`));
    await eventually(() => texts('.cm-lintRange-error')).toEqual(['"b"']);
    for (const part of ['#problems', '#status']) expect(await page.textContent(part)).toContain(markup);
    expect(await page.locator('#planted').count()).toBe(0);
  });

  test('shows findings at their lines, and printed text, until the bugs are mended', async () => {
    await open('Find the bugs');
    await eventually(() => page.textContent('#status')).toContain('2 findings');
    expect(await texts('.cm-line:has-text("tile[8 - i]") .note')).toEqual(['out-of-bounds', 'race']);
    expect(await texts('#problems li')).toContainEqual(expect.stringMatching(/^18:20.*index 8 of 'tile'/));
    expect(await page.textContent('.printed pre')).toContain('group = 1, tile = [8, 9, 10, 11, 12, 13, 14, 15]');
    await press('18:20');
    await page.keyboard.insertText('tile[7 - i]');
    await page.keyboard.press('Home');
    await page.keyboard.insertText('workgroupBarrier(); ');
    await eventually(() => page.textContent('#status')).toContain('0 findings');
    expect((await cells()).join()).toBe('7,6,5,4,3,2,1,0,15,14,13,12,11,10,9,8');
  });

  test('keeps edits across examples, and can undo a reset', async () => {
    await open('Your own');
    expect(await page.textContent('#editor')).toContain('twice');
    await press('Reset');
    expect(await page.textContent('#editor')).not.toContain('twice');
    await page.press('#editor .cm-content', 'ControlOrMeta+Z');
    expect(await page.textContent('#editor')).toContain('twice');
  });

  test('paints a fragment shader', async () => {
    await type(
      '@fragment fn main(@location(0) uv: vec2f) -> @location(0) vec4f { return vec4f(step(vec2f(0.5), uv), 0.2, 1); }',
    );
    await page.waitForSelector('.picture canvas');
    expect(await pixelsAt([639, 0], [0, 399])).toEqual([
      [255, 0, 51, 255],
      [0, 255, 51, 255],
    ]);
  });

  test('stops an endless shader on many threads', stopsEndlessShader);

  test('runs and stops from a static server, under a path and without isolation', async () => {
    const host = await serve({ '/some/where/': FOLDER });
    try {
      await visit(`${host.url}some/where/#own`);
      await state('done');
      expect(await page.textContent('#status')).toContain('on 1 thread (the page is not isolated)');
      await stopsEndlessShader();
      expect(host.requested.filter((path) => !path.startsWith('/some/where/'))).toEqual([]);
    } finally {
      await host.close();
    }
  });
});
