import type { DrawState } from '../../raster/index.ts';
import { isObject, toDictionary, toDouble, toSequence } from '../webidl.ts';

export type Color = DrawState['blendConstant'];

export const TRANSPARENT_BLACK: Color = [0, 0, 0, 0];

/** Takes a sequence, or `{ r, g, b, a }`. */
export function toColor(value: unknown, name: string): Color {
  if (isObject(value) && Symbol.iterator in value) {
    const parts = toSequence(value, name, (part) => toDouble(part, name));
    if (parts.length !== 4) throw new TypeError(`${name} must have 4 components, not ${parts.length}`);
    return [parts[0], parts[1], parts[2], parts[3]];
  }
  const { a, b, g, r } = toDictionary(value, name);
  return [toDouble(r, `${name}.r`), toDouble(g, `${name}.g`), toDouble(b, `${name}.b`), toDouble(a, `${name}.a`)];
}
