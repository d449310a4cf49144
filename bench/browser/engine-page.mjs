// The runner's handle on one page, in the shape of lib/engine-process.mjs.
import { basename } from 'node:path';
import { EngineFailure } from '../lib/engine-process.mjs';

async function open(browser, url) {
  const page = await browser.newPage();
  await page.goto(`${url}blank.html`);
  await page.evaluate("import('/bench/browser/page.mjs').then(() => {})");
  if (!(await page.evaluate('crossOriginIsolated'))) throw new Error('the page is not cross-origin isolated');
  return page;
}

/** The page knows folders by their addresses. */
const toPageTask = ({ engine, dir, scale, expected }) => ({
  engine: { settings: engine.settings },
  kernel: basename(dir),
  scale,
  expected: `/scratch/${basename(expected)}`,
});

export function spawnPage(engine, { url, timeoutMs }) {
  const opening = open(engine.browser, url);
  return {
    async call(command, args) {
      const page = await opening;
      const message = { command, args: command === 'start' ? toPageTask(args) : args };
      let timer;
      const reply = await Promise.race([
        page
          .evaluate((sent) => globalThis.answer(sent), message)
          .catch((error) => ({ status: 'crashed', detail: error.message })),
        new Promise((resolve) => {
          timer = setTimeout(resolve, timeoutMs, { status: 'timeout', detail: `no answer in ${timeoutMs / 1000} s` });
        }),
      ]);
      clearTimeout(timer);
      if (reply.status) throw new EngineFailure(reply.status, reply.detail);
      return reply.value;
    },

    stop: async () => (await opening).close(),
  };
}
