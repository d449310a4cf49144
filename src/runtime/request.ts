/** What a dispatch is asked to do. */
import { HeddleError } from '../base/diagnostics.ts';
import type { FindingsListener } from '../base/findings.ts';
import type { Triple } from '../ir/module.ts';
import type { HeapRange } from './heap.ts';

/** A range of the heap at a multiple of four, or any bytes at all. Bindings that overlap behave as one memory. */
export type Binding = HeapRange | Uint8Array;

/** The request and the memory that it binds must be left alone, and not be freed, until the dispatch has ended. */
export interface DispatchRequest {
  /** By slot, as in `Pipeline.bindings`. Each is at least as long as its variable's layout, and below 2 GiB. */
  readonly bindings: readonly Binding[];
  readonly workgroups: Triple;
  /** The slots of bindings that overlap no other and whose every byte is written, and none read. */
  readonly overwritten?: readonly number[] | undefined;
  /** Ends the dispatch with the error `aborted`, once no thread is running it any more. */
  readonly signal?: AbortSignal | undefined;
  /** Told now and then how many workgroups have finished, and always when all have. */
  readonly onProgress?: ((finished: number, total: number) => void) | undefined;
  /** Under the sanitiser, told what was found before the dispatch ends. Findings do not make it fail. */
  readonly onFindings?: FindingsListener | undefined;
}

export function isHeapRange(binding: Binding): binding is HeapRange {
  return 'address' in binding;
}

export function workgroupTotal(workgroups: Triple): number {
  return workgroups[0] * workgroups[1] * workgroups[2];
}

export function abortError(signal: AbortSignal): HeddleError {
  return new HeddleError('aborted', 'the dispatch was stopped by its signal', { cause: signal.reason });
}
