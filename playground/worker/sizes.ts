import { HeddleError } from '../../src/api/index.ts';
import type { Field } from '../protocol.ts';
import type { Extent, JobContext } from './job.ts';
import { countOf } from './job.ts';

const MOST_ELEMENTS = 2 ** 24;

export const PICTURE_SIZE = '512x512';
export const LINE_SIZE = '256';

export function readExtent(text: string, label: string): Extent {
  if (!/^[1-9]\d*(\s*[x×,]\s*[1-9]\d*){0,2}$/.test(text))
    throw new HeddleError('invalid-argument', `${label} needs one to three whole numbers, such as 64 or 640x480`);
  const [width, height = 1, depth = 1] = text.split(/[x×,]/).map(Number);
  const extent = [width, height, depth] as const;
  if (countOf(extent) <= MOST_ELEMENTS) return extent;
  throw new HeddleError('limit-exceeded', `${label} can be at most ${MOST_ELEMENTS} in all, in the playground`);
}

export interface Size {
  readonly field: Field;
  /** For the defaults of other fields. While the text is wrong it is the default, so that they can still be shown. */
  readonly likely: Extent;
  readonly read: () => Extent;
}

export function sizeOf({ textOf }: JobContext, field: Field): Size {
  const read = () => readExtent(textOf(field), `'${field.label}'`);
  try {
    return { field, read, likely: read() };
  } catch {
    return { field, read, likely: readExtent(field.fallback, field.label) };
  }
}
