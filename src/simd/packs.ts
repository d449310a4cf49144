/**
 * Vectors within one invocation, for code that runs one invocation at a time.
 *
 * Skinning and the like fetch whole `vec4`s from scattered places, and then treat every component alike. Across
 * invocations each of those would need transposing, which costs more than the arithmetic. Here a `vec4` is loaded
 * whole, and instructions that do the same to its components become one.
 */
import type { Shapes } from '../analysis/shapes.ts';
import type { Builder } from '../ir/builder.ts';
import { Copier } from '../ir/copier.ts';
import type { Func, Operation, Value } from '../ir/nodes.ts';
import { f32, vector } from '../ir/types.ts';
import { byteLengthOf } from '../passes/byte-lengths.ts';
import { removeDeadCode } from '../passes/dead-code.ts';
import { rebuild } from '../passes/rebuild.ts';
import type { Membership, Pack, Packing } from './pack-finder.ts';
import { bytesOf, PackFinder, sharedScalar } from './pack-finder.ts';

const SCALARS: Packing = { member: f32, memberLanes: 1, components: 4, fewestMembers: 3 };
/** As with the columns of a matrix. */
const PAIRS_OF_VECTORS: Packing = { member: vector(f32, 4), memberLanes: 4, components: 2, fewestMembers: 2 };

/** The two steps of a transposition. */
const INTERLEAVINGS = [
  [0, 4, 1, 5],
  [2, 6, 3, 7],
];
const HALVES = [
  [0, 1, 4, 5],
  [2, 3, 6, 7],
];

/** `lanes` is the machine's width. The function may get assumptions at its start. */
export function packComponents(func: Func, currentShapes: () => Shapes, lanes: number): void {
  for (const packing of lanes >= 8 ? [SCALARS, PAIRS_OF_VECTORS] : [SCALARS]) {
    const finder = new PackFinder(currentShapes(), packing);
    finder.visit(func.body);
    if (finder.memberships.size === 0) return;
    rebuild(func, (builder) => {
      // A pack may read a word that is no member, or is not yet checked. It is inside a memory of whole packs.
      for (const memory of finder.overread) {
        const length = byteLengthOf(builder, memory);
        builder.perform('assume', [builder.compare('eq', builder.and(length, bytesOf(packing) - 1), 0)]);
      }
      return new Packer(builder, finder.memberships, packing);
    });
    removeDeadCode(func);
  }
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
      pack.sources.map((source, index) => (source && this.#vectorOf(source)) ?? shared(operands[index])),
    );
  }

  /** The four columns share their first shuffles, since the builder numbers values. */
  #vectorOf(pack: Pack): Value | undefined {
    if (!pack.column) return this.#vectors.get(pack);
    const { rows, component } = pack.column;
    const [a, b, c, d = c] = rows.map((row) => this.#vectors.get(row) as Value);
    const shuffle = (x: Value, y: Value, lanes: number[]) => this.builder.emit('shuffle', x.type, [x, y], lanes);
    const interleaved = INTERLEAVINGS[component >> 1];
    const upper = shuffle(a, b, interleaved);
    if (c === d) return shuffle(upper, c, [...HALVES[component & 1].slice(0, 2), 4 + component, 4 + component]);
    return shuffle(upper, shuffle(c, d, interleaved), HALVES[component & 1]);
  }
}
