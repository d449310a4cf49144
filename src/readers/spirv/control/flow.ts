/** A function's control-flow graph, as a reader describes it. Blocks and values go by the module's own ids. */
import type { ErrorCode } from '../../../base/diagnostics.ts';
import type { Span } from '../../../base/source.ts';
import type { Bits } from '../../../ir/bits.ts';
import type { Value } from '../../../ir/nodes.ts';
import type { Type } from '../../../ir/types.ts';

export interface Phi {
  readonly id: number;
  readonly type: Type;
  /** The id of the value that comes from each predecessor, by that block's label. */
  readonly incoming: ReadonlyMap<number, number>;
}

export type Terminator =
  | { readonly kind: 'branch'; readonly target: number }
  | { readonly kind: 'conditional'; readonly condition: number; readonly ifTrue: number; readonly ifFalse: number }
  | {
      readonly kind: 'switch';
      readonly selector: number;
      /** Each value is in the form that a constant of the selector's type has. */
      readonly cases: readonly { readonly value: Bits; readonly target: number }[];
      readonly otherwise: number;
    }
  /** Without a value, a function that has a result gives zero. A kill and `OpUnreachable` end their blocks so. */
  | { readonly kind: 'return'; readonly value?: number | undefined };

export interface BasicBlock {
  readonly label: number;
  readonly phis: readonly Phi[];
  readonly terminator: Terminator;
  /** A hint: where the selection or loop that this block heads ends. */
  readonly merge?: number | undefined;
  /** A hint: the continue target of the loop that this block heads. */
  readonly continuing?: number | undefined;
  /** Given to the regions that this block heads. */
  readonly span?: Span | undefined;
}

/** What the structuriser asks of a reader. `B` lets the reader keep its own data in a block. */
export interface FlowReader<B extends BasicBlock> {
  /**
   * Appends the block's instructions to the builder, leaving it reachable; `phis` are the values of `block.phis`.
   * It is called once for each reachable block, after the blocks that dominate it. Any value that an earlier call
   * made may be an operand, pointers and handles included: the structuriser brings it into scope, or reports it.
   */
  emit(block: B, phis: readonly Value[]): void;
  /** The value of an id that the terminator of `block` or a phi after it uses. The builder is at that block's end. */
  valueOf(id: number, block: B): Value;
  /** Throws the reader's error. `span` is that of the instruction at fault, where there is one. */
  fail(message: string, block: B, span?: Span, code?: ErrorCode): never;
}
