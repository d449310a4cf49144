/** Work in several steps, which costs promises only from the first step that has to wait. */
import { Completion } from './completion.ts';
import { runInSlices } from './slices.ts';

/** It yields what each step gives: a promise, or `undefined` if the step is done. A failure is thrown into it. */
export type Steps = Generator<Promise<void> | undefined, void, void>;

export function runSteps(steps: Steps): Promise<void> | undefined {
  for (let step = steps.next(); !step.done; step = steps.next()) if (step.value) return finish(steps, step.value);
  return undefined;
}

async function finish(steps: Steps, first: Promise<void>): Promise<void> {
  let step: ReturnType<Steps['next']> = { done: false, value: first };
  while (!step.done) {
    try {
      if (step.value) await step.value;
    } catch (error) {
      step = steps.throw(error);
      continue;
    }
    step = steps.next();
  }
}

/** A step on the calling thread. `advance` works until about the deadline, and says whether the step is done. */
export function inSlices(advance: (deadline: number) => boolean): Promise<void> | undefined {
  const completion = new Completion();
  runInSlices((deadline) => {
    try {
      if (!advance(deadline)) return false;
      completion.succeed();
    } catch (error) {
      completion.fail(error);
    }
    return true;
  });
  return completion.result();
}

/** A step of a few milliseconds on the calling thread. It waits if the event loop is due a turn. */
export function inTurn(action: () => void): Promise<void> | undefined {
  return inSlices(() => {
    action();
    return true;
  });
}
