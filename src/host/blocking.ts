/** Work that may keep the event loop waiting for long, such as compiling. No timer or signal is heard meanwhile. */

export type Guard = <Result>(work: () => Result) => Result;

let guard: Guard | undefined;

export function blocking<Result>(work: () => Result): Result {
  return guard ? guard(work) : work();
}

/** For a program that owns its process, and so may end such work by force. */
export function guardBlockingWork(next: Guard | undefined): void {
  guard = next;
}
