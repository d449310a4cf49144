/** Finds the instructions that do the same to the components of a vector. */
import { splitConstant } from '../analysis/aliasing.ts';
import type { Shapes } from '../analysis/shapes.ts';
import type { Block, Node, Operation, Value } from '../ir/nodes.ts';
import { isOp } from '../ir/nodes.ts';
import { OPS } from '../ir/ops/index.ts';
import type { Type } from '../ir/types.ts';
import type { Memory } from '../ir/values.ts';
import { newId, TRUE } from '../ir/values.ts';
import { memoryOf } from '../ir/walk.ts';

/** Instructions that are done as one. */
export interface Pack {
  /** By component. */
  readonly members: Map<number, Operation>;
  /** For each operand, the pack that it is a component of, or nothing where all members have the same one. */
  readonly sources: readonly (Pack | undefined)[];
  readonly id: number;
  /** For a column, which has no instructions of its own: its members are one component of each of these packs. */
  readonly column?: { readonly rows: readonly Pack[]; readonly component: number };
}

export interface Membership {
  readonly pack: Pack;
  readonly component: number;
}

/** What goes into a pack. */
export interface Packing {
  readonly member: Type;
  readonly memberLanes: number;
  readonly components: number;
  readonly fewestMembers: number;
}

export function bytesOf({ memberLanes, components }: Packing): number {
  return 4 * memberLanes * components;
}

export class PackFinder {
  readonly memberships = new Map<Value, Membership>();
  readonly overread = new Set<Memory>();
  /** For the members of transposed packs. A column is there only after the last of its rows. */
  readonly #columns = new Map<Value, Membership & { readonly after: number }>();
  readonly #positions = new Map<Value, number>();
  /** For each read, the last assumption or region before it in its block, which may be what shows it to be valid. */
  readonly #lastChecks = new Map<Operation, Node | undefined>();
  readonly #shapes: Shapes;
  readonly #packing: Packing;

  constructor(shapes: Shapes, packing: Packing) {
    this.#shapes = shapes;
    this.#packing = packing;
  }

