// A procedural texture, from a function graph to a PNG: pebbles in mossy mortar, lit from the upper left.
//
//     node examples/texture.mjs [picture.png] [size]
import { writeFileSync } from 'node:fs';
import { compile } from 'heddle';
import { graph } from 'heddle/graph';
import { PNG } from 'pngjs';

const [path = 'texture.png', sizeText = '768'] = process.argv.slice(2);
const size = Number(sizeText);

const stops = (...pairs) => pairs.map(([position, ...rgb]) => ({ position, color: [...rgb, 1] }));
const STONE = stops([0, 0.36, 0.38, 0.43], [0.4, 0.66, 0.6, 0.52], [0.7, 0.7, 0.47, 0.35], [1, 0.85, 0.82, 0.75]);
const MORTAR = stops([0.35, 0.13, 0.11, 0.09], [0.55, 0.17, 0.22, 0.1], [0.7, 0.33, 0.45, 0.16]);

const surface = graph({ name: 'surface', inputs: { position: 'vector' } }, (n, { position }) => {
  const wobble = n.gradientNoise({ position, scale: 9, octaves: 2 });
  const cells = n.cellularNoise({ position: n.multiplyAdd({ a: wobble, b: 0.06, c: position }), scale: 8 });
  const inside = n.subtract({ a: cells.secondDistance, b: cells.distance });
  const dome = n.sqrt({ x: n.mapRange({ x: inside, fromMin: 0.04, fromMax: 0.45, interpolation: 'clamped' }) });
  const grain = n.gradientNoise({ position, scale: 40, octaves: 4, roughness: 0.6 });
  return { height: n.multiplyAdd({ a: grain, b: 0.2, c: dome }), isStone: dome, tint: cells.random, grain };
});

const texture = graph({ inputs: { size: 'int' } }, (n, { size }) => {
  const index = n.index();
  const pixel = n.combineVector({ x: n.intModulo({ a: index, b: size }), y: n.intDivide({ a: index, b: size }) });
  const position = n.divide({ a: pixel, b: size });
  const here = n.call(surface, { position });
  const towardsLight = n.call(surface, { position: n.add({ a: position, b: [-0.002, -0.002, 0] }) });
  const slope = n.subtract({ a: here.height, b: towardsLight.height });
  const light = n.mapRange({ x: slope, fromMin: -0.2, fromMax: 0.2, toMin: 0.45, toMax: 1.4, interpolation: 'smooth' });
  const color = n.switch({
    condition: here.isStone,
    ifTrue: n.colorRamp({ factor: here.tint, stops: STONE }),
    ifFalse: n.colorRamp({ factor: here.grain, stops: MORTAR }),
  });
  return n.multiply({ a: color, b: light });
});

const program = await compile(texture);
const colors = await program.function().map({ size }, { count: size * size });
const data = Buffer.from(Uint8ClampedArray.from(colors, (channel) => channel * 255).buffer);
writeFileSync(path, PNG.sync.write({ width: size, height: size, data }));
console.log(`Wrote ${path}`);
