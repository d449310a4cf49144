/** Decides where a kernel with barriers is cut into phases, and how each value gets from one phase to another. */
import { valuesDefinedBy } from '../analysis/definitions.ts';
import { isUniform } from '../analysis/lane-shape.ts';
import type { Block, Func, Jump, Node, Operation, Region, Value } from '../ir/nodes.ts';
import { OPS } from '../ir/ops/index.ts';
import { Memory } from '../ir/values.ts';
import { memoryOf, walk } from '../ir/walk.ts';
import type { WorkgroupControl } from './workgroup-control.ts';

/** Computing a value again from the ids costs less than a spill up to this size, and keeps its lane shape. */
const MOST_RECOMPUTED = 16;

/** The code between two points where the whole workgroup meets. */
export interface Stretch {
  readonly index: number;
  /** Uniform instructions, which run once, before the lanes. */
  readonly scheduled: Operation[];
  readonly nodes: Node[];
  /** What each invocation hands to a parameter or a result of the region that comes next, or that the block leaves. */
  readonly handed: { readonly receiver: Value; readonly value: Value }[];
  /** What the workgroup does next as one. */
  readonly next: Node | Jump;
}

export class PhasePlan {
  readonly stretches = new Map<Block, Stretch[]>();
  /** Where a value is kept: one word for the workgroup if it is uniform, and otherwise one for each invocation. */
  readonly slots = new Map<Value, Memory>();
  /** With the number of instructions that it takes. */
  readonly recomputed = new Map<Value, number>();
  readonly #control: WorkgroupControl;
  readonly #homes = new Map<Value, number>();
  readonly #lastUses = new Map<Value, number>();
  #count = 0;

  constructor(func: Func, control: WorkgroupControl) {
    this.#control = control;
    this.recomputed.set(func.parameters[0], 0);
    this.#planBlock(func.body);
  }

  isUniform(value: Value): boolean {
    return isUniform(this.#control.shapes.of(value));
  }

  #planBlock(block: Block): void {
    const stretches: Stretch[] = [];
    this.stretches.set(block, stretches);
    let [scheduled, nodes]: [Operation[], Node[]] = [[], []];
    for (const node of [...block.nodes, block.end]) {
      const meets =
        node.kind === 'operation' ? node.op === 'barrier' : node.kind === 'jump' || this.#control.regions.has(node);
      if (node.kind === 'operation' && !meets && this.#canSchedule(node)) {
        for (const operand of node.operands) this.#use(operand, undefined);
        scheduled.push(node);
      } else if (node.kind !== 'jump' && !meets) {
        this.#planNode(node);
        nodes.push(node);
      } else {
        stretches.push({ index: this.#count, scheduled, nodes, handed: this.#planMeeting(node), next: node });
        [scheduled, nodes] = [[], []];
        this.#count++;
        if (node.kind === 'region') for (const body of node.bodies) this.#planBlock(body);
      }
    }
  }

  #canSchedule(operation: Operation): boolean {
    const { op, operands } = operation;
    if (op === 'poll' || (op === 'declare' && memoryOf(operation)?.space === 'workgroup')) return true;
    if (OPS[op].effect === 'write' || !this.isUniform(operation)) return false;
    return operands.every((operand) => this.isUniform(operand) && this.#homes.get(operand) !== this.#count);
  }

  #planNode(node: Node): void {
    const useOperands = ({ operands }: Node | Jump) => operands.forEach((operand) => this.#use(operand, this.#count));
    useOperands(node);
    if (node.kind === 'region') for (const body of node.bodies) walk(body, useOperands);
    for (const value of valuesDefinedBy(node)) this.#homes.set(value, this.#count);
    if (node.kind === 'region' || OPS[node.op].effect !== 'none' || this.isUniform(node)) return;
    const costOf = (operand: Value) => (this.isUniform(operand) ? 0 : (this.recomputed.get(operand) ?? Infinity));
    const cost = node.operands.reduce((sum, operand) => sum + costOf(operand), 1);
    if (cost <= MOST_RECOMPUTED) this.recomputed.set(node, cost);
  }

  #planMeeting(next: Node | Jump): Stretch['handed'] {
    const region = next.kind === 'jump' ? next.target : next.kind === 'region' ? next : undefined;
    const receivers = next.kind === 'jump' && next.form === 'exit' ? region?.results : region?.parameters;
    const handed: Stretch['handed'] = [];
    next.operands.forEach((value, index) => {
      const receiver = receivers?.[index];
      if (!receiver || this.isUniform(receiver)) return this.#use(value, undefined);
      if (next.kind === 'jump' && region && this.#shareSlot(next, region, receiver, value)) return;
      this.#use(value, this.#count);
      this.#slotFor(receiver);
      handed.push({ receiver, value });
    });
    return handed;
  }

  /** Saves a phase that would only copy from one slot to another. */
  #shareSlot(jump: Jump, region: Region, receiver: Value, value: Value): boolean {
    if (jump.form === 'exit') {
      if (
        region.exits.length > 1 ||
        !region.parameters.some((parameter) => parameter === value) ||
        this.isUniform(value)
      )
        return false;
      this.#lastUses.set(value, this.#count);
      this.slots.set(receiver, this.#slotFor(value));
      return true;
    }
    const home = this.#homes.get(value) ?? -1;
    const isInBody = this.stretches.get(region.bodies[0])?.some((stretch) => stretch.index === home);
    const isFree = !this.slots.has(value) && !this.isUniform(value) && !this.recomputed.has(value);
    if (!isInBody || !isFree || (this.#lastUses.get(receiver) ?? -1) > home || jump.operands.includes(receiver))
      return false;
    this.slots.set(value, this.#slotFor(receiver));
    return true;
  }

  /** `stretch` is `undefined` for a use by the workgroup as one. */
  #use(value: Value, stretch: number | undefined): void {
    this.#lastUses.set(value, this.#count);
    const home = this.#homes.get(value);
    if (home === undefined || home === stretch) return;
    if (value.kind === 'operation' && this.recomputed.has(value))
      for (const operand of value.operands) this.#use(operand, stretch);
    else this.#slotFor(value);
  }

  #slotFor(value: Value): Memory {
    const name = ('name' in value && value.name) || 'a value that crosses a barrier';
    const slot = this.slots.get(value) ?? new Memory(this.isUniform(value) ? 'workgroup' : 'private', name, 4);
    this.slots.set(value, slot);
    return slot;
  }
}
