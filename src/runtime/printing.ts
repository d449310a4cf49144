/** The hidden buffer of one dispatch that prints, asserts or is traced. */
import { printText } from '../host/system.ts';
import type { Printing } from '../ir/printing.ts';
import { HEADER } from '../ir/printing.ts';
import { readFailure, readPrinted } from '../values/printed.ts';
import { Records } from '../values/records.ts';
import { readTrace } from '../values/trace.ts';
import { heap } from './heap.ts';
import type { DispatchRequest } from './request.ts';
import type { Steps } from './steps.ts';
import { runSteps } from './steps.ts';

type Run = (request: DispatchRequest) => Promise<void> | undefined | void;

/** Has `run` make the dispatch with the buffer bound last, and then tells the request's listeners. */
export function runPrinting(printing: Printing, request: DispatchRequest, run: Run): Promise<void> | undefined {
  return runSteps(printingSteps(printing, request, run));
}

function* printingSteps(printing: Printing, request: DispatchRequest, run: Run): Steps {
  const { byteLength, starts } = printing;
  const { trace, onPrint = printText, onAssertion } = request;
  const address = heap.allocateUncleared(byteLength);
  const read = () => new Records(printing, heap.view(address, byteLength));
  try {
    heap.bytes.fill(0, address, address + starts.assertion);
    if (trace) heap.words.set(trace.id, (address + HEADER.tracedId) / 4);
    try {
      yield run({ ...request, bindings: [...request.bindings, { address, byteLength }] }) ?? undefined;
    } finally {
      // The trace of a run that had to be stopped shows where it was going round.
      trace?.onTrace(readTrace(read()));
    }
    const records = read();
    const [{ text, isCut }, failure] = [readPrinted(records), readFailure(records)];
    if (text || isCut) onPrint(text, isCut);
    if (failure && !onAssertion) throw failure;
    if (failure) onAssertion?.(failure);
  } finally {
    heap.free(address);
  }
}
