/** Where each memory lies among a kernel's addresses. */
import type { Builder } from '../../../ir/builder.ts';
import type { Value } from '../../../ir/nodes.ts';
import { isOp } from '../../../ir/nodes.ts';
import { firstAddress, nextAddress, slackOf, variableAt } from '../../../ir/ops/addresses.ts';
import type { ScalarType } from '../../../ir/types.ts';
import { u32, u64 } from '../../../ir/types.ts';
import type { Constant, Literal, Memory, Variable } from '../../../ir/values.ts';
import { constant, zero } from '../../../ir/values.ts';
import { memoryOf } from '../../../ir/walk.ts';
import type { Place } from '../places.ts';
import { newTable } from '../places.ts';

/** A place that is known while compiling. */
export interface Anchor {
  readonly memory: Memory;
  readonly displacement: number;
}

export class AddressSpace {
  readonly type: ScalarType;
  /** Those that have an address from the reader, in its order. */
  readonly #variables: readonly Variable[];
  readonly #places: ReadonlyMap<Variable, Place>;
  readonly #tables = new Map<Variable, Memory>();
  readonly #starts = new Map<Memory, bigint>();
  /** In 32 bits, bindings come after all else, each where the one before it ends. */
  readonly #bindings: Memory[] = [];
  #free: bigint;

  constructor(type: ScalarType, variables: readonly Variable[], places: ReadonlyMap<Variable, Place>) {
    this.type = type;
    this.#variables = variables.filter((variable) => variable.address);
    this.#places = places;
    const last = this.#variables.at(-1);
    this.#free =
      last?.type.kind === 'pointer' ? nextAddress(type, startOf(last), last.type.layout.size) : firstAddress(type);
  }

  /** Gives a memory its place, which must be done for all before any is asked for. */
  admit(memory: Memory): void {
    if (this.#starts.has(memory) || this.#bindings.includes(memory)) return;
    if (this.type === u32 && memory.slot >= 0) return void this.#bindings.push(memory);
    this.#starts.set(memory, this.#free);
    this.#free = nextAddress(this.type, this.#free, memory.size);
  }

  startOf(builder: Builder, memory: Memory): Value {
    const fixed = this.#starts.get(memory);
    if (fixed !== undefined) return constant(this.type, fixed);
    const gap = Number(nextAddress(u32, 0n, 0));
    const roomOf = (binding: Memory) =>
      builder.and(builder.add(builder.emit('byteLength', u32, [binding]), 2 * gap), -gap);
    const before = this.#bindings.slice(0, this.#bindings.indexOf(memory));
    return before.reduce<Value>((start, binding) => builder.add(start, roomOf(binding)), constant(u32, this.#free));
  }

  /** Where a value points, if it is the address of a memory or a constant. */
  anchorOf(value: Value): Anchor | undefined {
    const memory = isOp(value, 'addressOf') && memoryOf(value);
    if (memory) return { memory, displacement: 0 };
    return value.kind === 'constant' && value.type === this.type ? this.#anchorAt(BigInt(value.bits)) : undefined;
  }

  /** The memories whose addresses may lie in a table. */
  heldIn({ data }: Memory): Memory[] {
    if (!data || this.#variables.length === 0) return [];
    const [view, held] = [new DataView(data.buffer), new Set<Memory>()];
    const bytes = this.type.bits / 8;
    const topOf = (address: bigint) => Number(this.type === u64 ? address >> 32n : address);
    const [least, greatest] = [topOf(firstAddress(this.type) - slackOf(this.type)), topOf(this.#free)];
    for (let at = 0; at + bytes <= data.length; at++) {
      const top = view.getUint32(at + bytes - 4, true);
      if (top < least || top > greatest) continue;
      const anchor = this.#anchorAt(this.type === u64 ? view.getBigUint64(at, true) : BigInt(top));
      if (anchor) held.add(anchor.memory);
    }
    return [...held];
  }

  #anchorAt(address: bigint): Anchor | undefined {
    const variable = variableAt(this.#variables, this.type, address);
    const memory = variable && this.#memoryOf(variable);
    if (!memory) return undefined;
    this.#starts.set(memory, startOf(variable));
    return { memory, displacement: Number(address - startOf(variable)) };
  }

  #memoryOf(variable: Variable): Memory | undefined {
    const { type, name, initializer } = variable;
    if (type.kind !== 'pointer' || type.space !== 'private') return this.#places.get(variable)?.memory;
    const literal = (initializer ?? zero(type.layout.type)) as Literal;
    const table = this.#tables.get(variable) ?? newTable(name, literal, type.layout);
    this.#tables.set(variable, table);
    return table;
  }
}

const startOf = (variable: Variable) => BigInt((variable.address as Constant).bits);
