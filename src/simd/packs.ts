/**
 * Vectors within one invocation, for code that runs one invocation at a time.
 *
 * Skinning and the like fetch whole `vec4`s from scattered places, and then treat every component alike. Across
 * invocations each of those would need transposing, which costs more than the arithmetic. Here a `vec4` is loaded
 * whole, and instructions that do the same to its components become one.
 */
import { splitConstant } from '../analysis/aliasing.ts';
import type { Shapes } from '../analysis/shapes.ts';
import type { Builder } from '../ir/builder.ts';
import { Copier } from '../ir/copier.ts';
import type { Block, Func, Operation, Value } from '../ir/nodes.ts';
import { isOp } from '../ir/nodes.ts';
import { OPS } from '../ir/ops/index.ts';
import type { Type } from '../ir/types.ts';
import { f32, u32, vector } from '../ir/types.ts';
import type { Memory } from '../ir/values.ts';
import { constant, newId, TRUE } from '../ir/values.ts';
import { memoryOf } from '../ir/walk.ts';
import { removeDeadCode } from '../passes/dead-code.ts';
import { rebuild } from '../passes/rebuild.ts';

/** Instructions that are done as one. */
interface Pack {
  /** By component. */
  readonly members: Map<number, Operation>;
  /** For each operand, the pack that it is a component of, or nothing where all members have the same one. */
  readonly sources: readonly (Pack | undefined)[];
  readonly id: number;
}

interface Membership {
  readonly pack: Pack;
  readonly component: number;
}

/** What goes into a pack. */
interface Packing {
  readonly member: Type;
  readonly memberLanes: number;
  readonly components: number;
  readonly fewestMembers: number;
}

const SCALARS: Packing = { member: f32, memberLanes: 1, components: 4, fewestMembers: 3 };
/** As with the columns of a matrix. */
const PAIRS_OF_VECTORS: Packing = { member: vector(f32, 4), memberLanes: 4, components: 2, fewestMembers: 2 };

/** `lanes` is the machine's width. The function may get assumptions at its start. */
export function packComponents(func: Func, currentShapes: () => Shapes, lanes: number): void {
  for (const packing of lanes >= 8 ? [SCALARS, PAIRS_OF_VECTORS] : [SCALARS]) {
    const finder = new PackFinder(currentShapes(), packing);
    finder.visit(func.body);
    if (finder.memberships.size === 0) return;
    rebuild(func, (builder) => {
      // A pack may lack a member, whose word is read all the same. It is inside a memory of whole packs.
      for (const memory of finder.overread) {
        const length = memory.slot < 0 ? constant(u32, memory.size) : builder.emit('byteLength', u32, [memory]);
        builder.perform('assume', [builder.compare('eq', builder.and(length, bytesOf(packing) - 1), 0)]);
      }
      return new Packer(builder, finder.memberships, packing);
    });
    removeDeadCode(func);
  }
}

function bytesOf({ memberLanes, components }: Packing): number {
  return 4 * memberLanes * components;
}

class PackFinder {
  readonly memberships = new Map<Value, Membership>();
  readonly overread = new Set<Memory>();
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
    for (const node of block.nodes) {
      if (node.kind === 'region') for (const body of node.bodies) this.visit(body);
      if (node.kind === 'region' || node.type !== this.#packing.member) continue;
      const distance = Math.max(-1, ...node.operands.map((operand) => distances.get(operand) ?? -1)) + 1;
      distances.set(node, distance);
      (levels[distance] ??= []).push(node);
    }
    for (const level of levels) this.#packLevel(level, distances);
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
      if (memory && free.length < this.#packing.components) this.overread.add(memory);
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
  #asArithmetic({ op, operands }: Operation, inBlock: ReadonlyMap<Value, number>): Reading[] {
    if (!OPS[op].componentWise || operands.some(({ type }) => type !== this.#packing.member)) return [];
    const memberships = operands.map((operand) => (inBlock.has(operand) ? this.memberships.get(operand) : undefined));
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
function sharedScalar(operand: Value): Value | undefined {
  if (operand.type.kind === 'scalar') return operand;
  return isOp(operand, 'splat') ? operand.operands[0] : undefined;
}

/** A pack is computed where its first member was. */
class Packer extends Copier {
  readonly #memberships: ReadonlyMap<Value, Membership>;
  readonly #packing: Packing;
  readonly #vectors = new Map<Pack, Value>();

  constructor(builder: Builder, memberships: ReadonlyMap<Value, Membership>, packing: Packing) {
    super(builder);
    this.#memberships = memberships;
    this.#packing = packing;
  }

  protected override copyOperation(operation: Operation): Value {
    const membership = this.#memberships.get(operation);
    if (!membership) return this.#copyAlone(operation);
    const { pack, component } = membership;
    const packed = this.#vectors.get(pack) ?? this.#emitPack(operation, membership);
    this.#vectors.set(pack, packed);
    // Loading a single member again costs less than taking it out.
    if (operation.op === 'read') return this.#copyAlone(operation);
    const { member, memberLanes } = this.#packing;
    if (memberLanes === 1) return this.builder.extract(packed, component);
    const lanes = Array.from({ length: memberLanes }, (_, lane) => component * memberLanes + lane);
    return this.builder.emit('shuffle', member, [packed], lanes);
  }

  /** A load and a broadcast are one machine instruction if they stand together. An unused broadcast is dead code. */
  #copyAlone(operation: Operation): Value {
    const copy = super.copyOperation(operation);
    const { memberLanes, components } = this.#packing;
    if (operation.op === 'read' && operation.type === f32) this.builder.splat(copy, memberLanes * components);
    return copy;
  }

  #emitPack({ op, operands }: Operation, { pack, component }: Membership): Value {
    const { builder } = this;
    const { memberLanes, components } = this.#packing;
    const type = vector(f32, memberLanes * components);
    if (op === 'read')
      return builder.read(type, operands[0], builder.sub(this.value(operands[1]), component * memberLanes * 4));
    const shared = (operand: Value) => builder.splat(this.value(sharedScalar(operand) ?? operand), type.count);
    return builder.emit(
      op,
      type,
      pack.sources.map((source, index) => (source && this.#vectors.get(source)) ?? shared(operands[index])),
    );
  }
}
