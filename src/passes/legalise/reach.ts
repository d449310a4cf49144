/** What functions do, with all that they call. */
import type { Module } from '../../ir/module.ts';
import type { Func, Operation } from '../../ir/nodes.ts';
import { isOp } from '../../ir/nodes.ts';
import type { Variable } from '../../ir/values.ts';
import { functionsCalledBy, someNode, walkOperations } from '../../ir/walk.ts';

/** Those that the functions name themselves. */
export function variablesNamed(functions: readonly Func[]): Set<Variable> {
  const variables = new Set<Variable>();
  for (const { body } of functions) {
    walkOperations(body, ({ operands }) => {
      for (const operand of operands) if (operand.kind === 'variable') variables.add(operand);
    });
  }
  return variables;
}

export function variablesReachedFrom(func: Func): Set<Variable> {
  return variablesNamed([...functionsCalledBy([func])]);
}

/** For every function. Along a chain of calls that is quadratic, so ask about one where that will do. */
export function variablesReached({ functions }: Module): Map<Func, Set<Variable>> {
  const reached = new Map<Func, Set<Variable>>();
  for (const func of functions) {
    const variables = new Set<Variable>();
    walkOperations(func.body, (operation) => {
      for (const operand of operation.operands) if (operand.kind === 'variable') variables.add(operand);
      if (isOp(operation, 'call')) reached.get(operation.attribute)?.forEach((variable) => variables.add(variable));
    });
    reached.set(func, variables);
  }
  return reached;
}

/** The functions that have such an instruction, or call one that does. */
export function functionsReaching({ functions }: Module, test: (operation: Operation) => boolean): Set<Func> {
  const found = new Set<Func>();
  const reaches = (operation: Operation) =>
    test(operation) || (isOp(operation, 'call') && found.has(operation.attribute));
  for (const func of functions)
    if (someNode(func.body, (node) => node.kind === 'operation' && reaches(node))) found.add(func);
  return found;
}
