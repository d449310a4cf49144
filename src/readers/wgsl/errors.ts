import { errorAt } from '../../base/diagnostics.ts';
import type { Span } from '../../base/source.ts';

/** Stops reading with a shader-creation error. */
export function fail(message: string, span: Span): never {
  throw errorAt('invalid-shader', message, span);
}

/** Each is at least the specification's minimum. Those on depth keep every recursive walk within the stack. */
const LIMITS = {
  'depth of nested statements': 127,
  'depth of nested expressions': 384,
  'depth of nested types': 255,
  'number of structure members': 16383,
  'number of parameters': 255,
  'number of case selectors': 16383,
  'number of elements in a constructed array': 65535,
  'size of a type in bytes': 2 ** 32 - 1,
};

export function checkLimit(limit: keyof typeof LIMITS, amount: number, span: Span): void {
  if (amount > LIMITS[limit]) throw errorAt('limit-exceeded', `the ${limit} is limited to ${LIMITS[limit]}`, span);
}
