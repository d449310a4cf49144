/** Shows a run's progress, and stops it on Ctrl-C or when its time is up. */
import type { RunOptions } from '../api/index.ts';
import { HeddleError } from '../base/diagnostics.ts';
import { ProgressBar } from './progress.ts';

/** Ctrl-C stopped the run. */
export class Interruption extends Error {}

export async function supervise<Outcome>(
  seconds: number | undefined,
  start: (controls: Pick<RunOptions, 'onProgress'> & { signal: AbortSignal }) => Outcome,
): Promise<Awaited<Outcome>> {
  const controller = new AbortController();
  const { signal } = controller;
  const interrupt = (): void => controller.abort(new Interruption());
  const expire = (): void => controller.abort(new HeddleError('aborted', `the run timed out after ${seconds} s`));
  const timer = seconds === undefined ? undefined : setTimeout(expire, seconds * 1000);
  const bar = new ProgressBar();
  process.once('SIGINT', interrupt);
  try {
    return await start({ signal, onProgress: bar.update.bind(bar) });
  } catch (error) {
    throw signal.aborted ? signal.reason : error;
  } finally {
    process.off('SIGINT', interrupt);
    clearTimeout(timer);
    bar.stop();
  }
}
