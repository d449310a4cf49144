import { expect, test } from 'vitest';
import { HeddleError } from '../../src/base/diagnostics.ts';
import { Source } from '../../src/base/source.ts';
import { verifyModule } from '../../src/ir/verifier.ts';
import { readWgsl } from '../../src/readers/wgsl/index.ts';

/** Reads a shader and verifies the IR that it gives. */
export function read(text, options) {
  const result = readWgsl(new Source('test.wgsl', text), options);
  verifyModule(result.module);
  return result;
}

export function errorOf(action) {
  try {
    action();
  } catch (error) {
    if (error instanceof HeddleError) return error;
    throw error;
  }
  throw new Error('expected a HeddleError');
}

export const inFunction = (body) => `fn f() { ${body} }`;

export function accepts(sources, wrap = (source) => source) {
  test.each(sources)('accepts %s', (source) => {
    expect(() => read(wrap(source))).not.toThrow();
  });
}

/** Each row is a source and a part of its message. A `»` in the source marks where the error must point. */
export function refuses(rows, wrap = (source) => source) {
  test.each(rows)('refuses %s', (source, message) => {
    const marked = wrap(source);
    const { code, diagnostics } = errorOf(() => read(marked.replace('»', '')));
    expect(code).toBe('invalid-shader');
    expect(diagnostics[0].message).toContain(message);
    expect(diagnostics[0].line).toBeGreaterThan(0);
    if (marked.includes('»')) expect(diagnostics[0].offset).toBe(marked.indexOf('»'));
  });
}
