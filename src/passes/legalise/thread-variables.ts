/** For targets without variables at module scope: only entry functions name one, and they pass it to the others. */
import type { Module } from '../../ir/module.ts';
import type { Func, Value } from '../../ir/nodes.ts';
import { isOp, Parameter } from '../../ir/nodes.ts';
import type { Variable } from '../../ir/values.ts';
import { walk } from '../../ir/walk.ts';
import { variablesReached } from './reach.ts';

/** The new parameters come last, in the order of the module's variables, with their names and types. */
export function threadVariables(module: Module, shouldThread: (variable: Variable) => boolean): Module {
  const threaded = module.variables.filter(shouldThread);
  const positions = new Map(threaded.map((variable, position) => [variable, position]));
  const entries = new Set(module.entryPoints.map(({ func }) => func));
  const added = new Map<Func, Variable[]>();
  for (const [func, reached] of variablesReached(module)) {
    const needed = entries.has(func) ? [] : [...reached].flatMap((variable) => positions.get(variable) ?? []);
    const variables = needed.sort((a, b) => a - b).map((position) => threaded[position]);
    added.set(func, variables);
    const parameters = new Map<Value, Parameter>(variables.map((each) => [each, new Parameter(each.type, each.name)]));
    func.parameters = [...func.parameters, ...parameters.values()];
    walk(func.body, (node) => {
      const more = node.kind === 'operation' && isOp(node, 'call') ? (added.get(node.attribute) ?? []) : [];
      node.operands = [...node.operands, ...more].map((operand) => parameters.get(operand) ?? operand);
    });
  }
  return module;
}
