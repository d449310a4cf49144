/** Which `__local` variables a kernel uses. Code names them only by addresses, which are constants. */
import type { Func, Value } from '../../../ir/nodes.ts';
import { variableAt } from '../../../ir/ops/addresses.ts';
import type { Variable } from '../../../ir/values.ts';
import { functionsCalledBy, walk } from '../../../ir/walk.ts';

export function addressedBy(entry: Func, variables: readonly Variable[]): Variable[] {
  const addressed = variables.filter(({ address }) => address);
  const shared = addressed.filter(({ type }) => type.kind === 'pointer' && type.space === 'workgroup');
  const type = shared.at(0)?.address?.type;
  if (!type) return [];
  const literals = new Set<Value>();
  for (const func of functionsCalledBy([entry])) {
    walk(func.body, (node) => {
      for (const operand of node.operands)
        if (operand.kind === 'composite' || operand.kind === 'constant') literals.add(operand);
    });
  }
  const used = new Set<Variable | undefined>();
  // The loop also visits what it adds.
  for (const literal of literals) {
    if (literal.kind === 'composite') for (const part of literal.parts ?? []) literals.add(part);
    else if (literal.kind === 'constant' && literal.type === type)
      used.add(variableAt(addressed, type, BigInt(literal.bits)));
  }
  return shared.filter((variable) => used.has(variable));
}
