/**
 * A warp function is told which threads take part, and CUDA cannot say which those are once they have parted ways:
 * `__activemask` may leave out some that took the same way. So only operations that all threads reach are written.
 */
import { errorAt } from '../../base/diagnostics.ts';
import type { Module } from '../../ir/module.ts';
import type { Func, Operation } from '../../ir/nodes.ts';
import { isOp } from '../../ir/nodes.ts';
import { walk } from '../../ir/walk.ts';

export function requireWholeWarps(module: Module): Module {
  const exchanging = new Set<Func>();
  const exchanges = (operation: Operation) =>
    isOp(operation, 'call') ? exchanging.has(operation.attribute) : operation.op.startsWith('subgroup');
  for (const func of module.functions) {
    const outermost = new Set(func.body.nodes);
    let mayHaveReturned = false;
    walk(func.body, (node) => {
      if (node.kind === 'jump') mayHaveReturned ||= node.form === 'return';
      if (node.kind !== 'operation' || !exchanges(node)) return;
      if (mayHaveReturned || !outermost.has(node))
        throw errorAt(
          'unsupported',
          'a subgroup operation under a condition or in a loop cannot be written as CUDA',
          node.span,
        );
      exchanging.add(func);
    });
  }
  return module;
}
