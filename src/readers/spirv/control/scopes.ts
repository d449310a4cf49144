/**
 * In a graph a value is visible wherever its block dominates; in the IR it leaves a region only as a result. This
 * adds those results. A pointer or a handle cannot be one, so it is made again where it is used.
 */
import type { Block, Func, Jump, Node, Region, Value } from '../../../ir/nodes.ts';
import { Operation, Parameter } from '../../../ir/nodes.ts';
import { OPS } from '../../../ir/ops/index.ts';
import type { Type } from '../../../ir/types.ts';
import { zero } from '../../../ir/values.ts';

export function isOpaque({ kind }: Type): boolean {
  return kind === 'pointer' || kind === 'handle';
}

/** A block or a region. Times count the nodes in program order, and the end is infinite until it has been passed. */
interface Extent {
  end: number;
}

interface Scope extends Extent {
  readonly owner: Owner | undefined;
}

interface Owner extends Extent {
  readonly region: Region;
  readonly scope: Scope;
  /** The result that carries each value out. */
  readonly carried: Map<Value, Value>;
}

export class ScopeRepair {
  readonly #replacements: ReadonlyMap<Value, Value>;
  readonly #refuse: (value: Value) => never;
  readonly #homes = new Map<Value, { readonly scope: Scope; readonly time: number }>();
  readonly #jumpTimes = new Map<Jump, number>();
  #time = 0;

  /** `refuse` gets a pointer or a handle that is out of scope and cannot be made again. */
  constructor(replacements: ReadonlyMap<Value, Value>, refuse: (value: Value) => never) {
    this.#replacements = replacements;
    this.#refuse = refuse;
  }

  repair(func: Func): void {
    this.#block(func.body, undefined);
  }

  #block(block: Block, owner: Owner | undefined): void {
    const scope = { owner, end: Infinity };
    const { nodes } = block;
    block.nodes = [];
    this.#define(owner?.region.parameters ?? [], scope);
    for (const node of nodes) {
      this.#repairOperands(node, block);
      block.nodes.push(node);
      if (node.kind === 'operation') this.#define([node], scope);
      else this.#region(node, scope);
    }
    this.#repairOperands(block.end, block);
    this.#jumpTimes.set(block.end, this.#time);
    scope.end = this.#time++;
  }

  #region(region: Region, scope: Scope): void {
    const owner = { region, scope, carried: new Map<Value, Value>(), end: Infinity };
    for (const body of region.bodies) this.#block(body, owner);
    owner.end = this.#time++;
    this.#define(region.results, scope);
  }

  #define(values: readonly Value[], scope: Scope): void {
    for (const value of values) this.#homes.set(value, { scope, time: this.#time });
    this.#time++;
  }

  #repairOperands(user: Node | Jump, block: Block): void {
    user.operands = user.operands.map((operand) => {
      const value = this.#replacements.get(operand) ?? operand;
      const home = this.#homes.get(value);
      if (!home || home.scope.end === Infinity) return value;
      return isOpaque(value.type) ? this.#remake(value, block) : this.#valueAt(value, this.#time);
    });
  }

  /** The recursion follows a chain of accesses, which is no longer than a type is deep. */
  #remake(value: Value, block: Block): Value {
    if (value.kind !== 'operation' || OPS[value.op].effect !== 'none') return this.#refuse(value);
    const copy = new Operation(value.op, value.type, value.operands, value.attribute, value.span);
    this.#repairOperands(copy, block);
    block.nodes.push(copy);
    return copy;
  }

  /** Zero where the way there does not pass the definition: such a way leads to no use. */
  #valueAt(value: Value, time: number): Value {
    const home = this.#homes.get(value);
    if (!home || home.time > time) return zero(value.type);
    if (home.scope.end >= time) return value;
    let left: Owner | undefined;
    for (let { owner } = home.scope; owner && owner.end < time; owner = owner.scope.owner) left = owner;
    return left && left.scope.end >= time ? this.#carryOut(value, left) : zero(value.type);
  }

  #carryOut(value: Value, { region, carried }: Owner): Value {
    const known = carried.get(value);
    if (known) return known;
    const result = new Parameter(value.type, 'name' in value ? value.name : undefined);
    for (const exit of region.exits) exit.operands.push(this.#valueAt(value, this.#jumpTimes.get(exit) as number));
    region.results.push(result);
    carried.set(value, result);
    return result;
  }
}
