import { describe } from 'vitest';
import { compile } from '../../src/api/index.ts';
import { hasLlvm } from '../support/llvm.js';

const SETTINGS = [
  { backend: 'interpreter' },
  { sanitize: true },
  { backend: 'wasm', effort: 'full', threads: 3 },
  { backend: 'llvm', effort: 'full', threads: 3 },
];

/** `body` is given the options that choose each way to run. */
export function describeOnEachBackend(title, body) {
  for (const settings of SETTINGS) {
    const needsLlvm = settings.backend === 'llvm';
    const name = `${title} on ${settings.backend ?? 'the sanitiser'}${needsLlvm ? ' (needs libLLVM)' : ''}`;
    describe.skipIf(needsLlvm && !hasLlvm)(name, () => body(settings));
  }
}

export const main = (body, size = '1') =>
  `@compute @workgroup_size(${size}) fn main(@builtin(global_invocation_id) id: vec3u) {\n${body}\n}`;

export async function printedBy(source, settings, options = { workgroups: 1 }, bindings = {}) {
  let printed = '';
  const kernel = (await compile(source, settings)).kernel();
  await kernel.run(bindings, { ...options, onPrint: (text) => (printed += text) });
  return printed;
}

export const failureOf = (promise) =>
  promise.then(
    () => undefined,
    (error) => error,
  );
