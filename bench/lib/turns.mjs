const MEASURE_MS = 1500;

/** The least time of each action. They take turns, so that a busy spell of the machine falls on all of them. */
export async function leastTimes(...actions) {
  const least = actions.map(() => Infinity);
  for (const end = performance.now() + MEASURE_MS * actions.length; performance.now() < end;) {
    for (const [index, action] of actions.entries()) {
      const start = performance.now();
      await action();
      least[index] = Math.min(least[index], performance.now() - start);
    }
  }
  return least;
}
