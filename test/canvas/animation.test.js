/** What frames do to the globals and to the life of a process, in the built package. */
import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';

function run(script) {
  const program = `import { createCanvas, install } from 'heddle/webgpu'; ${script}`;
  const options = { cwd: new URL('../..', import.meta.url), encoding: 'utf8', timeout: 30_000 };
  return execFileSync(process.execPath, ['--input-type=module', '-e', program], options).trim();
}

test.each([
  ['install()', 'undefined undefined'],
  ['createCanvas(1, 1)', 'undefined undefined'],
  ['createCanvas(1, 1); install()', 'object function'],
  ['globalThis.self = 1; install(); createCanvas(1, 1)', 'number function'],
])('after %s, self and requestAnimationFrame are %s', (steps, kinds) => {
  expect(run(`${steps}; console.log(typeof self, typeof requestAnimationFrame)`)).toBe(kinds);
});

test('an endless chain of frames keeps the process alive just while it submits work', () => {
  const script = `
    const device = await (await install().requestAdapter()).requestDevice();
    createCanvas(1, 1);
    let frames = 0;
    cancelAnimationFrame(requestAnimationFrame(() => console.log('cancelled')));
    requestAnimationFrame(function frame() {
      requestAnimationFrame(frame);
      if (++frames < 12) device.queue.submit([]);
      else if (frames === 12) console.log('drawn');
    });`;
  expect(run(script)).toBe('drawn');
});
