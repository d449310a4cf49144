/** The extended instructions of `OpenCL.std`. */
import type { ValueReaders } from '../emitter.ts';
import { readPrintf } from '../printf.ts';
import { geometryReaders } from './geometry.ts';
import { integerReaders } from './integers.ts';
import { mathsReaders } from './maths.ts';
import { selectionReaders } from './selection.ts';
import { vectorReaders } from './vectors.ts';

let readers: ValueReaders | undefined;

export function openClReaders(): ValueReaders {
  return (readers ??= {
    ...mathsReaders(),
    ...integerReaders(),
    ...geometryReaders(),
    ...selectionReaders(),
    ...vectorReaders(),
    printf: readPrintf,
  });
}
