/** The interpreter as a back end. It works in place, on the calling thread. */
import { interpret } from '../backends/interpreter/index.ts';
import { now } from '../host/clock.ts';
import type { Kernel } from '../ir/module.ts';
import type { Variable } from '../ir/values.ts';
import { bytesOf } from './bindings.ts';
import { Completion } from './completion.ts';
import { checkStillAttached } from './placement.ts';
import type { DispatchRequest } from './request.ts';
import { abortError, workgroupTotal } from './request.ts';
import { runInSlices } from './slices.ts';

export function interpretNow(kernel: Kernel, { bindings, workgroups }: DispatchRequest): void {
  const steps = interpret(kernel, { bindings: bindings.map(bytesOf), workgroups });
  while (!steps.next().done);
}

export function dispatchInterpreted(
  kernel: Kernel,
  variables: readonly Variable[],
  { bindings, workgroups, signal, onProgress }: DispatchRequest,
): Promise<void> | undefined {
  const byteLengths = bindings.map((binding) => binding.byteLength);
  const steps = interpret(kernel, { bindings: bindings.map(bytesOf), workgroups });
  const total = workgroupTotal(workgroups);
  const completion = new Completion();

  function advance(deadline: number): boolean {
    if (signal?.aborted) throw abortError(signal);
    for (const [slot, binding] of bindings.entries()) checkStillAttached(variables[slot], binding, byteLengths[slot]);
    let step = steps.next();
    while (!step.done && now() < deadline) step = steps.next();
    if (step.done) onProgress?.(total, total);
    else if (step.value < total) onProgress?.(step.value, total);
    return step.done === true;
  }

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
