// What every child process has: a clock, and the other end of engine-process.mjs.

export class WrongResult extends Error {}

/** Elapsed time, and processor time summed over all threads, in milliseconds. */
export async function timed(action) {
  const before = process.cpuUsage();
  const start = performance.now();
  await action();
  const wall = performance.now() - start;
  const { user, system } = process.cpuUsage(before);
  return { wall, cpu: (user + system) / 1000 };
}

export function serve(commands) {
  process.on('disconnect', () => process.exit());
  process.on('message', async ({ command, args }) => {
    try {
      process.send({ value: await commands[command](args) });
    } catch (error) {
      process.send({
        status: error instanceof WrongResult ? 'wrong' : 'failed',
        detail: String(error?.message ?? error),
      });
    }
  });
}
