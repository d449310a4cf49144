/** The loops over a call's workgroups. `range` is the machine kernel's parameters: x, y, z and count. */
import type { Builder } from '../ir/builder.ts';
import type { Triple } from '../ir/module.ts';
import type { Func, Value } from '../ir/nodes.ts';
import { u32 } from '../ir/types.ts';
import { constant } from '../ir/values.ts';
import { loopsOf } from '../ir/walk.ts';
import type { Positions } from './phase-code.ts';
import { MOST_LANES } from './private-memory.ts';

/** Hands `visit` each run of workgroups that differ only in x: from `first` and before `end`. */
function forEachRun(
  builder: Builder,
  range: readonly Value[],
  visit: (first: Value, end: Value, y: Value, z: Value) => void,
): void {
  const [columns, rows] = ([0, 1] as const).map((axis) => builder.emit('workgroupCount', u32, [], axis));
  builder.loop([...range], [], (loop) => {
    const [x, y, z, left] = loop.parameters;
    const length = builder.apply('min', left, builder.sub(columns, x));
    visit(x, builder.add(x, length), y, z);
    builder.exitIf(builder.compare('eq', left, length), loop);
    const nextY = builder.add(y, 1);
    const wraps = builder.compare('eq', nextY, rows);
    const zero = constant(u32, 0);
    return [
      zero,
      builder.select(wraps, zero, nextY),
      builder.add(z, builder.convert(wraps, u32)),
      builder.sub(left, length),
    ];
  });
}

export function forEachWorkgroup(builder: Builder, range: readonly Value[], visit: (workgroup: Value[]) => void): void {
  forEachRun(builder, range, (first, end, y, z) => builder.count(first, end, 1, (x) => visit([x, y, z])));
}

/**
 * Hands `visit` the rows of invocations, as the row within the workgroup and the workgroup's y and z.
 *
 * The rows of a kernel with loops tend to read the same data, so they go in tiles that stay in the cache. Any other
 * kernel streams, and does best with long rows.
 */
export function forEachRow(
  builder: Builder,
  range: readonly Value[],
  [width, height, depth]: Triple,
  kernel: Func,
  visit: (row: Value[], positions: Positions) => void,
): void {
  forEachRun(builder, range, (first, last, y, z) => {
    const alignment = Math.min(width & -width, MOST_LANES);
    const visitRows = (start: Value, end: Value, usualCount: number) => {
      const positions = {
        start,
        end,
        startAlignment: alignment,
        endAlignment: alignment,
        usualCount,
      };
      if (height * depth === 1) visit([constant(u32, 0), y, z], positions);
      else builder.count(0, height * depth, 1, (row) => visit([row, y, z], positions));
    };
    const [start, end] = [builder.mul(first, width), builder.mul(last, width)];
    if (height * depth === 1 || loopsOf(kernel.body).length === 0) return visitRows(start, end, Infinity);
    builder.count(builder.and(start, -MOST_LANES), end, MOST_LANES, (tile) => {
      visitRows(
        builder.apply('max', tile, start),
        builder.apply('min', builder.add(tile, MOST_LANES), end),
        MOST_LANES,
      );
    });
  });
}
