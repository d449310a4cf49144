/**
 * three.js as it comes from npm. The reference was drawn by Dawn on lavapipe, with the benchmark's peers:
 *
 *     node bench/render/draw.mjs three lavapipe --size 640x360 --out test/clients/three-lavapipe.png
 */
import { readFileSync } from 'node:fs';
import { PNG } from 'pngjs';
import { describe, expect, test } from 'vitest';
import { pictureError } from '../../bench/render/pictures.mjs';
import { createRenderer, createScene } from '../../examples/three/scene.mjs';
import { createCanvas, install } from '../../src/webgpu/index.ts';
import { hasLlvm } from '../support/llvm.js';

const reference = PNG.sync.read(readFileSync(new URL('three-lavapipe.png', import.meta.url)));

async function errorOn(backend) {
  install({ flags: [`backend=${backend}`] });
  const canvas = createCanvas(reference.width, reference.height);
  const renderer = await createRenderer({ canvas });
  const { scene, camera } = createScene(canvas.width / canvas.height);
  renderer.render(scene, camera);
  const pixels = await canvas.pixels();
  renderer.dispose();
  return pictureError(pixels, reference.data);
}

describe("a lit, textured, shadowed and antialiased scene looks as lavapipe's does", () => {
  async function check(backend) {
    const { mean, far } = await errorOn(backend);
    expect(mean).toBeLessThanOrEqual(1.5);
    // Lost shadows or jagged edges touch too few pixels to show in the mean.
    expect(far).toBeLessThan(0.001);
  }

  test('on wasm', () => check('wasm'));
  test.skipIf(!hasLlvm)('on llvm (needs libLLVM)', () => check('llvm'));
});
