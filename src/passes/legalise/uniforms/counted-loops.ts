import { receiversOf } from '../../../analysis/definitions.ts';
import { append } from '../../../base/lists.ts';
import type { Func, Jump, Node, Region, Value } from '../../../ir/nodes.ts';
import { isOp } from '../../../ir/nodes.ts';
import { walk } from '../../../ir/walk.ts';

export interface CountedLoops {
  /** For each loop that is worth trying to unroll: the `if`s that end it and depend on a given uniform. */
  readonly tests: ReadonlyMap<Region, readonly Region[]>;
  /** The scalar variables behind those tests. Nothing but loads and stores touches them. */
  readonly counters: ReadonlySet<Value>;
}

export function findCountedLoops(func: Func, given: ReadonlyMap<Value, unknown>): CountedLoops {
  const sources = findSources(func);
  const plain = findPlainVariables(func);
  const tests = new Map<Region, Region[]>();
  const counters = new Set<Value>();
  walk(func.body, (node) => {
    if (node.kind !== 'region' || node.form !== 'if') return;
    const loop = node.bodies.map(({ end }) => end).find(leavesLoop)?.target;
    if (!loop) return;
    const behind = new Set(node.operands);
    for (const value of behind) for (const source of sources.get(value) ?? []) behind.add(source);
    if (![...given.keys()].some((uniform) => behind.has(uniform))) return;
    append(tests, loop, node);
    for (const value of behind) if (plain.has(value)) counters.add(value);
  });
  return { tests, counters };
}

function leavesLoop({ form, target }: Jump): boolean {
  return form === 'exit' && target?.form === 'loop';
}

/** What each value may be made from. For a variable that includes all that is stored in it. */
function findSources(func: Func): Map<Value, Value[]> {
  const sources = new Map<Value, Value[]>();
  const add = (value: Value, from: readonly Value[]) => {
    for (const source of from) append(sources, value, source);
  };
  walk(func.body, (node: Node | Jump) => {
    const { operands } = node;
    if (node.kind === 'operation') {
      if (node.op !== 'store') sources.set(node, [...operands]);
      else if (isOp(operands[0], 'variable')) add(operands[0], [operands[1]]);
    } else if (node.kind === 'region') {
      for (const value of [...node.parameters, ...node.results]) add(value, operands);
    } else {
      receiversOf(node).forEach((receiver, index) => add(receiver, [operands[index]]));
    }
  });
  return sources;
}

function findPlainVariables(func: Func): Set<Value> {
  const plain = new Set<Value>();
  walk(func.body, (node) => {
    if (node.kind === 'operation') {
      const { op, type } = node;
      if (op === 'variable' && type.kind === 'pointer' && type.layout.kind === 'scalar') plain.add(node);
      if (op === 'load' || op === 'store') return;
    }
    for (const operand of node.operands) plain.delete(operand);
  });
  return plain;
}
