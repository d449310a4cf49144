/** The readers that a page fetches only when it needs them. In Node they are part of the core. */
import { readGraph } from './graph/index.ts';
import { readSpirv } from './spirv/index.ts';

export interface OptionalReaders {
  readonly graph: typeof readGraph;
  readonly spirv: typeof readSpirv;
}

const READERS: OptionalReaders = { graph: readGraph, spirv: readSpirv };

/** Gives `undefined` if the reader is there already. */
export const loadReader: (language: keyof OptionalReaders) => Promise<void> | undefined = () => undefined;

/** Throws `unsupported` if it has not been loaded. */
export function readerOf<Language extends keyof OptionalReaders>(language: Language): OptionalReaders[Language] {
  return READERS[language];
}
