import { once } from 'node:events';
import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { workspace } from '../cli/command.js';
import { startPlayground } from './command.js';

let server;
beforeAll(async () => {
  server = await startPlayground();
});
afterAll(() => server?.close());

/** Unlike `fetch`, this sends the path and the host as they are. */
async function ask(path, options = {}) {
  const [response] = await once(request(server.url, { path, agent: false, ...options }).end(), 'response');
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

describe('the server', () => {
  test('is on loopback', () => {
    expect(new URL(server.url).hostname).toBe('127.0.0.1');
  });

  test.each([
    ['/', 'text/html'],
    ['/?from=readme', 'text/html'],
    ['/page.css', 'text/css'],
    ['/worker.js', 'text/javascript'],
  ])('gives %s as %s, isolated', async (path, type) => {
    expect(await ask(path)).toMatchObject({
      status: 200,
      headers: {
        'content-type': `${type}; charset=utf-8`,
        'cross-origin-opener-policy': 'same-origin',
        'cross-origin-embedder-policy': 'require-corp',
      },
    });
  });

  test.each([
    '/../heddle.cjs',
    '/%2e%2e/heddle.cjs',
    '/..%2fheddle.cjs',
    '/..\\heddle.cjs',
    '//page.js',
    '/%',
    '/constructor',
  ])('has nothing at %s', async (path) => expect(await ask(path)).toMatchObject({ status: 404, body: 'Not Found\n' }));

  test.each([
    ['localhost:8000', 200],
    ['other.example', 403],
    ['localhost.other.example', 403],
    ['127.0.0.1.other.example:80', 403],
  ])('answers the Host header %s with %i', async (host, status) => {
    expect((await ask('/', { headers: { host } })).status).toBe(status);
  });

  test('only reads', async () => {
    expect((await ask('/', { method: 'PUT' })).status).toBe(405);
    expect(await ask('/', { method: 'HEAD' })).toMatchObject({ status: 200, body: '' });
  });
});

describe('the command', () => {
  test('says that a port is in use', () => {
    const { port } = new URL(server.url);
    const { status, stderr } = workspace().attempt(`playground --port ${port}`);
    expect(stderr).toContain(`cannot listen on port ${port}: it is in use; choose another with --port`);
    expect(status).toBe(1);
  });

  test.each(['65536', 'http'])('refuses the port %s', (port) => {
    const { status, stderr } = workspace().attempt(`playground --port ${port}`);
    expect(stderr).toContain('It needs a whole number from 1 to 65535');
    expect(status).toBe(2);
  });

  test('writes what it serves, with the licences, and replaces an earlier copy', async () => {
    const folder = workspace();
    folder.succeed('playground --out a/site');
    folder.write('a/site/index.html', 'older');
    folder.succeed('playground --out a/site');
    expect(String(folder.read('a/site/index.html'))).toBe((await ask('/')).body);
    expect(String(folder.read('a/site/licences.txt'))).toMatch(/@codemirror\/view[^]*uplot/);
  });

  test("leaves a folder alone that has someone else's page", () => {
    const folder = workspace({ 'index.html': 'mine' });
    const { status, stderr } = folder.attempt('playground --out .');
    expect(stderr).toContain('index.html is in the way');
    expect(status).toBe(1);
    expect(String(folder.read('index.html'))).toBe('mine');
    expect(folder.list()).not.toContain('page.js');
  });
});
