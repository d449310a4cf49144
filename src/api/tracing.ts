/** The options `trace` and `onTrace` of `run`. */
import { HeddleError } from '../base/diagnostics.ts';
import { printText } from '../host/system.ts';
import type { TraceRequest } from '../runtime/request.ts';
import { checkListener } from './arguments.ts';
import type { Launch, Size } from './launcher.ts';
import { readCounts, toTriple } from './launcher.ts';

export interface TraceOptions {
  /** The global id of an invocation whose lines and values are to be shown. */
  readonly trace?: Size | undefined;
  /** Is given the trace when the run has ended, however it ended. By default it goes to standard error. */
  readonly onTrace?: ((text: string) => void) | undefined;
}

/** The command takes this one for a usage error. */
export class TracedIdError extends HeddleError {}

const printTrace = (text: string): void => printText(text, false, 'stderr');

export function readTraceRequest(
  { trace, onTrace = printTrace }: TraceOptions,
  { runnable, workgroups, offset = [0, 0, 0] }: Launch,
): TraceRequest | undefined {
  checkListener('onTrace', onTrace);
  if (trace === undefined) return undefined;
  const given = toTriple(readCounts('trace', trace), 0);
  const id = toTriple(given.map((at, axis) => at - offset[axis]));
  const extent = workgroups.map((count, axis) => count * runnable.pipeline.workgroupSize[axis]);
  if (id.every((at, axis) => at >= 0 && at < extent[axis])) return { id, onTrace };
  const from = offset.some((first) => first > 0) ? ` from (${offset.join(', ')})` : '';
  const problem = `there is no invocation (${given.join(', ')}) to trace: the dispatch has ${extent.join(' × ')}${from}`;
  throw new TracedIdError('invalid-argument', problem);
}
