/** Turns any control-flow graph into regions. No block is copied, and nothing recurses on the number of blocks. */
import type { Builder } from '../../../ir/builder.ts';
import type { Func, Value } from '../../../ir/nodes.ts';
import { typeName } from '../../../ir/types.ts';
import { ContentReader } from './contents.ts';
import type { BasicBlock, FlowReader } from './flow.ts';
import type { Fail } from './graph.ts';
import { reachableGraph } from './graph.ts';
import { orderByLoops } from './loops.ts';
import { placeVertices } from './placement.ts';
import { RegionBuilder } from './regions.ts';
import { ScopeRepair } from './scopes.ts';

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
  const fail: Fail = (message, { block }, span, code) => reader.fail(message, block as B, span, code);
  const order = orderByLoops(reachableGraph(blocks, fail), fail);
  new ContentReader(func, builder, reader).read(order);

  builder.current = func.body;
  const regions = new RegionBuilder(builder, placeVertices(order), fail);
  regions.build(order);
  func.body.nodes = [...regions.variables.values(), ...func.body.nodes];

  const refuse = (value: Value) => {
    const span = value.kind === 'operation' ? value.span : undefined;
    return fail(`this ${typeName(value.type)} must be made in its function's first block`, order[0], span);
  };
  new ScopeRepair(regions.replacements, refuse).repair(func);
}
