/** The specification's alias analysis: a call must not reach one memory by two names if either is written. */

import { fail } from '../errors.ts';
import { type FunctionCall, type Root, rootOf, type UserFunction, WRITE } from '../tree.ts';

type Accesses = ReadonlyMap<Root, number>;

function conflicts(first: number, second: number): boolean {
  return first !== 0 && second !== 0 && ((first | second) & WRITE) !== 0;
}

/** Checks one call, and gives what it does to the memory that its pointer arguments refer to. */
function checkCall({ args, callee }: FunctionCall, inCallee: Accesses): Accesses {
  const throughArguments = new Map<Root, number>();
  args.forEach((argument, i) => {
    if (argument.type.kind !== 'pointer') return;
    const root = rootOf(argument);
    const access = inCallee.get(callee.parameters[i]) ?? 0;
    const earlier = throughArguments.get(root) ?? 0;
    if (conflicts(earlier, access)) {
      fail(`two arguments point into '${root.name}', and '${callee.name}' writes through one of them`, argument.span);
    }
    if (conflicts(access, inCallee.get(root) ?? 0)) {
      fail(
        `'${callee.name}' uses '${root.name}' both by name and through this pointer, and writes to it`,
        argument.span,
      );
    }
    throughArguments.set(root, earlier | access);
  });
  return throughArguments;
}

function pointedRoots({ args }: FunctionCall): Root[] {
  return args.filter(({ type }) => type.kind === 'pointer').map(rootOf);
}

/** `functions` has callees first. Only variables that are passed by pointer somewhere are followed up the calls. */
export function checkAliasing(functions: readonly UserFunction[]): void {
  const passed = new Set(functions.flatMap(({ facts }) => facts.calls.flatMap(pointedRoots)));
  if (passed.size === 0) return;
  const summaries = new Map<UserFunction, Accesses>();
  for (const caller of functions) {
    const accesses = new Map(caller.facts.accesses);
    const add = (root: Root, access: number) => accesses.set(root, (accesses.get(root) ?? 0) | access);
    for (const call of caller.facts.calls) {
      const inCallee = summaries.get(call.callee) as Accesses;
      for (const [root, access] of checkCall(call, inCallee)) add(root, access);
      for (const [root, access] of inCallee) {
        if (root.kind === 'var' && root.space !== 'function' && passed.has(root)) add(root, access);
      }
    }
    summaries.set(caller, accesses);
  }
}
