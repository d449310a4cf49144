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

/** The reply to a command: its value, or how it failed. */
export async function answer(commands, { command, args }) {
  try {
    return { value: await commands[command](args) };
  } catch (error) {
    return { status: error instanceof WrongResult ? 'wrong' : 'failed', detail: String(error?.message ?? error) };
  }
}

export function serve(commands) {
  process.on('disconnect', () => process.exit());
  process.on('message', async (message) => process.send(await answer(commands, message)));
}
