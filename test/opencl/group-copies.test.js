import { expect, test } from 'vitest';
import { describeOnEachBackend, runOpenCl } from './support.js';

const counting = (Type, length) => Type.from({ length }, (_, at) => at + 1);

describeOnEachBackend('copies by a work-group', (settings) => {
  test('gathers and scatters more elements than the group has work-items', async () => {
    const source = `kernel void k(global short *from, global short *to, local short *tile) {
      int first = 30 * get_group_id(0);
      prefetch(from + first, 30);
      event_t event = async_work_group_strided_copy(tile, from + first, 10, 3, 0);
      wait_group_events(1, &event);
      event = async_work_group_strided_copy(to + first, tile, 10, 2, 0);
      wait_group_events(1, &event);
    }`;
    const [from, to] = [counting(Int16Array, 60), new Int16Array(60)];
    await runOpenCl(source, [from, to, { localBytes: 20 }], { ...settings, global: [6, 2], local: [3, 2] });
    const expected = to.map((_, at) => (at % 30 < 20 && at % 2 === 0 ? from[at + (at % 30) / 2] : 0));
    expect(to).toEqual(expected);
  });

  test('after the wait all see every copy, and a vector of three is copied as four', async () => {
    const source = `kernel void k(global float3 *from, global float4 *to) {
      local float3 tile[40];
      event_t events[2];
      events[0] = async_work_group_copy(tile, from, 15, 0);
      events[1] = async_work_group_copy(tile + 15, from + 15, 25, 0);
      wait_group_events(2, events);
      to[get_local_id(0)] = ((local float4 *)tile)[39 - get_local_id(0)];
    }`;
    const [from, to] = [counting(Float32Array, 160), new Float32Array(160)];
    await runOpenCl(source, [from, to], { ...settings, global: 40, local: 40 });
    expect(to).toEqual(from.map((_, at) => from[4 * (39 - (at >> 2)) + (at & 3)]));
  });
});
