import { afterEach, describe, expect, test, vi } from 'vitest';
import { printLlvm } from '../../src/backends/llvm/index.ts';
import { loadLlvm, openLlvm } from '../../src/host/llvm/index.ts';
import { describeProcessor } from '../../src/host/llvm/processor.ts';
import { LLVM_MISSING } from './engines.js';
import { kernel, storage } from './kernels.js';

const AVX2 = '+sse4.1,+avx,+avx2,+fma,-avx512f';
const AVX512 = '+sse4.1,+avx,+avx2,+fma,+avx512f,+avx512vl,+avx512bw,+avx512dq';
const failure = (code, text) => expect.objectContaining({ code, message: expect.stringContaining(text) });

describe('the processor', () => {
  test.each([
    ['x64', 'nehalem', '+sse4.1,-avx', '', { lanes: 4, registers: 16, fusedMultiplyAdd: false, maskedLoads: false }],
    ['x64', 'skylake', AVX2, '', { lanes: 8, fusedMultiplyAdd: true, fastGathers: true, maskRegisters: false }],
    ['x64', 'znver3', AVX2, '', { lanes: 8, fastGathers: false, maskedLoads: true }],
    ['x64', 'icelake-server', AVX512, '', { lanes: 16, registers: 32, maskRegisters: true }],
    ['x64', 'icelake-server', AVX512, '-avx512f', { lanes: 8, registers: 16, maskRegisters: false }],
    ['x64', 'icelake-server', AVX512, '-avx', { lanes: 4, fusedMultiplyAdd: false }],
    ['x64', 'znver3', AVX2, 'skylake,lanes=16', { name: 'skylake', lanes: 16, features: AVX2 }],
    ['arm64', 'apple-m1', '', '', { lanes: 4, registers: 32, fusedMultiplyAdd: true, features: '' }],
  ])('%s %s with %s, changed by "%s"', (architecture, model, features, changes, expected) => {
    expect(describeProcessor(architecture, model, features, changes)).toMatchObject(expected);
  });

  test.each(['+avx512f', 'lanes=5'])('cannot be changed by %s', (change) => {
    expect(() => describeProcessor('x64', 'znver3', AVX2, change)).toThrow(failure('invalid-argument', change));
  });
});

describe.skipIf(LLVM_MISSING)('with libLLVM', () => {
  afterEach(() => vi.unstubAllEnvs());

  test('a wrong HEDDLE_LLVM is named, and no other library is tried', () => {
    vi.stubEnv('HEDDLE_LLVM', '/no/such/libLLVM.so');
    expect(() => openLlvm('')).toThrow(failure('missing-tool', '/no/such/libLLVM.so'));
  });

  test('a library that is not LLVM is refused', () => {
    vi.stubEnv('HEDDLE_LLVM', { darwin: 'libSystem.dylib', win32: 'kernel32.dll' }[process.platform] ?? 'libm.so.6');
    expect(() => openLlvm('')).toThrow(failure('missing-tool', 'not libLLVM 15 or later'));
  });

  test('the identity tells processors apart', () => {
    expect(openLlvm('lanes=4').identity).not.toBe(openLlvm('lanes=16').identity);
    expect(openLlvm('lanes=4').identity).toBe(openLlvm('lanes=4').identity);
  });

  test('bad IR and a bad object file throw, and leave the process alive', () => {
    const llvm = loadLlvm();
    expect(() => llvm.compile('define nonsense', 'quick')).toThrow('could not parse');
    const usesItself = 'define void @run() {\n  %a = add i32 %a, 1\n  ret void\n}';
    expect(() => llvm.compile(usesItself, 'full')).toThrow('could not verify');
    expect(() => llvm.link(new Uint8Array(64))).toThrow(/could not (load|link)/u);
  });

  test('one object file links many times, and freeing it gives the memory back', () => {
    const llvm = loadLlvm();
    const { text } = printLlvm(
      kernel((builder, x) => builder.write(storage(0), 0, x)),
      llvm.processor,
    );
    const object = llvm.compile(text, 'quick');
    const growthOver = (links) => {
      const before = process.memoryUsage.rss();
      for (let count = 0; count < links; count++) llvm.link(object).free();
      return process.memoryUsage.rss() - before;
    };
    // V8's own heap grows in some rounds, and a leak would show in every one.
    expect(Math.min(...[1000, 1000, 1000, 1000].map(growthOver))).toBeLessThan(4 << 20);
  });
});
