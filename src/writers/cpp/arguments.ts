/** Neither dialect has groups: an entry point takes what it uses as arguments. */
import type { EntryPoint } from '../../ir/module.ts';
import type { Variable } from '../../ir/values.ts';
import { walk } from '../../ir/walk.ts';

/** Those that it names once variables are threaded: by group and binding, then push constants and what was added. */
export function variablesOf({ func }: EntryPoint): Variable[] {
  const variables = new Set<Variable>();
  walk(func.body, ({ operands }) => {
    for (const operand of operands) if (operand.kind === 'variable') variables.add(operand);
  });
  return [...variables].sort((a, b) => {
    const [left, right] = [a, b].map(orderOf);
    return left.map((key, index) => key - right[index]).find(Boolean) ?? 0;
  });
}

function orderOf({ bindingPoint, id }: Variable): number[] {
  const { group = 0, binding = 0, element = 0 } = bindingPoint ?? {};
  return [bindingPoint ? Number(group < 0) : 2, group, binding, element, id];
}

const LONGEST_LINE = 100;

/** On one line if it fits, and otherwise with a line for each parameter. */
export function signature(opening: string, parameters: readonly string[]): string {
  const line = `${opening}(${parameters.join(', ')})`;
  return line.length <= LONGEST_LINE ? line : `${opening}(\n    ${parameters.join(',\n    ')})`;
}

/** Where overrides have given it. */
export function workgroupSizeOf({ workgroupSize }: EntryPoint): number[] {
  return workgroupSize.map((size) => (size.kind === 'constant' ? size.value : NaN));
}
