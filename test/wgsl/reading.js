import { expect, test } from 'vitest';
import { Source } from '../../src/base/source.ts';
import { verifyModule } from '../../src/ir/verifier.ts';
import { readWgsl } from '../../src/readers/wgsl/index.ts';
import { errorOf } from '../base/errors.js';

export { errorOf };

/** Reads a shader and verifies the IR that it gives. */
export function read(text, options) {
  const result = readWgsl(new Source('test.wgsl', text), options);
  verifyModule(result.module);
  return result;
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
