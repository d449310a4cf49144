// One scene on one engine. A scene's module exports `prepare(device, canvas)`, which gives `draw(pose)`.
import { pathToFileURL } from 'node:url';
import { napUntil } from '../lib/driver-webgpu.mjs';
import { timed } from '../lib/serve.mjs';
import { createTextureCanvas } from './texture-canvas.mjs';

export const SCENES = ['triangles', 'overdraw', 'shader', 'three'];
export const [WIDTH, HEIGHT] = [1280, 720];
/** Frames take the poses in turn, so a picture that was left over from the frame before is wrong. */
export const POSES = 2;

async function openDevice({ module, flags }) {
  const { create, globals } = await import(pathToFileURL(module));
  Object.assign(globalThis, globals);
  Object.defineProperty(globalThis, 'navigator', { value: { userAgent: 'Node.js', gpu: create(flags) } });
  const adapter = await navigator.gpu.requestAdapter();
  if (!adapter) throw new Error('requestAdapter() found no adapter');
  return adapter.requestDevice();
}

/** Draws the first frame. `cold` is the time for that, with the making of the scene's resources and pipelines. */
export async function openStage(settings, scene, [width, height] = [WIDTH, HEIGHT]) {
  const { prepare } = await import(`./scenes/${scene}.mjs`);
  const canvas = createTextureCanvas(width, height);
  let device, draw, failure;
  let pose = -1;
  const startup = await timed(async () => (device = await openDevice(settings)));
  device.addEventListener('uncapturederror', ({ error }) => (failure ??= error.message));

  function frame() {
    pose = (pose + 1) % POSES;
    draw(pose);
    const done = device.queue.onSubmittedWorkDone();
    return settings.napWhileWaiting ? napUntil(done) : done;
  }

  async function picture() {
    const data = await canvas.pixels();
    if (failure) throw new Error(failure);
    return { pose, width, height, data };
  }

  const cold = await timed(async () => {
    draw = await prepare(device, canvas);
    await frame();
  });
  return { startup, cold, frame, picture };
}
