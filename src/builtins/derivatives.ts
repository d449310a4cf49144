/** Differences between the pixels of a quad, whose lanes are top left, top right, bottom left and bottom right. */
import type { Builder } from '../ir/builder.ts';
import type { Value } from '../ir/nodes.ts';

export type ScreenAxis = 'x' | 'y';

/** The lanes to subtract from, and the lanes to subtract. */
// prettier-ignore
const SOURCES = {
  coarse: { x: [[1, 1, 1, 1], [0, 0, 0, 0]], y: [[2, 2, 2, 2], [0, 0, 0, 0]] },
  fine: { x: [[1, 1, 3, 3], [0, 0, 2, 2]], y: [[2, 3, 2, 3], [0, 1, 0, 1]] },
} as const;

/** A coarse derivative is the same for the whole quad. */
export function derivative(builder: Builder, value: Value, axis: ScreenAxis, grain: 'coarse' | 'fine'): Value {
  const [after, before] = SOURCES[grain][axis].map((lanes) => builder.emit('quadShuffle', value.type, [value], lanes));
  return builder.sub(after, before);
}

/** Expands the op `derivative`, whose attribute is `name`, for one component. */
export function expandDerivative(builder: Builder, name: string, value: Value): Value {
  const along = (axis: ScreenAxis) => derivative(builder, value, axis, name.endsWith('Fine') ? 'fine' : 'coarse');
  if (name.startsWith('fwidth')) return builder.add(builder.apply('abs', along('x')), builder.apply('abs', along('y')));
  return along(name.startsWith('dpdx') ? 'x' : 'y');
}
