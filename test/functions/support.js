import { describe } from 'vitest';
import { compile } from '../../src/api/index.ts';
import { hasLlvm } from '../support/llvm.js';

/** Declares the same tests for each back end. They get a function that makes one of a shader's functions there. */
export function onEveryBackend(declare) {
  for (const backend of ['wasm', 'llvm', 'interpreter']) {
    describe.skipIf(backend === 'llvm' && !hasLlvm)(backend === 'llvm' ? 'llvm (needs libLLVM)' : backend, () => {
      const functionOf = async (source, name, options) =>
        (await compile(source, { backend, threads: 2, cache: false, ...options })).function(name);
      declare(functionOf, backend);
    });
  }
}

export const counting = (kind, length, step = 1) => kind.from({ length }, (_, index) => index * step);

/** The code and the message of what the action throws or rejects with. */
export async function refusalOf(action) {
  try {
    await action();
  } catch (error) {
    return `${error.code}: ${error.message}`;
  }
  return 'no error';
}
