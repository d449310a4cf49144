/** Modules with as many variables as functions, where any step that pairs the two would take millions of turns. */
import { expect, test } from 'vitest';
import { compile, translate } from '../../src/api/index.ts';
import { kernel, repeat } from '../limits/shaders.js';

const COUNT = 2000;
const calls = repeat(COUNT, (k) => `f${k}();`);

test('a chain of functions that each have a variable keeps its meaning in WGSL', async () => {
  const functions = repeat(
    COUNT,
    (k) => `var<private> v${k} = ${k}u; fn f${k}() -> u32 { v${k}++; return v${k} + ${k > 0 ? `f${k - 1}()` : 0}; }`,
  );
  const wgsl = await translate(kernel(`data[i] = x + f${COUNT - 1}();`, functions), { to: 'wgsl' });
  const data = Uint32Array.of(0, 1, 2, 3);
  await (await compile(wgsl, { backend: 'interpreter' })).kernel().run({ data }, { workgroups: 1 });
  expect([...data]).toEqual([0, 1, 2, 3].map((x) => x + (COUNT * (COUNT + 1)) / 2));
});

test('in CUDA, each function is handed its own buffer and no other', async () => {
  const functions = repeat(
    COUNT,
    (k) => `@group(1) @binding(${k}) var<storage, read_write> v${k}: u32; fn f${k}() { v${k} = 1; }`,
  );
  const cuda = await translate(kernel(calls, functions), { to: 'cuda' });
  expect(cuda.match(/ f(\d+)\(v\1\);/g)).toHaveLength(COUNT);
});
