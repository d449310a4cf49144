/**
 * The last step of lowering a kernel with physical pointers: each access at an address finds its memory.
 *
 * Unoptimised C keeps even its pointers in variables, so those become values first. Most addresses are then plainly a
 * few steps from the start of a memory. The rest are checked against each memory that they may have come from.
 */
import type { Builder } from '../../../ir/builder.ts';
import type { AddressCheck } from '../../../ir/checks.ts';
import { Copier } from '../../../ir/copier.ts';
import type { Kernel } from '../../../ir/module.ts';
import type { Block, Func, Node, Value } from '../../../ir/nodes.ts';
import { isOp, Operation } from '../../../ir/nodes.ts';
import { OPS } from '../../../ir/ops/index.ts';
import { u32, u64, voidType } from '../../../ir/types.ts';
import type { Memory } from '../../../ir/values.ts';
import { TRUE } from '../../../ir/values.ts';
import { functionsOf, memoriesOf, memoryOf, walkOperations } from '../../../ir/walk.ts';
import { removeDeadCode } from '../../dead-code.ts';
import { promoteMemories } from '../../promote-memories.ts';
import { rebuildPlainly } from '../../rebuild.ts';
import type { Access } from './access.ts';
import { emitAccess, originAt } from './access.ts';
import { resolveCheck } from './checks.ts';
import type { Origin, Path } from './paths.ts';
import { addressAfter, highWordOf, pathOf } from './paths.ts';
import { PointsTo } from './points-to.ts';
import type { AddressSpace } from './space.ts';

/** Each round sees through one more level of pointers to variables that hold pointers. */
const MOST_ROUNDS = 4;

const isAccess = (node: Node): node is Operation & Access =>
  isOp(node, 'loadAt') || isOp(node, 'storeAt') || isOp(node, 'atomicAt');

const isAddressCheck = (node: Node): node is Operation & { attribute: AddressCheck } =>
  isOp(node, 'check') && node.attribute.kind === 'address';

export function resolveAddresses(kernel: Kernel, space: AddressSpace): void {
  const functions = functionsOf(kernel);
  for (let round = 1; ; round++) {
    functions.forEach(removeDeadCode);
    promoteMemories(kernel);
    const { reachesVariable, isAnchored } = survey(kernel, space);
    if (reachesVariable && !isAnchored && round < MOST_ROUNDS) {
      for (const func of functions) rebuildPlainly(func, (builder) => new AnchoredResolver(builder, space));
      continue;
    }
    resolveAll(kernel, space, isAnchored ? undefined : new PointsTo(functions, space));
    return markReadOnly(functions);
  }
}

/** C lets `const` be cast away, so only the accesses tell which buffers never change. */
function markReadOnly(functions: readonly Func[]): void {
  const written = new Set<Memory | undefined>();
  for (const { body } of functions)
    walkOperations(body, (operation) => OPS[operation.op].effect === 'write' && written.add(memoryOf(operation)));
  for (const memory of memoriesOf(functions))
    if (memory.space === 'storage' && !memory.overlaps && !written.has(memory)) memory.writable = false;
}

/** Does any access start from a private variable's address, and do all start from a known place? */
function survey(kernel: Kernel, space: AddressSpace): { reachesVariable: boolean; isAnchored: boolean } {
  const found = { reachesVariable: false, isAnchored: true };
  for (const func of functionsOf(kernel)) {
    walkOperations(func.body, (operation) => {
      const memory = memoryOf(operation);
      if (memory && operation.op === 'addressOf') space.admit(memory);
      if (!isAccess(operation) && !isAddressCheck(operation)) return;
      const anchor = space.anchorOf(pathOf(operation.operands[0]).root);
      found.isAnchored &&= anchor !== undefined;
      found.reachesVariable ||= anchor?.memory.space === 'private';
    });
  }
  return found;
}

