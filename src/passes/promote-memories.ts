/**
 * Turns variables into SSA values: private memories whose every offset is a constant, and cells.
 *
 * Each scalar of such a memory is followed on its own, which is also scalar replacement of aggregates. A region gets a
 * result, and a loop a parameter, for each scalar that it writes and that was alive before it.
 */
import { accessBytes, offsetOf } from '../analysis/aliasing.ts';
import type { Builder } from '../ir/builder.ts';
import { Copier } from '../ir/copier.ts';
import type { Kernel } from '../ir/module.ts';
import type { Block, Func, Jump, Operation, Region, Value } from '../ir/nodes.ts';
import type { Type } from '../ir/types.ts';
import { scalarOf, u32 } from '../ir/types.ts';
import type { Cell, Constant, Memory } from '../ir/values.ts';
import { functionsOf, memoriesOf, walkOperations } from '../ir/walk.ts';
import { rebuild } from './rebuild.ts';

/** Each promoted scalar may be carried through every region, so a memory with very many stays as it is. */
const MOST_SCALARS = 256;

interface Slot {
  readonly type: Type;
  /** In memory, where that may be less than the type's size. */
  readonly bytes: number;
  readonly name: string | undefined;
  /** At the point being copied; `undefined` outside the variable's life. */
  value: Value | undefined;
}

/** By byte offset. A cell has one slot. */
type Slots = Map<number, Slot>;
type Promoted = Map<Memory | Cell, Slots>;

export function promoteMemories(kernel: Kernel): void {
  const seen = new Set<Memory>();
  const shared = new Set<Memory>();
  for (const func of kernel.callees.length > 0 ? functionsOf(kernel) : []) {
    for (const memory of memoriesOf([func])) (seen.has(memory) ? shared : seen).add(memory);
  }
  for (const func of functionsOf(kernel)) {
    const promoted = findPromotable(func, shared);
    rebuild(func, (builder) => new Promoter(builder, promoted, func.body));
  }
}

function findPromotable(func: Func, shared: ReadonlySet<Memory>): Promoted {
  const promoted: Promoted = new Map();
  const refused = new Set(shared);
  const declared = new Set<Memory>();
  const [punned, oddSized] = [new Set<Memory>(), new Set<Memory>()];
  const slotsOf = (variable: Memory | Cell): Slots => {
    const slots = promoted.get(variable) ?? new Map<number, Slot>();
    promoted.set(variable, slots);
    return slots;
  };
  walkOperations(func.body, (operation) => {
    const [variable, offset] = operation.operands as (Value | undefined)[];
    if (variable?.kind === 'cell')
      slotsOf(variable).set(0, { type: variable.type, bytes: 0, name: undefined, value: undefined });
    if (variable?.kind !== 'memory' || variable.space !== 'private') return;
    const slots = slotsOf(variable);
    if (operation.op === 'declare') return void declared.add(variable);
    const { type } = operation.op === 'write' ? operation.operands[3] : operation;
    const isPlain = (operation.op === 'read' || operation.op === 'write') && type.kind === 'scalar';
    if (!isPlain || offset?.kind !== 'constant' || slots.size > MOST_SCALARS) return void refused.add(variable);
    const bytes = accessBytes(operation);
    const slot = slots.get(offset.value) ?? {
      type,
      bytes,
      name: slotName(variable, operation, offset.value),
      value: undefined,
    };
    slots.set(offset.value, slot);
    if (slot.bytes !== bytes) punned.add(variable);
    if (type.bits !== 32) oddSized.add(variable);
  });
  for (const [variable, slots] of promoted) {
    if (variable.kind !== 'memory') continue;
    const isPunned = punned.has(variable) || overlap(slots);
    if (refused.has(variable) || !declared.has(variable) || (isPunned && oddSized.has(variable)))
      promoted.delete(variable);
    else if (isPunned) promoted.set(variable, asWords(variable, slots));
  }
  return promoted;
}

/** As the members of a union may. */
function overlap(slots: Slots): boolean {
  for (const [offset, { bytes }] of slots) {
    for (let inside = 1; inside < bytes; inside++) if (slots.has(offset + inside)) return true;
  }
  return false;
}

/** Where accesses of several sizes meet, each word is followed whole, and a narrow access takes part of one. */
function asWords({ name }: Memory, slots: Slots): Slots {
  const word = (offset: number): Slot => ({ type: u32, bytes: 4, name: `${name}[${offset >> 2}]`, value: undefined });
  return new Map([...slots.keys()].map((offset) => [offset & ~3, word(offset)]));
}

function slotName({ name, size }: Memory, access: Operation, offset: number): string {
  return size === accessBytes(access) ? name : `${name}[${offset / accessBytes(access)}]`;
}

