// An engine in a page, which is served bench/ as /bench/ and Heddle's browser build as /heddle/.
import { describeProblem, runReference } from '../lib/case.mjs';
import { kernelCommands } from '../lib/kernel-commands.mjs';
import { answer } from '../lib/serve.mjs';
import { upload } from '../lib/webgpu-job.mjs';

const driver = {
  /** Heddle is installed if there are `flags` for it. */
  async open({ flags, architecture }) {
    if (flags) (await import('/heddle/webgpu.js')).install({ flags });
    const adapter = await navigator.gpu.requestAdapter();
    if (adapter?.info.architecture !== architecture)
      throw new Error(`the adapter's architecture is ${adapter?.info.architecture}, not ${architecture}`);
    const device = await adapter.requestDevice();
    return {
      description: adapter.info.description || `${adapter.info.vendor} ${architecture}`,
      upload: (problem) => upload(device, () => device.queue.onSubmittedWorkDone(), problem),
    };
  },
};

async function download(address) {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`${address}: status ${response.status}`);
  return response;
}

async function downloadExpected({ written }, folder) {
  const arrays = {};
  for (const { name, data } of written)
    arrays[name] = new data.constructor(await (await download(`${folder}/${name}`)).arrayBuffer());
  return arrays;
}

/** Without the address of `expected` results, the page works them out. */
async function load({ kernel, scale, expected }) {
  const folder = `/bench/kernels/${kernel}`;
  const problem = describeProblem((await import(`${folder}/case.mjs`)).default, scale);
  const arrays = expected ? await downloadExpected(problem, expected) : runReference(problem);
  const source = await (await download(`${folder}/kernel.wgsl`)).text();
  return { driver, source, problem, expectedOf: ({ name }) => arrays[name] };
}

/** A page cannot read its processor time. */
async function timed(action) {
  const start = performance.now();
  await action();
  return { wall: performance.now() - start };
}

const commands = kernelCommands({ load, timed });

globalThis.answer = (message) => answer(commands, message);
