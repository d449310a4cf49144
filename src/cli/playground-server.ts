/** Serves files that are held in memory, so no request ever becomes a path on the disk. */
import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname } from 'node:path';
import { HeddleError } from '../base/diagnostics.ts';

const LOOPBACK = '127.0.0.1';

/** Another site could point its own name at this address. Any port passes, since a tunnel may change it. */
const OWN_HOST = /^(127\.0\.0\.1|localhost)(:\d+)?$/i;

const TYPES: Readonly<Record<string, string | undefined>> = {
  '.css': 'text/css',
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.svg': 'image/svg+xml',
};

const HEADERS = {
  // These two isolate the page, which lets its workers share memory.
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
  'Cross-Origin-Resource-Policy': 'same-origin',
  'X-Content-Type-Options': 'nosniff',
  'Cache-Control': 'no-cache',
  Allow: 'GET, HEAD',
};

const REASONS: Readonly<Record<string, string | undefined>> = {
  EADDRINUSE: 'it is in use',
  EACCES: 'permission is denied',
};

function statusOf({ headers, method }: IncomingMessage, isFound: boolean): number {
  if (!OWN_HOST.test(headers.host ?? '')) return 403;
  if (method !== 'GET' && method !== 'HEAD') return 405;
  return isFound ? 200 : 404;
}

/** Gives the page's address, once it can be reached. */
export async function serve(files: ReadonlyMap<string, Uint8Array>, port: number): Promise<string> {
  // Loaded late, so that it does not slow the start of every command.
  const { createServer, STATUS_CODES } = await import('node:http');
  const server = createServer((request, response) => {
    const name = (request.url ?? '').split('?')[0].slice(1) || 'index.html';
    const status = statusOf(request, files.has(name));
    const type = (status === 200 && TYPES[extname(name)]) || 'text/plain';
    response.writeHead(status, { ...HEADERS, 'Content-Type': `${type}; charset=utf-8` });
    response.end(status === 200 ? files.get(name) : `${STATUS_CODES[status]}\n`);
  });
  try {
    await once(server.listen(port, LOOPBACK), 'listening');
  } catch (cause) {
    const { code = '', message } = cause as NodeJS.ErrnoException;
    const advice = 'choose another with --port, where 0 is any that is free';
    throw new HeddleError('file-error', `cannot listen on port ${port}: ${REASONS[code] ?? message}; ${advice}`, {
      cause,
    });
  }
  return `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/`;
}
