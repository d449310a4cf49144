import { isRecord } from './place.ts';

/** Whether `source` is meant as a graph: a builder's, its JSON as an object, or JSON text. It may still be invalid. */
export function isGraph(source: unknown): boolean {
  // No shading language begins with a brace.
  if (typeof source === 'string') return /^\s*\{/u.test(source);
  return isRecord(source) && ('version' in source || 'nodes' in source);
}
