// Draws a three.js scene with no GPU and no display: node examples/three/render.mjs [picture.png]
import { writeFileSync } from 'node:fs';
import { createCanvas, install } from 'heddle/webgpu';
import { createRenderer, createScene } from './scene.mjs';

const [path = 'three.png'] = process.argv.slice(2);

install();
const canvas = createCanvas(640, 360);
const renderer = await createRenderer({ canvas });
const { scene, camera } = createScene(canvas.width / canvas.height);
renderer.render(scene, camera);
writeFileSync(path, await canvas.png());
console.log(`Wrote ${path}`);
