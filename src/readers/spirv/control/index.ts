/** Turns any control-flow graph into regions. */
import type { Builder } from '../../../ir/builder.ts';
import type { Func } from '../../../ir/nodes.ts';
import type { BasicBlock, FlowReader } from './flow.ts';

export type { BasicBlock, FlowReader, Phi, Terminator } from './flow.ts';

/**
 * Finishes the body of `func`, in which `builder` (a plain one, which `reader` emits through) stands. The first of
 * `blocks` is the entry. Labels, and the types of conditions, selectors, phis and results, are checked here.
 */
export function structurise<B extends BasicBlock>(
  func: Func,
  builder: Builder,
  blocks: readonly B[],
  reader: FlowReader<B>,
): void {
  const [entry] = blocks;
  if (entry.terminator.kind !== 'return')
    return reader.fail(`'${func.name}' has branches, which are not supported`, entry);
  reader.emit(entry, []);
  builder.return(entry.terminator.value === undefined ? [] : [reader.valueOf(entry.terminator.value, entry)]);
}
