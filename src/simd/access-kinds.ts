/** How each access of a lowered kernel runs in the usual vector, for people to read. */
import { accessBytes } from '../analysis/aliasing.ts';
import { linear, trailingZeros, UNIFORM, VARYING } from '../analysis/lane-shape.ts';
import { Shapes } from '../analysis/shapes.ts';
import type { Kernel } from '../ir/module.ts';
import type { Func, Operation } from '../ir/nodes.ts';
import { memoryOf, walkOperations } from '../ir/walk.ts';
import { makeGuesses } from './guesses.ts';
import { chooseTraversal, withIdsAsParameters } from './ids.ts';

export type AccessKind = 'uniform' | 'contiguous' | 'strided' | 'scattered';

const WIDTH = 4;

/** The keys are copies of the kernel's accesses, with the same memories and spans. */
export function accessKinds(kernel: Kernel): Map<Operation, AccessKind> {
  const kinds = new Map<Operation, AccessKind>();
  const classify = (func: Func, shapes: Shapes) =>
    walkOperations(func.body, (operation) => {
      if (!memoryOf(operation) || operation.operands.length < 3) return;
      const { stride } = shapes.of(operation.operands[1]);
      const regular = stride === 0 ? 'uniform' : stride === accessBytes(operation) ? 'contiguous' : 'strided';
      kinds.set(operation, stride === undefined ? 'scattered' : regular);
    });
  const entry = withIdsAsParameters(kernel, chooseTraversal(kernel));
  const parameters = [linear(1, trailingZeros(WIDTH)), UNIFORM, UNIFORM, UNIFORM];
  makeGuesses(entry, WIDTH, parameters, new Set());
  classify(entry, new Shapes(entry, { across: WIDTH, parameters }));
  for (const callee of kernel.callees) {
    classify(callee, new Shapes(callee, { across: WIDTH, parameters: callee.parameters.map(() => VARYING) }));
  }
  return kinds;
}
