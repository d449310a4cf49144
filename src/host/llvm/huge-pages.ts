import type { Koffi } from './koffi.ts';

const MADV_HUGEPAGE = 14;

/**
 * Asks Linux to back a range with 2 MiB pages, which spares streaming and gathering kernels most of their address
 * translations. The range may be reserved and not yet in use. It is only advice, so a refusal is no error.
 */
export function preferHugePages(koffi: Koffi, address: number, bytes: number): void {
  if (process.platform !== 'linux') return;
  const advise = koffi.load(null).func('madvise', 'int', ['uintptr_t', 'size_t', 'int']);
  advise(address, bytes, MADV_HUGEPAGE);
}
