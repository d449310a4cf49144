/** The limits on what a kernel's memories and copies of functions add up to. */
import type { Limit } from '../../base/limits.ts';
import { checkLimit } from '../../base/limits.ts';
import type { Span } from '../../base/source.ts';
import type { EntryPoint, Module } from '../../ir/module.ts';
import type { Value } from '../../ir/nodes.ts';
import type { MemorySpace } from '../../ir/values.ts';
import { functionsCalledBy, walkOperations } from '../../ir/walk.ts';
import { planCalls } from './inlining.ts';

const SPACE_LIMITS: Partial<Record<MemorySpace, Limit>> = {
  private: 'size of all private variables in bytes',
  workgroup: 'size of all workgroup variables in bytes',
  constant: 'size of all constants in bytes',
};

export class Footprint {
  readonly #totals = new Map<Limit, number>();

  add(limit: Limit, amount: number, span: Span | undefined): void {
    const total = (this.#totals.get(limit) ?? 0) + amount;
    this.#totals.set(limit, total);
    checkLimit(limit, total, span);
  }

  addMemory({ space, name, size }: { space: MemorySpace; name: string; size: number }, span: Span | undefined): void {
    checkLimit(`size of a ${space === 'private' ? 'private ' : ''}variable in bytes`, size, span, `'${name}'`);
    const limit = SPACE_LIMITS[space];
    if (limit) this.add(limit, size, span);
  }
}

/** Refuses what lowering is sure to refuse, as far as that shows without doing it. */
export function checkFootprint(module: Module, entryPoint: EntryPoint): void {
  planCalls(module, entryPoint);
  const footprint = new Footprint();
  const add = ({ type }: Value, name: string, span: Span | undefined) => {
    if (type.kind === 'pointer' && (type.space === 'private' || type.space === 'function'))
      footprint.addMemory({ space: 'private', name, size: type.layout.size }, span);
  };
  for (const variable of entryPoint.variables) add(variable, variable.name, variable.span);
  for (const { body } of functionsCalledBy([entryPoint.func])) {
    walkOperations(body, (node) => {
      if (node.op === 'variable') add(node, node.name ?? 'a variable', node.span);
    });
  }
}
