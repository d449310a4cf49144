/** Readers as chunks of the browser build. */
import { HeddleError } from '../../base/diagnostics.ts';
import type * as eager from '../optional.ts';

const loaded: { -readonly [Language in keyof eager.OptionalReaders]?: eager.OptionalReaders[Language] } = {};

async function load(language: keyof eager.OptionalReaders): Promise<void> {
  if (language === 'graph') loaded.graph = (await import('../graph/index.ts')).readGraph;
  else loaded.spirv = (await import('../spirv/index.ts')).readSpirv;
}

export const loadReader: typeof eager.loadReader = (language) => (loaded[language] ? undefined : load(language));

/** Only `createShaderModule` cannot wait for its reader. */
export const readerOf: typeof eager.readerOf = (language) => {
  const reader = (loaded as Partial<eager.OptionalReaders>)[language];
  if (reader) return reader;
  throw new HeddleError('unsupported', "in a browser, await loadSpirv() of 'heddle/webgpu' before giving it SPIR-V");
};