class Promoter extends Copier {
  readonly #promoted: Promoted;
  readonly #written = new Map<Region, Set<Slot>>();
  readonly #carried = new Map<Region, Slot[]>();

  constructor(builder: Builder, promoted: Promoted, body: Block) {
    super(builder);
    this.#promoted = promoted;
    if (promoted.size > 0) this.#findWritten(body, new Set());
  }

  #findWritten(block: Block, written: Set<Slot>): void {
    for (const node of block.nodes) {
      if (node.kind === 'region') {
        const inner = new Set<Slot>();
        for (const body of node.bodies) this.#findWritten(body, inner);
        this.#written.set(node, inner);
        for (const slot of inner) written.add(slot);
      } else if (node.op === 'declare') for (const slot of this.#slotsOf(node)?.values() ?? []) written.add(slot);
      else if (node.op === 'write' || node.op === 'set') {
        const slot = this.#slotOf(node);
        if (slot) written.add(slot);
      }
    }
  }

  #slotsOf({ operands }: Operation): Slots | undefined {
    const variable = operands[0] as Value | undefined;
    return variable?.kind === 'memory' || variable?.kind === 'cell' ? this.#promoted.get(variable) : undefined;
  }

  #slotOf(operation: Operation): Slot | undefined {
    const offset = offsetOf(operation);
    const [slots, at] = [this.#slotsOf(operation), offset?.kind === 'constant' ? offset.value : 0];
    return slots?.get(at) ?? slots?.get(at & ~3);
  }

  protected override copyOperation(operation: Operation): Value {
    const { builder } = this;
    const slots = this.#slotsOf(operation);
    if (!slots) return super.copyOperation(operation);
    const slot = this.#slotOf(operation);
    if (operation.op === 'declare' || !slot) {
      for (const each of slots.values()) each.value = builder.operand(each.type, 0);
      return operation;
    }
    const [, second, valid, stored] = this.valuesOf(operation.operands);
    if (operation.op === 'set') return (slot.value = second);
    const old = valueOf(slot);
    if (operation.op === 'get') return old;
    if (accessBytes(operation) < slot.bytes) return this.#copyNarrowAccess(operation, slot);
    if (operation.op === 'read') return builder.select(valid, builder.bitcast(old, scalarOf(operation.type)), 0);
    const kept = operation.attribute ? builder.and(stored, 2 ** (8 * slot.bytes) - 1) : stored;
    return (slot.value = builder.select(valid, builder.bitcast(kept, scalarOf(slot.type)), old));
  }

  #copyNarrowAccess(access: Operation, slot: Slot): Value {
    const { builder } = this;
    const [, offset, valid, stored] = this.valuesOf(access.operands);
    const [old, shift, mask] = [
      valueOf(slot),
      8 * ((offset as Constant).value & 3),
      2 ** (8 * accessBytes(access)) - 1,
    ];
    if (access.op === 'read') return builder.select(valid, builder.and(builder.shr(old, shift), mask), 0);
    const merged = builder.or(builder.and(old, ~(mask << shift)), builder.shl(builder.and(stored, mask), shift));
    return (slot.value = builder.select(valid, merged, old));
  }

  protected override copyRegion(region: Region): Value[] {
    const { builder } = this;
    const written = [...(this.#written.get(region) ?? [])];
    const before = written.map((slot) => slot.value);
    const restore = () => written.forEach((slot, index) => (slot.value = before[index]));
    const carried = written.filter((slot) => slot.value);
    this.#carried.set(region, carried);

    const operands = this.valuesOf(region.operands);
    const types = [...region.results, ...carried].map(({ type }) => type);
    const [first, second] = region.bodies.map((body) => (copy: Region) => {
      restore();
      copy.parameters.slice(region.parameters.length).forEach((parameter, index) => {
        parameter.name = carried[index].name;
        carried[index].value = parameter;
      });
      this.copyBody(region, body, copy);
    });
    let results: Value[];
    if (region.form === 'loop') results = builder.loop([...operands, ...carried.map(valueOf)], types, first);
    else results = region.form === 'if' ? builder.if(operands[0], types, first, second) : builder.block(types, first);
    restore();
    carried.forEach((slot, index) => (slot.value = results[region.results.length + index]));
    return results;
  }

  protected override copyJump(jump: Jump): void {
    const carried = (jump.target && this.#carried.get(jump.target)) ?? [];
    this.jump(jump, [...this.valuesOf(jump.operands), ...carried.map(valueOf)]);
  }
}

function valueOf(slot: Slot): Value {
  if (!slot.value) throw new Error(`the variable ${slot.name ?? ''} is used outside its life`);
  return slot.value;
}
