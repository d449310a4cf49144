/** How a kernel is built round a vertex or fragment shader, at the lowered level, where no access is checked. */
import type { Builder } from '../../ir/builder.ts';
import type { Kernel, StageVariable } from '../../ir/module.ts';
import type { Operation, Value } from '../../ir/nodes.ts';
import { isOp } from '../../ir/nodes.ts';
import type { Memory, Variable } from '../../ir/values.ts';

/** What the ops of a graphics stage mean. Values are lists of scalars. */
export interface StageHooks {
  /** What orders printing: a vertex's index and instance, or a pixel's x and y. */
  position(): Value[];
  input(variable: StageVariable): Value[];
  output(variable: StageVariable, scalars: readonly Value[]): void;
  /** `at` is empty for the centroid, or else a sample's index or an offset. */
  interpolate?(variable: StageVariable, at: readonly Value[]): Value[];
  /** Whether the invocation starts as no helper, where there are any. */
  readonly isLive?: Value;
  /** It may leave the shader. */
  discard?(terminates: boolean): void;
}

export interface FrameTools {
  readonly builder: Builder;
  /** For one of the entry point's bound variables. */
  readonly memoryOf: (variable: Variable) => Memory;
  /** Gives the private variables their first values, and inlines the entry point. Call it once. */
  readonly shade: (hooks: StageHooks) => void;
}

export interface Frame {
  /** How many of its loops, whose trips only its caller can bound, lie round the shader. */
  readonly loopDepth?: number;
  /** Emits the kernel's body, but for its `return`. */
  build(tools: FrameTools): void;
  /** May change the kernel once all its functions are lowered. */
  finish?(kernel: Kernel): Kernel;
}

/** Gives `undefined` for an op that is not the stage's. */
export function lowerStageOperation(
  hooks: StageHooks,
  operation: Operation,
  scalars: () => Value[],
): Value[] | undefined {
  if (isOp(operation, 'input')) return hooks.input(operation.attribute);
  if (isOp(operation, 'interpolate')) return hooks.interpolate?.(operation.attribute, scalars());
  if (isOp(operation, 'output')) hooks.output(operation.attribute, scalars());
  else if (isOp(operation, 'discard') && hooks.discard) hooks.discard(operation.attribute === 'terminate');
  else return undefined;
  return [];
}
