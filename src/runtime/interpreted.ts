/** The interpreter as a back end. It works in place, on the calling thread. */
import { interpret } from '../backends/interpreter/index.ts';
import { sanitise } from '../backends/sanitiser/index.ts';
import { now } from '../host/clock.ts';
import type { Kernel } from '../ir/module.ts';
import type { Variable } from '../ir/values.ts';
import { bytesOf } from './bindings.ts';
import { checkStillAttached } from './placement.ts';
import type { DispatchRequest } from './request.ts';
import { abortError, workgroupTotal } from './request.ts';
import { inSlices } from './steps.ts';

function start(kernel: Kernel, { bindings, workgroups, onFindings }: DispatchRequest): Generator<number, void> {
  const dispatch = { bindings: bindings.map(bytesOf), workgroups };
  return kernel.watched ? sanitise(kernel, dispatch, onFindings) : interpret(kernel, dispatch);
}

export function interpretNow(kernel: Kernel, request: DispatchRequest): void {
  const steps = start(kernel, request);
  while (!steps.next().done);
}

export function dispatchInterpreted(
  kernel: Kernel,
  variables: readonly Variable[],
  request: DispatchRequest,
): Promise<void> | undefined {
  const { bindings, workgroups, signal, onProgress } = request;
  const byteLengths = bindings.map((binding) => binding.byteLength);
  const steps = start(kernel, request);
  const total = workgroupTotal(workgroups);
  return inSlices((deadline) => {
    if (signal?.aborted) throw abortError(signal);
    for (const [slot, binding] of bindings.entries()) checkStillAttached(variables[slot], binding, byteLengths[slot]);
    let step = steps.next();
    while (!step.done && now() < deadline) step = steps.next();
    if (step.done) onProgress?.(total, total);
    else if (step.value < total) onProgress?.(step.value, total);
    return step.done === true;
  });
}
