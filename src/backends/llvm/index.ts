/** The LLVM back end: a machine-level kernel as the text of a module that defines `run`, for LLVM 15 and later. */
import { checkLimit } from '../../base/limits.ts';
import type { Kernel } from '../../ir/module.ts';
import { countNodes, functionsOf } from '../../ir/walk.ts';
import type { KernelData } from '../abi.ts';
import { placeMemories } from '../abi.ts';
import { pollingCallees } from '../machine.ts';
import type { CodeStyle } from './frame.ts';
import { SCRATCH_MARGIN } from './frame.ts';
import { printFunction } from './function.ts';

export type { CodeStyle };

export interface LlvmKernel extends KernelData {
  readonly text: string;
}

/**
 * Without the width, LLVM would split 512-bit vectors on CPUs that it thinks prefer 256. Windows' stack probe is not
 * there to link against, and the stack that kernels run on needs none.
 */
const ATTRIBUTES = 'attributes #0 = { nounwind "min-legal-vector-width"="512" "no-stack-arg-probe" }';

export function printLlvm(kernel: Kernel, style: CodeStyle): LlvmKernel {
  // Unoptimised code gives most values a place on the stack, and overrunning that ends the process.
  const size = functionsOf(kernel).reduce((sum, { body }) => sum + countNodes(body), 0);
  checkLimit('number of instructions in native code', size, kernel.entry.span, `'${kernel.entry.name}'`);
  const placement = placeMemories(kernel);
  const context = {
    style,
    placement,
    declarations: new Set<string>(),
    callees: new Map(kernel.callees.map((func, index) => [func, index])),
    polling: pollingCallees(kernel),
  };
  const functions = functionsOf(kernel).map((func) => printFunction(func, context));
  return {
    text: [...functions, [...context.declarations, ATTRIBUTES, ''].join('\n')].join('\n\n'),
    scratchBytes: placement.scratchBytes + 2 * SCRATCH_MARGIN,
    constants: placement.constants,
  };
}
