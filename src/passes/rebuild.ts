/** How a pass that is a copier runs on a function. */
import { Builder } from '../ir/builder.ts';
import type { Copier } from '../ir/copier.ts';
import type { Func } from '../ir/nodes.ts';
import { Block } from '../ir/nodes.ts';
import { SimplifyingBuilder } from './simplifying-builder.ts';

/** Replaces a function's body by what the copier makes of it. */
export function rebuild(func: Func, makeCopier: (builder: SimplifyingBuilder) => Copier): void {
  const body = new Block();
  makeCopier(new SimplifyingBuilder(body)).copyBlock(func.body);
  func.body = body;
}

/** As `rebuild`, for a copier whose result must keep exactly the shape that it builds. */
export function rebuildPlainly(func: Func, makeCopier: (builder: Builder) => Copier): void {
  const body = new Block();
  makeCopier(new Builder(body)).copyBlock(func.body);
  func.body = body;
}
