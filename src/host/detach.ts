import { builtin } from './system.ts';

let closedPort: { postMessage(message: undefined, transfer: ArrayBuffer[]): void } | undefined;

/** Empties a buffer and every view of it. */
export function detach(buffer: ArrayBuffer & { transfer?: (length: number) => ArrayBuffer }): void {
  if (buffer.transfer) {
    buffer.transfer(0);
    return;
  }
  // Node 20 has no `transfer`. A closed port takes the buffer and drops it, in less time than `structuredClone`.
  if (!closedPort) {
    const { port1 } = new (builtin('node:worker_threads').MessageChannel)();
    port1.close();
    closedPort = port1;
  }
  closedPort.postMessage(undefined, [buffer]);
}
