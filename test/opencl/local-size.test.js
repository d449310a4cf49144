import { expect, test } from 'vitest';
import { describeOnEachBackend, runOpenCl } from './support.js';

describeOnEachBackend('a local size that is left open', (settings) => {
  test('is one where work-items have no way to share their local memory', async () => {
    const source = `kernel void k(global float *x) {
      local float whole;
      modf(x[get_global_id(0)], &whole);
      x[get_global_id(0)] = whole;
    }`;
    const x = Float32Array.from({ length: 64 }, (_, at) => at + 0.5);
    await runOpenCl(source, [x], { ...settings, global: 64 });
    expect([...x]).toEqual([...x.keys()]);
  });
});
