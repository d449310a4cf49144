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
  /** Takes what the kernel printed, if anything, once it has ended. By default that goes to standard output. */
  readonly onPrint?: PrintListener | undefined;
  /** Takes the first failed assertion, which is otherwise the dispatch's failure. */
  readonly onAssertion?: AssertionListener | undefined;
  readonly trace?: TraceRequest | undefined;
}

/** `isCut` says that more was printed than is kept. */
export type PrintListener = (text: string, isCut: boolean) => void;
export type AssertionListener = (failure: HeddleError) => void;

export interface TraceRequest {
  /** A global id, counted from the start of the dispatch. */
  readonly id: Triple;
  readonly onTrace: (text: string) => void;
}

/** Who is told what a kernel has to say. */
export type Listeners = Pick<DispatchRequest, 'onFindings' | 'onPrint' | 'onAssertion'>;

export function isHeapRange(binding: Binding): binding is HeapRange {
  return 'address' in binding;
}

export function workgroupTotal(workgroups: Triple): number {
  return workgroups[0] * workgroups[1] * workgroups[2];
}

export function abortError(signal: AbortSignal): HeddleError {
  return new HeddleError('aborted', 'the dispatch was stopped by its signal', { cause: signal.reason });
}