  /** Instructions that are alike are equally far from the loads, so each distance is settled before the next. */
  visit(block: Block): void {
    const distances = new Map<Value, number>();
    const levels: Operation[][] = [];
    let lastCheck: Node | undefined;
    for (const node of block.nodes) {
      if (node.kind === 'region' || node.op === 'assume') lastCheck = node;
      else if (node.op === 'read') this.#lastChecks.set(node, lastCheck);
      if (node.kind === 'region') for (const body of node.bodies) this.visit(body);
      if (node.kind === 'region' || node.type !== this.#packing.member) continue;
      const distance = Math.max(-1, ...node.operands.map((operand) => distances.get(operand) ?? -1)) + 1;
      distances.set(node, distance);
      this.#positions.set(node, this.#positions.size);
      (levels[distance] ??= []).push(node);
    }
    for (const level of levels) {
      this.#packLevel(level, distances);
      const left = level.filter((operation) => !this.memberships.has(operation));
      if (this.#packing.memberLanes === 1 && this.#transposeFor(left, distances)) this.#packLevel(left, distances);
    }
  }

  /** A matrix that lies by rows is loaded and blended by rows, but its product with a vector goes by columns. */
  #transposeFor(operations: readonly Operation[], inBlock: ReadonlyMap<Value, number>): boolean {
    const candidates = new Map<string, Set<Pack>>();
    for (const { op, operands } of operations.filter(({ op }) => OPS[op].componentWise)) {
      operands.forEach((operand, index) => {
        const membership = inBlock.has(operand) ? this.memberships.get(operand) : undefined;
        if (!membership) return;
        const key = [op, ...operands.map(({ id }, at) => (at === index ? `at ${membership.component}` : id))].join();
        candidates.set(key, (candidates.get(key) ?? new Set<Pack>()).add(membership.pack));
      });
    }
    const known = this.#columns.size;
    for (const packs of candidates.values()) {
      const rows = [...packs].filter((pack) => !this.#ownMembers(pack).some(([, member]) => this.#columns.has(member)));
      if (rows.length >= this.#packing.fewestMembers) this.#transpose(rows.slice(0, this.#packing.components));
    }
    return this.#columns.size > known;
  }

  #transpose(rows: readonly Pack[]): void {
    const members = rows.map((row) => this.#ownMembers(row));
    const after = Math.max(...members.map((row) => Math.min(...row.map(([, member]) => this.#positionOf(member)))));
    const columns: Pack[] = [];
    members.forEach((row, index) => {
      for (const [component, member] of row) {
        columns[component] ??= { members: new Map(), sources: [], id: newId(), column: { rows, component } };
        this.#columns.set(member, { pack: columns[component], component: index, after });
      }
    });
  }

  #ownMembers(pack: Pack): [number, Operation][] {
    return [...pack.members].filter(([, member]) => this.memberships.get(member)?.pack === pack);
  }

  #positionOf(operation: Operation): number {
    return this.#positions.get(operation) as number;
  }

  #membershipAt(user: Operation, operand: Value): Membership | undefined {
    const column = this.#columns.get(operand);
    return column && column.after < this.#positionOf(user) ? column : this.memberships.get(operand);
  }

  #packLevel(level: readonly Operation[], inBlock: ReadonlyMap<Value, number>): void {
    const candidates = new Map<string, Pack>();
    for (const operation of level) {
      const readings = operation.op === 'read' ? this.#asLoad(operation) : this.#asArithmetic(operation, inBlock);
      for (const { key, component, sources } of readings) {
        const pack = candidates.get(key) ?? { members: new Map<number, Operation>(), sources, id: newId() };
        candidates.set(key, pack);
        pack.members.set(component, operation);
      }
    }
    for (const pack of [...candidates.values()].sort((a, b) => b.members.size - a.members.size)) {
      const free = [...pack.members].filter(([, member]) => !this.memberships.has(member));
      if (free.length < this.#packing.fewestMembers) continue;
      for (const [component, member] of free) this.memberships.set(member, { pack, component });
      const memory = memoryOf(free[0][1]);
      const checks = new Set(free.map(([, member]) => this.#lastChecks.get(member)));
      if (memory && (free.length < this.#packing.components || checks.size > 1)) this.overread.add(memory);
    }
  }

  #asLoad(read: Operation): Reading[] {
    const [memory, offset, valid] = read.operands;
    const { base, displacement } = splitConstant(offset);
    const bytes = bytesOf(this.#packing);
    const isAligned = base !== undefined && 2 ** this.#shapes.of(base).zeros >= bytes;
    if (!isAligned || valid !== TRUE || memory.kind !== 'memory' || memory.writable) return [];
    const component = (displacement & (bytes - 1)) / (4 * this.#packing.memberLanes);
    return [{ key: `${memory.id} ${base.id} ${displacement & -bytes}`, component, sources: [] }];
  }

  /** An operand that is in a pack may count as its component, or as a value that all members share. */
  #asArithmetic(operation: Operation, inBlock: ReadonlyMap<Value, number>): Reading[] {
    const { op, operands } = operation;
    if (!OPS[op].componentWise || operands.some(({ type }) => type !== this.#packing.member)) return [];
    const memberships = operands.map((operand) =>
      inBlock.has(operand) ? this.#membershipAt(operation, operand) : undefined,
    );
    const readings: Reading[] = [];
    for (let choice = 1; choice < 2 ** operands.length; choice++) {
      const chosen = memberships.filter((_, index) => choice & (1 << index));
      const component = chosen[0]?.component;
      if (component === undefined || chosen.some((membership) => membership?.component !== component)) continue;
      const sources = memberships.map((membership, index) => (choice & (1 << index) ? membership?.pack : undefined));
      if (operands.some((operand, index) => !sources[index] && !sharedScalar(operand))) continue;
      const key = [op, ...sources.map((source, index) => (source ? `pack ${source.id}` : operands[index].id))].join();
      readings.push({ key, component, sources });
    }
    return readings;
  }
}

/** One way for an instruction to be a member of a pack. */
interface Reading {
  readonly key: string;
  readonly component: number;
  readonly sources: Pack['sources'];
}

/** The scalar in every lane of an operand that the members share. */
export function sharedScalar(operand: Value): Value | undefined {
  if (operand.type.kind === 'scalar') return operand;
  return isOp(operand, 'splat') ? operand.operands[0] : undefined;
}
