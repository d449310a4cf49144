import { builtin } from './system.ts';

let collect: (() => void) | undefined;

/** Runs a full collection now. Finalisers follow in a later turn. */
export function collectGarbage(): void {
  (collect ??= findCollector())?.();
}

/** V8 gives `gc` to contexts that are made while its flag is up. The flag is left as it was found. */
function findCollector(): (() => void) | undefined {
  const fromNewContext = () => builtin('node:vm').runInNewContext('globalThis.gc') as (() => void) | undefined;
  const exposed = fromNewContext();
  if (exposed) return exposed;
  builtin('node:v8').setFlagsFromString('--expose-gc');
  try {
    return fromNewContext();
  } finally {
    builtin('node:v8').setFlagsFromString('--no-expose-gc');
  }
}
