/** Dawn as the judge of WGSL. Its null back end validates shaders as the others do, and needs no driver. */
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';

const PEERS = resolve(process.env.HEDDLE_PEERS || join(homedir(), '.cache', 'heddle-peers'));

let gpu; // Dawn shuts down if this object is collected.

async function openDevice() {
  const { create } = await import(pathToFileURL(createRequire(join(PEERS, 'package.json')).resolve('webgpu')));
  gpu = create(['backend=null']);
  const adapter = await gpu.requestAdapter();
  return adapter.requestDevice({ requiredFeatures: [...adapter.features] });
}

export async function dawn(outputs) {
  const device = await openDevice();
  const problems = [];
  for (const { code } of outputs) {
    device.pushErrorScope('validation');
    const { messages } = await device.createShaderModule({ code }).getCompilationInfo();
    const failure = await device.popErrorScope();
    const error = messages.find(({ type }) => type === 'error');
    problems.push(error ? `${error.lineNum}: ${error.message}` : failure?.message);
  }
  device.destroy();
  return problems;
}
