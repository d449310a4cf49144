import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';
import { PNG } from 'pngjs';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { hasChromium, launchChromium, serve } from '../support/browser.js';

const FOLDERS = {
  '/heddle/': fileURLToPath(new URL('../../dist/browser', import.meta.url)),
  '/test/': fileURLToPath(new URL('..', import.meta.url)),
};

function collatz(length) {
  return Array.from({ length }, (_, index) => {
    let count = 0;
    for (let n = index + 1; n !== 1; n = n % 2 === 1 ? 3 * n + 1 : n / 2) count++;
    return count;
  });
}

const STEPS = collatz(4096);

let browser;

/** `run(name, ...inputs)` runs one of library-cases.js. `before` is a script for the page, ahead of Heddle. */
async function open({ isolated, policy, inWorker, before }) {
  const server = await serve(FOLDERS, { isolated, headers: policy ? { 'Content-Security-Policy': policy } : {} });
  const page = await browser.newPage();
  const [errors, messages] = [[], []];
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('console', (message) => messages.push(message));
  if (before) await page.addInitScript(before);
  await page.goto(`${server.url}blank.html`);
  // As text, since the test runner rewrites `import()` in functions.
  const inPage = (call) => `import('/test/browser/library-cases.js').then((cases, [name, inputs] = ${call}) =>
    cases[name](...inputs))`;
  const inOwnWorker = (call) => `new Promise((resolve, reject) => {
    globalThis.worker ??= new Worker('/test/browser/library-worker.js', { type: 'module' });
    worker.onmessage = ({ data }) => (data.failure ? reject(new Error(data.failure)) : resolve(data.result));
    worker.postMessage(${call});
  })`;
  return {
    page,
    errors,
    messages,
    run: (name, ...inputs) => page.evaluate((inWorker ? inOwnWorker : inPage)(JSON.stringify([name, inputs]))),
    close: () => Promise.all([page.close(), server.close()]),
  };
}

async function openForTest(options) {
  const site = await open(options);
  onTestFinished(site.close);
  return site;
}

function openForSuite(options) {
  const site = {};
  beforeAll(async () => Object.assign(site, await open(options)), 60_000);
  afterAll(async () => {
    await site.close();
    expect(site.errors).toEqual([]);
  });
  return site;
}

const STOPPED = { code: 'aborted', afterwards: 7 };

