// What an engine is asked to do with one kernel, in a child process or in a page.
import { WrongResult } from './serve.mjs';

/** `load(task)` gives the `driver`, the kernel's `source`, its `problem`, and `expectedOf(buffer)`. */
export function kernelCommands({ load, timed }) {
  let problem, job, expectedOf;

  async function restore() {
    for (const buffer of problem.written) await job.restore(buffer);
  }

  async function verify() {
    const got = {};
    const want = {};
    for (const buffer of problem.written) {
      got[buffer.name] = await job.read(buffer);
      want[buffer.name] = await expectedOf(buffer);
    }
    const difference = problem.check(got, want);
    if (difference) throw new WrongResult(difference);
  }

  return {
    /** Opens the engine, compiles the kernel, and runs and verifies its first dispatch. */
    async start(task) {
      const loaded = await load(task);
      const { driver, source } = loaded;
      ({ problem, expectedOf } = loaded);

      let device;
      const startup = await timed(async () => (device = await driver.open(task.engine.settings)));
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
}
