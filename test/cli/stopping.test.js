import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { describe, expect, onTestFinished, test } from 'vitest';
import { hasLlvm } from '../support/llvm.js';
import { workspace } from './command.js';

/** Functions that reach a barrier are inlined, so this takes far longer to compile than any of these tests waits. */
const SLOW_TO_COMPILE = `
  diagnostic(off, unknown_rule); // Its warning shows that the file has been read.
  @group(0) @binding(0) var<storage, read_write> data: array<u32>;
  fn f0(x: u32) -> u32 { data[x] += x; workgroupBarrier(); return data[x + 1] * x; }
  ${Array.from({ length: 14 }, (_, level) => `fn f${level + 1}(x: u32) -> u32 { return f${level}(f${level}(x)); }`).join('\n')}
  @compute @workgroup_size(64) fn main(@builtin(local_invocation_index) index: u32) { data[0] = f14(index); }`;

const files = {
  'slow.wgsl': SLOW_TO_COMPILE,
  'odd.wgsl': 'fn odd(x: u32) -> u32 { var y = x; while (y % 2 == 0) { y += 2; } return y; }',
  'spin.wgsl': `
    @group(0) @binding(0) var<uniform> flag: u32;
    @fragment fn main() -> @location(0) vec4f { while (flag == 0) {} return vec4f(1); }`,
  'any.comp': '#version 450\nvoid main() {}',
};

function expectTimeout(line, environment) {
  const { attempt, list } = workspace(files);
  const start = performance.now();
  const { status, stderr } = attempt(`${line} --timeout 0.2`, environment);
  expect([status, stderr]).toEqual([1, expect.stringContaining('error: the run timed out after 0.2 s')]);
  expect(performance.now() - start).toBeLessThan(10_000);
  expect(list()).not.toContain('out.png');
}

describe('--timeout', () => {
  test('ends map', () => expectTimeout('map odd.wgsl --bind x=[1,2]'));

  test('ends render', () => expectTimeout('render spin.wgsl --size 99x99 --bind flag=0 --out out.png'));

  test('ends a long compile', () => expectTimeout('run slow.wgsl --bind data=zeros:9 --backend wasm'));

  test.skipIf(!hasLlvm)('ends a long compile to native code (needs libLLVM)', () => {
    expectTimeout('run slow.wgsl --bind data=zeros:9 --backend llvm');
  });

  test.skipIf(!hasLlvm)('does not keep a native run waiting that ends in time (needs libLLVM)', () => {
    const output = workspace(files).succeed('map odd.wgsl --bind x=[1,3] --backend llvm --timeout 1000');
    expect(JSON.parse(output)).toEqual({ result: [1, 3] });
  });

  test('ends an outside tool', () => {
    const folder = mkdtempSync(join(tmpdir(), 'heddle-tool-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const tool = join(folder, 'sleeper');
    writeFileSync(tool, '#!/bin/sh\nexec sleep 50\n', { mode: 0o755 });
    expectTimeout('run any.comp', { HEDDLE_GLSLANG: tool });
  });
});

test('Ctrl-C ends a long compile', async () => {
  const child = workspace(files).start('run slow.wgsl --bind data=zeros:9');
  onTestFinished(() => child.kill('SIGKILL'));
  await once(child.stderr, 'data');
  await setTimeout(300);
  child.kill('SIGINT');
  expect(await Promise.race([once(child, 'exit'), setTimeout(5000, [], { ref: false })])).toEqual([null, 'SIGINT']);
});
