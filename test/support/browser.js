/** Headless Chromium, and a server on loopback that gives it pages. */
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { delimiter, extname, join, posix } from 'node:path';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];

/** `HEDDLE_CHROMIUM` names one that is not on the path. */
const executablePath =
  process.env.HEDDLE_CHROMIUM ??
  (process.env.PATH ?? '')
    .split(delimiter)
    .flatMap((folder) => NAMES.map((name) => join(folder, name)))
    .find((path) => existsSync(path));

export const hasChromium = executablePath !== undefined;

/** No host but this one resolves, whether by name or by address. */
const OFFLINE = ['--no-proxy-server', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'];

/**
 * The address bar's pop-ups are pages of their own, which cost each window a second of processor time. This list takes
 * the place of Playwright's, so it repeats those of them that matter here.
 */
const LEAN = '--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,PaintHolding,MediaRouter,OptimizationHints';

/** Without the last three, the adapter computes but is lost when it draws on a canvas. */
const SWIFTSHADER = [
  '--enable-unsafe-webgpu',
  '--use-webgpu-adapter=swiftshader',
  '--enable-features=Vulkan',
  '--use-vulkan=swiftshader',
  '--use-angle=swiftshader',
];

/**
 * A Playwright `Browser`. It has `navigator.gpu`, which gives no adapter unless `swiftShader` asks for Chromium's own.
 */
export async function launchChromium({ swiftShader = false } = {}) {
  const { chromium } = await import('playwright-core');
  const graphics = swiftShader ? SWIFTSHADER : ['--disable-gpu'];
  return chromium.launch({ executablePath, args: [...OFFLINE, LEAN, ...graphics] });
}

const TYPES = {
  '.css': 'text/css',
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.json': 'application/json',
  '.mjs': 'text/javascript',
  '.svg': 'image/svg+xml',
};

const ISOLATION = { 'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp' };
const BLANK_PAGE = '<!doctype html><link rel="icon" href="data:,"><body style="margin: 0"></body>';

/**
 * Serves `folders`, which maps paths such as `/` and `/heddle/` to folders. `/blank.html` is an empty page.
 * `requested` lists the paths that have been asked for.
 */
export async function serve(folders, { isolated = false, headers = {} } = {}) {
  const requested = [];
  const server = createServer(async (request, response) => {
    const path = request.url.split('?')[0].replace(/\/$/, '/index.html');
    requested.push(path);
    const body = path === '/blank.html' ? BLANK_PAGE : await readServed(folders, path).catch(() => undefined);
    const type = TYPES[extname(path)] ?? 'application/octet-stream';
    response.writeHead(body ? 200 : 404, { 'Content-Type': type, ...(isolated && ISOLATION), ...headers }).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}/`,
    requested,
    close() {
      server.closeAllConnections();
      return once(server.close(), 'close');
    },
  };
}

async function readServed(folders, requestedPath) {
  const path = posix.normalize(decodeURIComponent(requestedPath));
  const prefixes = Object.keys(folders).filter((prefix) => path.startsWith(prefix));
  const [longest] = prefixes.sort((a, b) => b.length - a.length);
  return readFile(join(folders[longest], path.slice(longest.length)));
}

/** A Playwright `Page` at `url`, and the messages of the errors that its scripts do not catch. */
export async function openPage(browser, url, options = {}) {
  const page = await browser.newPage(options);
  const errors = [];
  page.on('pageerror', (error) => errors.push(error.message));
  await page.goto(url);
  return { page, errors };
}
