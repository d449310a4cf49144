// Draws a scene on one engine in this process, for a profiler or for a reference picture.
import { spawnSync } from 'node:child_process';
import { parseArgs } from 'node:util';
import { peerEngine, providerEngine } from '../lib/engines.mjs';
import { timed } from '../lib/serve.mjs';
import { writePicture } from './pictures.mjs';
import { openStage, SCENES } from './stage.mjs';

const USAGE = `Usage: node bench/render/draw.mjs ${SCENES.join('|')} PEER|label=module.js[,flag=value...]
  [--frames N] [--size WxH] [--out picture.png]`;

const text = { type: 'string' };
const { values, positionals } = parseArgs({ options: { frames: text, size: text, out: text }, allowPositionals: true });
const [scene, name] = positionals;
if (!SCENES.includes(scene) || !name) {
  console.error(USAGE);
  process.exit(2);
}
const { settings, env } = name.includes('=') ? providerEngine(name) : peerEngine(name);

// The loader reads its search path only as a process starts.
if (Object.keys(env).length > 0 && process.env.VK_DRIVER_FILES !== env.VK_DRIVER_FILES) {
  const options = { env: { ...process.env, ...env }, stdio: 'inherit' };
  process.exit(spawnSync(process.execPath, [...process.execArgv, ...process.argv.slice(1)], options).status ?? 1);
}

const { cold, frame, picture } = await openStage(settings, scene, values.size?.split('x').map(Number));
const times = [cold];
while (times.length < Number(values.frames ?? 1)) times.push(await timed(frame));
const drawn = await picture();
console.log(`ms for each frame: ${times.map(({ wall }) => wall.toFixed(1)).join(' ')}`);
if (values.out) writePicture(values.out, drawn);
// Dawn would keep the process alive.
process.exit();
