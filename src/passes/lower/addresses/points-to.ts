/**
 * Which memories each value may be an address in, and how aligned it is there.
 *
 * An address is followed through every integer and memory that it may pass through, in whatever order code runs. What
 * this finds only says which accesses to emit: each still checks the address when it runs.
 */
import { receiversOf } from '../../../analysis/definitions.ts';
import { append } from '../../../base/lists.ts';
import type { Func, Jump, Operation, Value } from '../../../ir/nodes.ts';
import { isOp } from '../../../ir/nodes.ts';
import { bool } from '../../../ir/types.ts';
import type { Memory } from '../../../ir/values.ts';
import { memoriesOf, memoryOf, walk } from '../../../ir/walk.ts';
import { alignmentOf, GREATEST_ALIGNMENT, pathOf } from './paths.ts';
import type { AddressSpace } from './space.ts';

/** A memory stands for all that it holds, and a function for its results. */
type Holder = Value | Func;

export class PointsTo {
  readonly #space: AddressSpace;
  readonly #targets = new Map<Holder, Set<Memory>>();
  readonly #opened = new Set<Memory>();
  readonly #pending: [Holder, Memory][] = [];
  readonly #flows = new Map<Holder, Holder[]>();
  readonly #accesses = new Map<Holder, Operation[]>();
  /** The flows that hand an address on with its alignment, less that of a step. Any other may lose all of it. */
  readonly #copies = new Map<Holder, Holder[]>();
  readonly #alignments = new Map<Holder, number>();

  constructor(functions: readonly Func[], space: AddressSpace) {
    this.#space = space;
    for (const func of functions) {
      walk(func.body, (node) => {
        if (node.kind === 'operation') this.#visitOperation(node);
        else if (node.kind === 'jump') this.#visitJump(node, func);
        else node.parameters.forEach((parameter, index) => this.#copy(node.operands[index], parameter));
      });
    }
    for (const memory of memoriesOf(functions)) this.#open(memory);
    this.#spreadTargets();
    this.#spreadAlignments();
  }

  targetsOf(address: Value): Memory[] {
    return [...(this.#targets.get(address) ?? [])].sort((a, b) => a.id - b.id);
  }

  alignmentOf(holder: Holder): number {
    const known = this.#alignments.get(holder);
    if (known !== undefined || !('kind' in holder)) return known ?? GREATEST_ALIGNMENT;
    if (holder.kind === 'constant') return alignmentOf(Number(BigInt(holder.bits) % BigInt(GREATEST_ALIGNMENT)));
    return isOp(holder, 'addressOf') ? GREATEST_ALIGNMENT : 1;
  }

  #visitJump(jump: Jump, func: Func): void {
    const receivers = receiversOf(jump);
    jump.operands.forEach((operand, index) => this.#copy(operand, receivers.at(index) ?? func));
  }

  #visitOperation(operation: Operation): void {
    const { op, operands } = operation;
    const memory = memoryOf(operation);
    if (isOp(operation, 'call')) {
      operands.forEach((operand, index) => this.#copy(operand, operation.attribute.parameters[index]));
      this.#copy(operation.attribute, operation);
    } else if (op === 'advance') {
      const { steps, displacement } = pathOf(operation, 1);
      this.#copy(operands[0], operation, alignmentOf(steps.at(0)?.stride ?? displacement));
    } else if (op === 'select') for (const operand of operands.slice(1)) this.#copy(operand, operation);
    else if (op === 'loadAt' || op === 'storeAt' || op === 'atomicAt') {
      this.#seed(operands[0]);
      append(this.#accesses, operands[0], operation);
    } else if (!memory) for (const operand of operands) this.#flow(operand, operation);
    else if (op === 'addressOf') this.#add(operation, memory);
    else if (operands.length > 2) this.#connect(operation, memory, operands.slice(3));
  }

  #connect(access: Operation, memory: Memory, stored: readonly Value[]): void {
    for (const value of stored) this.#flow(value, memory);
    if (access.type.kind !== 'void') this.#flow(memory, access);
  }

  #seed(holder: Holder): void {
    const anchor = 'kind' in holder && holder.kind === 'constant' && this.#space.anchorOf(holder);
    if (anchor) this.#add(holder, anchor.memory);
  }

  #flow(from: Holder, to: Holder): void {
    if ('type' in to && to.type === bool) return;
    this.#seed(from);
    append(this.#flows, from, to);
    for (const memory of this.#targets.get(from) ?? []) this.#add(to, memory);
  }

  #copy(from: Holder, to: Holder, alignment = GREATEST_ALIGNMENT): void {
    this.#flow(from, to);
    append(this.#copies, from, to);
    this.#alignments.set(to, alignment);
  }

  #add(holder: Holder, memory: Memory): void {
    const targets = this.#targets.get(holder) ?? new Set<Memory>();
    if (targets.has(memory)) return;
    this.#targets.set(holder, targets.add(memory));
    this.#pending.push([holder, memory]);
  }

  /** Notes the addresses that a memory holds from the start. */
  #open(memory: Memory): void {
    if (this.#opened.has(memory)) return;
    this.#opened.add(memory);
    for (const held of this.#space.heldIn(memory)) this.#add(memory, held);
  }

  #spreadTargets(): void {
    for (let next = this.#pending.pop(); next; next = this.#pending.pop()) {
      const [holder, memory] = next;
      this.#open(memory);
      for (const to of this.#flows.get(holder) ?? []) this.#add(to, memory);
      for (const access of this.#accesses.get(holder) ?? []) this.#connect(access, memory, access.operands.slice(1));
    }
  }

  #spreadAlignments(): void {
    const pending = [...this.#copies.keys()];
    for (let from = pending.pop(); from; from = pending.pop()) {
      const alignment = this.alignmentOf(from);
      for (const to of this.#copies.get(from) ?? []) {
        if (this.alignmentOf(to) <= alignment) continue;
        this.#alignments.set(to, alignment);
        pending.push(to);
      }
    }
  }
}
