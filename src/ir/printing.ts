/**
 * The buffer that the op `print` lowers to.
 *
 * The buffer is words. The first counts those that have been claimed after it, and may pass the capacity. Then come
 * the records: the number of the call, from 1; the invocation's global id; and each scalar of the operands, in one
 * word, or in two if it has 64 bits. A record that does not fit is not written.
 */
import { naturalLayout } from './layout.ts';
import type { Module } from './module.ts';
import type { Func, OperationOf } from './nodes.ts';
import { isOp } from './nodes.ts';
import { lengthOf } from './ops/definition.ts';
import type { Type } from './types.ts';
import { array, pointer, scalarOf, u32 } from './types.ts';
import { Variable } from './values.ts';
import { walkOperations } from './walk.ts';

export const PRINT_CAPACITY_WORDS = 2 ** 20;
export const RECORD_HEADER_WORDS = 4;

/** What an entry point needs in order to print. */
export interface Printing {
  /** A binding that the shader cannot name. */
  readonly buffer: Variable;
  readonly calls: readonly OperationOf<'print'>[];
}

export const wordsToPrint = (type: Type) => lengthOf(type) * (scalarOf(type).bits === 64 ? 2 : 1);

export function findPrinting(module: Module, entry: Func): Printing | undefined {
  if (!module.prints) return undefined;
  const calls: OperationOf<'print'>[] = [];
  const reached = new Set([entry]);
  for (const { body } of reached) {
    walkOperations(body, (operation) => {
      if (isOp(operation, 'call')) reached.add(operation.attribute);
      else if (isOp(operation, 'print')) calls.push(operation);
    });
  }
  if (calls.length === 0) return undefined;
  const layout = naturalLayout(array(u32, 1 + PRINT_CAPACITY_WORDS));
  const buffer = new Variable(pointer('storage', layout), 'printed output', true);
  buffer.bindingPoint = { group: -2, binding: 0 };
  return { buffer, calls };
}
