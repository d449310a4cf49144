import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { PNG } from 'pngjs';
import { expect, onTestFinished, test } from 'vitest';

const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));

test('the texture example draws light stones in dark mortar', () => {
  const folder = mkdtempSync(join(tmpdir(), 'heddle-texture-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const picture = join(folder, 'texture.png');
  execFileSync(process.execPath, [path('../../examples/texture.mjs'), picture, '96']);
  const { width, height, data } = PNG.sync.read(readFileSync(picture));
  const channel = (offset) => data.filter((_, at) => at % 4 === offset);
  const share = (holds) => channel(0).filter(holds).length / (width * height);
  expect([width, height]).toEqual([96, 96]);
  expect(channel(3).every((alpha) => alpha === 255)).toBe(true);
  expect(share((red) => red > 100)).toBeGreaterThan(0.5);
  expect(share((red) => red < 60)).toBeGreaterThan(0.05);
});
