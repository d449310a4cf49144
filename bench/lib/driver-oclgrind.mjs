// Runs kernel.cl on Oclgrind's simulated device. Whatever it reports is a failure.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { open as openOpenCL } from './driver-opencl.mjs';

export { sourceFile } from './driver-opencl.mjs';

export async function open(settings) {
  // Each engine's process has a cache folder of its own.
  const log = (process.env.OCLGRIND_LOG = join(process.env.XDG_CACHE_HOME, 'oclgrind.log'));
  const device = await openOpenCL(settings);

  async function upload(problem) {
    const job = await device.upload(problem);
    function read(buffer) {
      const [report] = readFileSync(log, 'utf8').trim().split('\n');
      if (report) throw new Error(report);
      return job.read(buffer);
    }
    return { ...job, read };
  }

  return { description: `${device.description}, --data-races`, upload };
}
