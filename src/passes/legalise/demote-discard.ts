/**
 * WGSL's `discard` leaves the invocation running, without its writes, so that its neighbours' derivatives stay right.
 * For a target whose `discard` ends it, a flag stands in until the entry point returns. Where no neighbour could tell,
 * the `discard` stays as it is.
 */
import { isSeenOutside, seesNeighbours } from '../../analysis/fragment-traits.ts';
import type { Builder } from '../../ir/builder.ts';
import { naturalLayout } from '../../ir/layout.ts';
import type { Module } from '../../ir/module.ts';
import type { Block, Node, Operation, Value } from '../../ir/nodes.ts';
import { isOp } from '../../ir/nodes.ts';
import { bool, pointer, voidType } from '../../ir/types.ts';
import { TRUE, Variable, zero } from '../../ir/values.ts';
import { functionsCalledBy } from '../../ir/walk.ts';
import type { ModuleCopier } from './module-copier.ts';
import { FunctionCopier, rewriteBodies } from './module-copier.ts';
import { functionsReaching, variablesReachedFrom } from './reach.ts';

const demotes = ({ op, attribute }: Operation) => op === 'discard' && attribute === undefined;

export function demoteDiscards(module: Module): Module {
  const discarding = functionsReaching(module, demotes);
  const entries = module.entryPoints.map(({ func }) => func).filter((func) => discarding.has(func));
  if (entries.length === 0) return module;
  const noticing = functionsReaching(module, seesNeighbours);
  if (!entries.some((func) => noticing.has(func))) return module;

  const flag = new Variable(pointer('private', naturalLayout(bool)), 'discarded', true);
  const affected = functionsCalledBy(entries);
  const copy = rewriteBodies(module, (builder, modules, old) =>
    affected.has(old)
      ? new Demoter(builder, modules, flag, entries.includes(old))
      : new FunctionCopier(builder, modules),
  );
  const entryPoints = copy.entryPoints.map((entryPoint) =>
    variablesReachedFrom(entryPoint.func).has(flag)
      ? { ...entryPoint, variables: [...entryPoint.variables, flag] }
      : entryPoint,
  );
  return { ...copy, variables: [...copy.variables, flag], entryPoints };
}

const handsOver = (node: Node) => isOp(node, 'output') || isOp(node, 'extract');

class Demoter extends FunctionCopier {
  readonly #flag: Variable;
  readonly #isEntry: boolean;

  constructor(builder: Builder, modules: ModuleCopier, flag: Variable, isEntry: boolean) {
    super(builder, modules);
    this.#flag = flag;
    this.#isEntry = isEntry;
  }

  /** The outputs stay next to their `return`, with which they are written. */
  override copyBlock(block: Block): void {
    if (!this.#isEntry || block.end.form !== 'return') return super.copyBlock(block);
    const { builder } = this;
    const split = block.nodes.findLastIndex((node) => !handsOver(node)) + 1;
    this.copyNodes(block.nodes.slice(0, split));
    builder.if(builder.emit('load', bool, [this.#flag]), [], () => builder.perform('discard', []));
    this.copyNodes(block.nodes.slice(split));
    builder.return();
  }

  protected override copyOperation(operation: Operation): Value {
    const { builder } = this;
    if (demotes(operation)) return builder.emit('store', voidType, [this.#flag, TRUE]);
    if (!isSeenOutside(operation)) return super.copyOperation(operation);
    const types = operation.type === voidType ? [] : [operation.type];
    const isLive = builder.not(builder.emit('load', bool, [this.#flag]));
    const write = () => [super.copyOperation(operation)].slice(0, types.length);
    return builder.if(isLive, types, write, () => types.map(zero)).at(0) ?? isLive;
  }
}
