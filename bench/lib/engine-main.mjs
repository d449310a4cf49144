// The child process: holds one engine and one kernel, and answers the parent's commands.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadProblem, readExpected } from './problem.mjs';
import { serve, timed, WrongResult } from './serve.mjs';

let problem, job, expectedFolder;

async function restore() {
  for (const buffer of problem.written) await job.restore(buffer);
}

async function verify() {
  const got = {};
  const want = {};
  for (const buffer of problem.written) {
    got[buffer.name] = await job.read(buffer);
    want[buffer.name] = readExpected(buffer, expectedFolder);
  }
  const difference = problem.check(got, want);
  if (difference) throw new WrongResult(difference);
}

const commands = {
  /** Opens the engine, compiles the kernel, and runs and verifies its first dispatch. */
  async start({ engine, dir, scale, expected }) {
    const driver = await import(`./driver-${engine.driver}.mjs`);
    const source = driver.sourceFile && readFileSync(join(dir, driver.sourceFile), 'utf8');
    problem = await loadProblem(dir, scale);
    expectedFolder = expected;

    let device;
    const startup = await timed(async () => (device = await driver.open(engine.settings)));
    job = await device.upload(problem);
    const cold = await timed(async () => {
      await job.compile(source);
      await job.dispatch();
    });
    await verify();
    return { description: device.description, startup, cold };
  },

  /** Times dispatches for about `ms`, at least one, and verifies the last. */
  async dispatches({ ms }) {
    const samples = [];
    const end = performance.now() + ms;
    do {
      await restore();
      samples.push(await timed(job.dispatch));
    } while (performance.now() < end);
    await verify();
    return samples;
  },

  /** Times round trips of the counting kernel for about `ms`, and verifies each. */
  async roundTrips({ ms }) {
    await restore();
    const samples = [];
    const end = performance.now() + ms;
    do {
      let count;
      samples.push(await timed(async () => ([count] = await job.dispatchAndRead(problem.written[0]))));
      if (count !== samples.length) throw new WrongResult(`counted ${count}, expected ${samples.length}`);
    } while (performance.now() < end && samples.length < 2000);
    return samples;
  },
};

serve(commands);
