/** Which values a node or a jump gives their contents. */
import type { Jump, Node, Parameter, Value } from '../ir/nodes.ts';

/** What can be used after the node. */
export function valuesDefinedBy(node: Node): readonly Value[] {
  return node.kind === 'region' ? node.results : [node];
}

/** What takes the jump's operands. A `return` has none. */
export function receiversOf({ form, target }: Jump): readonly Parameter[] {
  return (form === 'exit' ? target?.results : target?.parameters) ?? [];
}
