import { describe, expect, test } from 'vitest';
import { hasLlvm } from '../support/llvm.js';
import { workspace } from './command.js';

describe('check', () => {
  test('goes on after a wrong file and a missing one', () => {
    const { attempt } = workspace({ 'wrong.wgsl': 'fn f() -> u32 {\n  return 1.5;\n}' });
    const { status, stdout, stderr } = attempt('check wrong.wgsl absent.wgsl saxpy.wgsl');
    expect({ status, stdout }).toEqual({ status: 1, stdout: 'saxpy.wgsl: ok\n' });
    expect(stderr).toMatch(/^wrong\.wgsl:2:\d+: error: .*cannot read absent\.wgsl/s);
  });

  test('prints a warning without failing', () => {
    const { status, stderr } = workspace({ 'a.wgsl': 'diagnostic(off, unknown_rule);' }).attempt('check a.wgsl');
    expect(status).toBe(0);
    expect(stderr).toMatch(/^a\.wgsl:1:\d+: warning: /);
  });
});

describe('explain', () => {
  test('writes beside the source', () => {
    const text = workspace().succeed('explain blur.wgsl --bind params={"radius":2}');
    expect(text).toMatch(/Inlined uniforms: .*params\.radius/);
    expect(text).toMatch(/for \(var dx.*<- loop: 5 trips.*dx from -params\.radius, step 1/);
  });

  test('gives the report as JSON', () => {
    const [entryPoint] = JSON.parse(workspace().succeed('explain saxpy.wgsl --json')).entryPoints;
    expect(entryPoint).toMatchObject({ name: 'main', loops: [] });
    expect(entryPoint.accesses).toContainEqual(
      expect.objectContaining({ line: 15, variable: 'x', kind: 'contiguous' }),
    );
  });
});

describe('compile', () => {
  test('writes a WebAssembly module', () => {
    const { succeed, read } = workspace();
    succeed('compile saxpy.wgsl --to wasm --math strict -o saxpy.wasm');
    const exported = WebAssembly.Module.exports(new WebAssembly.Module(read('saxpy.wasm')));
    expect(exported).toContainEqual({ name: 'run', kind: 'function' });
  });

  test("prints Heddle's IR", () => {
    expect(workspace().succeed('compile saxpy.wgsl --to ir')).toMatch(/write @y/);
  });

  test.skipIf(!hasLlvm)("prints LLVM's IR, in vectors (needs libLLVM)", () => {
    expect(workspace().succeed('compile saxpy.wgsl --to llvm')).toMatch(/define .*<\d+ x float>/s);
  });

  test('translates, with a uniform inlined, and says where the bindings went', () => {
    const { succeed, read } = workspace();
    const text = succeed('compile saxpy.wgsl --to hlsl --bind params={"n":3,"a":2.5} --bindings places.json');
    expect(text).toMatch(/numthreads.*2\.5/s);
    expect(JSON.parse(read('places.json')).bindings.map(({ name }) => name)).toEqual(['x', 'y']);
  });

  test('refuses a target that it does not have', () => {
    const { status, stderr } = workspace().attempt('compile saxpy.wgsl --to fortran');
    expect(status).toBe(2);
    expect(stderr).toContain('wasm, llvm, ir');
  });
});

test('doctor says why a back end is missing', () => {
  const { status, stdout } = workspace().attempt('doctor', { HEDDLE_LLVM: 'absent-libLLVM.so' });
  expect(status).toBe(0);
  expect(stdout).toMatch(/^wasm +available$/m);
  expect(stdout).toMatch(/^llvm +not available: /m);
});

test('help and the version succeed, and a missing or unknown command does not', () => {
  const { attempt, succeed } = workspace();
  expect(succeed('run --help')).toContain('zeros:N');
  expect(succeed('--version')).toMatch(/^\d+\.\d+\.\d+\n$/);
  expect([attempt('').status, attempt('fly').status]).toEqual([2, 2]);
});
