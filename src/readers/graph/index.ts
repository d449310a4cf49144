/** A function graph to the high-level IR. */
import type { Diagnostic } from '../../base/diagnostics.ts';
import { HeddleError } from '../../base/diagnostics.ts';
import type { Module } from '../../ir/module.ts';

/** Whether `source` is meant as a graph: a builder's, its JSON as an object, or JSON text. It may still be invalid. */
export function isGraph(source: unknown): boolean {
  // No shading language begins with a brace.
  if (typeof source === 'string') return /^\s*\{/u.test(source);
  return typeof source === 'object' && source !== null && ('version' in source || 'nodes' in source);
}

/** `name` is what diagnostics call the source. Throws a `HeddleError` for the first fault. */
export function readGraph(source: unknown, name = 'graph'): { module: Module; warnings: Diagnostic[] } {
  throw new HeddleError('unsupported', `${name}: graphs given as ${typeof source} cannot be read`);
}