function resolveAll(kernel: Kernel, space: AddressSpace, pointsTo: PointsTo | undefined): void {
  const outliving = new Set<Memory>();
  for (const func of functionsOf(kernel)) {
    rebuildPlainly(func, (builder) => new Resolver(builder, space, pointsTo, outliving));
    removeDeadCode(func);
  }
  // A pointer may outlive its variable, which must not show it what another invocation left there.
  const { body, span } = kernel.entry;
  const declarations = [...outliving].map((memory) => new Operation('declare', voidType, [memory], true, span));
  const start = body.nodes.findLastIndex((node) => isOp(node, 'declare') && memoryOf(node)?.space === 'workgroup') + 1;
  body.nodes = [...body.nodes.slice(0, start), ...declarations, ...body.nodes.slice(start)];
}

/** Resolves the accesses that start from a known place. */
class AnchoredResolver extends Copier {
  protected readonly space: AddressSpace;

  constructor(builder: Builder, space: AddressSpace) {
    super(builder);
    this.space = space;
  }

  protected override copyOperation(operation: Operation): Value {
    if (!isAccess(operation) && !isAddressCheck(operation)) return super.copyOperation(operation);
    const [address, ...values] = operation.operands;
    const path = pathOf(address);
    const origins = this.originsOf(path.root);
    if (!origins) return super.copyOperation(operation);
    if (isAddressCheck(operation)) {
      resolveCheck(this.builder, operation.attribute, this.valuesOf(values), origins, this.copyPath(path));
      return operation;
    }
    const { op, type, attribute } = operation;
    return emitAccess(
      this.builder,
      { op, type, attribute, values: this.valuesOf(values) },
      origins,
      this.copyPath(path),
    );
  }

  protected originsOf(root: Value): Origin[] | undefined {
    const anchor = this.space.anchorOf(root);
    return anchor && [originAt(anchor)];
  }

  protected copyPath({ root, steps, displacement }: Path): Path {
    const copies = steps.map(({ index, stride }) => ({ index: this.value(index), stride }));
    return { root: this.value(root), steps: copies, displacement };
  }
}

/** Resolves every access, and leaves addresses as plain integers. */
class Resolver extends AnchoredResolver {
  readonly #pointsTo: PointsTo | undefined;
  readonly #alive = new Set<Memory>();
  /** Takes the private memories that may be reached where they are not declared. */
  readonly #outliving: Set<Memory>;

  constructor(builder: Builder, space: AddressSpace, pointsTo: PointsTo | undefined, outliving: Set<Memory>) {
    super(builder, space);
    this.#pointsTo = pointsTo;
    this.#outliving = outliving;
  }

  override copyBlock(block: Block): void {
    super.copyBlock(block);
    for (const node of block.nodes) if (isOp(node, 'declare')) this.#alive.delete(node.operands[0] as Memory);
  }

  protected override copyOperation(operation: Operation): Value {
    const memory = memoryOf(operation);
    if (memory && operation.op === 'declare') this.#alive.add(memory);
    if (memory && operation.op === 'addressOf') return this.space.startOf(this.builder, memory);
    if (operation.op === 'advance') return addressAfter(this.builder, this.copyPath(pathOf(operation, 1)));
    return super.copyOperation(operation);
  }

  protected override originsOf(root: Value): Origin[] {
    const origins = super.originsOf(root) ?? this.#candidatesOf(root);
    for (const { memory } of origins)
      if (memory.space === 'private' && !this.#alive.has(memory)) this.#outliving.add(memory);
    return origins;
  }

  #candidatesOf(root: Value): Origin[] {
    const [{ builder }, pointsTo, address] = [this, this.#pointsTo, this.value(root)];
    if (!pointsTo) return [];
    return pointsTo.targetsOf(root).map((memory) => {
      const start = this.space.startOf(builder, memory);
      const offset = builder.sub(builder.convert(address, u32), builder.convert(start, u32));
      const valid =
        address.type === u64 ? builder.compare('eq', highWordOf(builder, address), highWordOf(builder, start)) : TRUE;
      return { memory, offset, valid, alignment: pointsTo.alignmentOf(root) };
    });
  }
}