describe.skipIf(!hasChromium)('the browser build (needs Chromium)', () => {
  beforeAll(async () => (browser = await launchChromium()), 60_000);
  afterAll(() => browser.close());

  describe.each([
    ['an isolated page', { isolated: true }],
    ['a page that is not isolated', { isolated: false }],
    ["an isolated page's own worker", { isolated: true, inWorker: true }],
    ["another page's own worker", { isolated: false, inWorker: true }],
  ])('in %s', (_, options) => {
    const site = openForSuite(options);

    test('runs a kernel without a bound, through both doors', async () => {
      expect(await site.run('collatz', STEPS.length)).toEqual(STEPS);
      expect(await site.run('collatzOnDevice', STEPS.length)).toEqual(STEPS);
    });

    test('runs each workgroup of an uneven grid once', async () => {
      expect(await site.run('visitsOfGrid', [37, 53, 29])).toEqual([1]);
    });

    test('keeps arrays valid and reachable as the heap grows', async () => {
      const results = [
        { length: 2 ** 10, rounds: 9, isUniform: true },
        { length: 2 ** 22, rounds: 6, isUniform: true },
        { length: 2 ** 23, rounds: 3, isUniform: true },
      ];
      expect(await site.run('incrementsWhileHeapGrows', 3)).toEqual({ results, hasGrown: true });
      expect(await site.run('mappingWhileHeapGrows')).toEqual({ text: 'threaded', lengthAfterUnmap: 0 });
    });

    test('turns the event loop during a huge dispatch, and stops it by a signal or with its device', async () => {
      expect(await site.run('stopEndless', 'a huge dispatch of short loops')).toEqual(STOPPED);
      expect(await site.run('destroyWhileRunning')).toEqual({ wasRunning: true, reason: 'destroyed' });
    });

    if (options.isolated)
      test('stops a loop that never ends', async () => {
        expect(await site.run('stopEndless', 'a spin on an atomic')).toEqual(STOPPED);
      });

    test('draws', async () => {
      const size = 130;
      const { rows, png } = await site.run('triangle', size);
      // A centre on the long edge is left out, since that is neither a top nor a left edge.
      expect(rows).toEqual(Array.from({ length: size }, (_, y) => '#'.repeat(size - 1 - y).padEnd(size, '.')));
      const { data } = PNG.sync.read(Buffer.from(png));
      expect([...data.subarray(0, 4), ...data.subarray(-4)]).toEqual([255, 0, 0, 255, 0, 0, 255, 255]);
    });

    test('uses every core where it can share memory, and one where it cannot', async () => {
      const { settings, cacheFolder, backends } = await site.run('environment');
      expect(settings.threads).toBe(options.isolated ? await site.page.evaluate('navigator.hardwareConcurrency') : 1);
      expect(cacheFolder).toBeNull();
      expect(backends.filter(({ available }) => available).map(({ name }) => name)).toEqual(['wasm', 'interpreter']);
    });
  });

  describe('the rest of the library', () => {
    const before = `const { Memory } = WebAssembly;
      globalThis.memories = 0;
      WebAssembly.Memory = function (descriptor) { memories++; return new Memory(descriptor); };`;
    const site = openForSuite({ isolated: false, before });

    test('calls and maps functions and graphs', async () => {
      expect(await site.run('functions')).toEqual({ called: 0.5, mapped: [2, 0, 1] });
      expect(await site.run('squaresByGraph')).toEqual([1, 4, 9]);
    });

    test('reads SPIR-V, also from the heap, and says what a device needs first', async () => {
      const steps = STEPS.slice(0, 128);
      const tooEarly = expect.stringContaining('await loadSpirv()');
      expect(await site.run('spirv', steps.length)).toEqual({ tooEarly, device: steps, library: steps });
    });

    test.each([
      ['wgsl', '@workgroup_size(64'],
      ['glsl', 'local_size_x = 64'],
      ['hlsl', '[numthreads(64, 1, 1)]'],
      ['msl', 'kernel void'],
      ['cuda', '__global__'],
    ])('translates to %s', async (to, mark) => {
      expect(await site.run('translation', to)).toContain(mark);
    });

    test('explains and sanitises', async () => {
      const { entryPoints } = await site.run('explanation');
      expect(entryPoints[0].accesses[0]).toMatchObject({ line: 3, variable: 'data', kind: 'contiguous' });
      expect(await site.run('findings')).toContainEqual({ kind: 'out-of-bounds', variable: 'data', line: 3 });
    });

    test('prints to the console', async () => {
      const logged = site.page.waitForEvent('console');
      await site.run('print');
      expect(await (await logged).args().at(-1).jsonValue()).toBe('größe: i = 0\ngröße: i = 1');
    });

    test('names what needs Node', async () => {
      const refusal = (subject) => ({
        isHeddleError: true,
        code: 'unsupported',
        message: expect.stringMatching(subject),
      });
      const subjects = [/^GLSL needs Node/, /^OpenCL C needs Node/, /^the 'llvm' back end needs Node/];
      expect(await site.run('refusals')).toEqual(subjects.map(refusal));
    });

    test('has one heap behind all doors', async () => {
      await site.run('collatz', 64);
      await site.run('collatzOnDevice', 64);
      expect(await site.page.evaluate('memories')).toBe(1);
    });
  });

  describe('in a stricter browser', () => {
    const warningsOf = ({ messages }) =>
      messages.map((each) => each.text()).filter((text) => text.startsWith('Heddle'));

    test('needs no eval', async () => {
      const site = await openForTest({
        isolated: true,
        policy: "script-src 'self' 'wasm-unsafe-eval'; worker-src blob:",
      });
      expect(await site.run('stopEndless', 'a spin on an atomic')).toEqual(STOPPED);
      expect(site.messages).toEqual([]);
    });

    test.each([
      ['workers', "script-src 'self' 'wasm-unsafe-eval'"],
      ['scripts from plain addresses', "require-trusted-types-for 'script'"],
    ])('runs on its own thread, and says so once, where a policy forbids %s', async (_, policy) => {
      const site = await openForTest({ isolated: true, policy });
      expect(await site.run('collatz', STEPS.length)).toEqual(STEPS);
      expect(await site.run('collatzOnDevice', STEPS.length)).toEqual(STEPS);
      expect(await site.run('stopEndless', 'a huge dispatch of short loops')).toEqual(STOPPED);
      expect(warningsOf(site)).toEqual([expect.stringContaining('worker-src blob:')]);
      expect(site.errors).toEqual([]);
    });

    test('says what a policy that forbids WebAssembly lacks, and still interprets', async () => {
      const site = await openForTest({ isolated: true, policy: "script-src 'self'" });
      const message = expect.stringContaining("'wasm-unsafe-eval'");
      expect(await site.run('refusedCollatz')).toMatchObject({ code: 'unsupported', message });
      expect(await site.run('refusedDevice')).toMatchObject({ message });
      expect(await site.run('collatz', 64, { backend: 'interpreter' })).toEqual(STEPS.slice(0, 64));
    });

    test('does without Atomics.waitAsync and ArrayBuffer.transfer', async () => {
      // With no timers that repeat, only a worker's message can end a dispatch.
      const before = 'delete Atomics.waitAsync; delete ArrayBuffer.prototype.transfer; setInterval = () => 0;';
      const site = await openForTest({ isolated: true, before });
      expect(await site.run('collatz', STEPS.length)).toEqual(STEPS);
      expect(site.page.workers()).toHaveLength(2);
      expect(await site.run('mappingWhileHeapGrows')).toEqual({ text: 'threaded', lengthAfterUnmap: 0 });
    });

    test("says where to compile more code than a page's own thread may", async () => {
      // A shader of that size would take minutes, so this is a module of padding.
      const entryPoints = [fileURLToPath(new URL('../../src/host/browser/wasm.ts', import.meta.url))];
      const [{ text }] = buildSync({ entryPoints, bundle: true, globalName: 'host', write: false }).outputFiles;
      const { page } = await openForTest({ isolated: false });
      await page.addScriptTag({ content: text });
      const compilePadding = (length) => {
        const code = new Uint8Array(length);
        const sectionLength = [0, 7, 14, 21].map((shift) => (((length - 13) >> shift) & 127) | (shift < 21 ? 128 : 0));
        code.set([0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0, 0, ...sectionLength]);
        return globalThis.host.compileWasm(code) instanceof WebAssembly.Module;
      };
      expect(await page.evaluate(compilePadding, 8 << 20)).toBe(true);
      await expect(page.evaluate(compilePadding, (8 << 20) + 1)).rejects.toThrow('only in a Worker');
    });

    test('makes do with the address space that it is given', async () => {
      const before = `const { Memory } = WebAssembly;
        WebAssembly.Memory = function (descriptor) {
          if (descriptor.maximum > 2 ** 14) throw new RangeError('Out of memory');
          return new Memory(descriptor);
        };`;
      const site = await openForTest({ isolated: true, before });
      expect(await site.run('collatz', STEPS.length)).toEqual(STEPS);
      const message = expect.stringContaining("the heap's 1 GiB");
      expect(await site.run('refusedAllocation', 2 ** 30)).toMatchObject({ code: 'out-of-memory', message });
    });
  });
});
