/** The specification's alias analysis: a call must not reach one memory by two names if either is written. */

import { fail } from '../errors.ts';
import { type FunctionCall, READ, type Root, rootOf, type UserFunction, WRITE } from '../tree.ts';

/** What a function does to memory, with all that it calls. */
class Accesses {
  /** The module's variables are bits, so that a long chain of calls does not copy a map at each step. */
  readonly #bits: ReadonlyMap<Root, number>;
  #read = 0n;
  #written = 0n;
  readonly #others = new Map<Root, number>();

  constructor(bits: ReadonlyMap<Root, number>) {
    this.#bits = bits;
  }

  get(root: Root): number {
    const bit = this.#bitOf(root);
    if (!bit) return this.#others.get(root) ?? 0;
    return (this.#read & bit ? READ : 0) | (this.#written & bit ? WRITE : 0);
  }

  add(root: Root, access: number): void {
    const bit = this.#bitOf(root);
    if (!bit) this.#others.set(root, this.get(root) | access);
    if (bit && access & READ) this.#read |= bit;
    if (bit && access & WRITE) this.#written |= bit;
  }

  inherit(callee: Accesses): void {
    this.#read |= callee.#read;
    this.#written |= callee.#written;
  }

  #bitOf(root: Root): bigint | undefined {
    const index = this.#bits.get(root);
    return index === undefined ? undefined : 1n << BigInt(index);
  }
}

function conflicts(first: number, second: number): boolean {
  return first !== 0 && second !== 0 && ((first | second) & WRITE) !== 0;
}

/** Checks one call, and gives what it does to the memory that its pointer arguments refer to. */
function checkCall({ args, callee }: FunctionCall, inCallee: Accesses): Map<Root, number> {
  const throughArguments = new Map<Root, number>();
  args.forEach((argument, i) => {
    if (argument.type.kind !== 'pointer') return;
    const root = rootOf(argument);
    const access = inCallee.get(callee.parameters[i]);
    const earlier = throughArguments.get(root) ?? 0;
    if (conflicts(earlier, access)) {
      fail(`two arguments point into '${root.name}', and '${callee.name}' writes through one of them`, argument.span);
    }
    if (conflicts(access, inCallee.get(root))) {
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
  const globals = [...passed].filter((root) => root.kind === 'var' && root.space !== 'function');
  const bits = new Map(globals.map((root, index) => [root, index]));
  const summaries = new Map<UserFunction, Accesses>();
  for (const caller of functions) {
    const accesses = new Accesses(bits);
    for (const [root, access] of caller.facts.accesses) accesses.add(root, access);
    for (const call of caller.facts.calls) {
      const inCallee = summaries.get(call.callee) as Accesses;
      for (const [root, access] of checkCall(call, inCallee)) accesses.add(root, access);
      accesses.inherit(inCallee);
    }
    summaries.set(caller, accesses);
  }
}
