import { errorAt } from '../../base/diagnostics.ts';
import type { Span } from '../../base/source.ts';

/** Stops reading with a shader-creation error. */
export function fail(message: string, span: Span): never {
  throw errorAt('invalid-shader', message, span);
}
