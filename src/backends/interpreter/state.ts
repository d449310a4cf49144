import type { Bits } from '../../ir/bits.ts';
import type { Triple } from '../../ir/module.ts';
import type { Operation, Value } from '../../ir/nodes.ts';
import type { Axis } from '../../ir/ops/execution.ts';
import type { Type } from '../../ir/types.ts';
import { partCount, partType, scalarOf } from '../../ir/types.ts';
import type { Memory } from '../../ir/values.ts';
import { CheckedMemory } from './checked-memory.ts';

export interface Dispatch {
  /** By slot. */
  readonly bindings: readonly Uint8Array[];
  readonly workgroups: Triple;
}

/** Some of the invocations that go through the code together, by their places among those, in rising order. */
export type Lanes = readonly number[];

/** One value, by lane. Functions never recurse, so each value needs only one. */
export type Column = Record<number, Bits>;

/** Runs one instruction. */
export type Step = (lanes: Lanes) => void;

/** Gives what is to run just before an instruction, if anything. */
export type Observer = (operation: Operation, state: State) => Step | undefined;

/** Everything that a running dispatch holds. */
export class State {
  readonly workgroupSize: Triple;
  readonly dispatch: Dispatch;
  /** Workgroups run in order, so this is also the number of the current one. */
  finished = 0;
  /** The local invocation index of lane 0. */
  firstIndex = 0;
  readonly #width: number;
  readonly #columns = new Map<Value, Column[]>();
  readonly #memories = new Map<Memory, CheckedMemory>();

  constructor(workgroupSize: Triple, dispatch: Dispatch, width: number) {
    this.workgroupSize = workgroupSize;
    this.dispatch = dispatch;
    this.#width = width;
  }

  newColumn(type: Type): Column {
    const { bits, family } = scalarOf(type);
    if (bits === 64) return new Array<Bits>(this.#width);
    return family === 'signed' ? new Int32Array(this.#width) : new Uint32Array(this.#width);
  }

  /** None for `void`, one for a scalar, and one for each part of what `call` or `readRecord` gives. */
  columns(value: Value): Column[] {
    let columns = this.#columns.get(value);
    if (!columns) {
      const { type } = value;
      const length = type.kind === 'void' ? 0 : type.kind === 'scalar' ? 1 : partCount(type);
      columns = Array.from({ length }, (_, part) =>
        this.newColumn(type.kind === 'scalar' ? type : partType(type, part)),
      );
      if (value.kind === 'constant') for (let lane = 0; lane < this.#width; lane++) columns[0][lane] = value.bits;
      this.#columns.set(value, columns);
    }
    return columns;
  }

  column(value: Value): Column {
    return this.columns(value)[0];
  }

  columnsOf(values: readonly Value[]): Column[] {
    return values.map((value) => this.column(value));
  }

  memory(value: Value): CheckedMemory {
    if (value.kind !== 'memory') throw new Error('an access must name its memory');
    let memory = this.#memories.get(value);
    if (!memory) this.#memories.set(value, (memory = new CheckedMemory(value, this.dispatch.bindings, this.#width)));
    return memory;
  }
}

/** The same lanes, of a value of up to 32 bits, in the one kind of array that keeps a loop fast. */
export function wordsOf(column: Column): Int32Array {
  return new Int32Array((column as Uint32Array).buffer);
}

/** In a grid that is counted along x, then y, then z. */
export function coordinate(index: number, extent: Triple, axis: Axis): number {
  const step = axis === 0 ? 1 : axis === 1 ? extent[0] : extent[0] * extent[1];
  return Math.floor(index / step) % extent[axis];
}

/** All of `sources` are read before any of `targets` is written, since a loop's parameters may trade places. */
export function copying(sources: readonly Column[], targets: readonly Column[]): Step {
  if (sources.length === 0) return () => undefined;
  const written = new Set(targets);
  if (sources.every((source) => !Array.isArray(source) && !written.has(source))) {
    const [from, to] = [sources.map(wordsOf), targets.map(wordsOf)];
    return (lanes) => {
      for (let index = 0; index < from.length; index++) {
        const [source, target] = [from[index], to[index]];
        for (const lane of lanes) target[lane] = source[lane];
      }
    };
  }
  const held: Bits[] = [];
  return (lanes) => {
    for (const lane of lanes) {
      for (let index = 0; index < sources.length; index++) held[index] = sources[index][lane];
      for (let index = 0; index < sources.length; index++) targets[index][lane] = held[index];
    }
  };
}
