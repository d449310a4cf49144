/** What a caller gives to `map`, taken apart into single values and columns. */
import { HeddleError } from '../../base/diagnostics.ts';
import type { MappedFunction, Port } from '../../compiler/map-function.ts';
import { packedLayout } from '../../compiler/map-layouts.ts';
import type { Wiring } from '../../compiler/map-pipeline.ts';
import { kindOf } from '../../compiler/wording.ts';
import type { Layout } from '../../ir/layout.ts';
import type { Type } from '../../ir/types.ts';
import { typeName } from '../../ir/types.ts';
import type { TypedArray } from '../../values/index.ts';
import { packValue, typedArrayOver } from '../../values/index.ts';
import { invalidArgument } from '../arguments.ts';
import { checkNames, givesResultAlone, ownValue } from '../signature.ts';
import type { ArrayView, Column } from './columns.ts';
import { checkApart, isColumnOf, isNarrow, isTypedArray, readColumn } from './columns.ts';

/** A typed array, or for a struct an object with a result for each member. */
export type MapResult = TypedArray | { [name: string]: MapResult };

/** Where results go. For whatever an object leaves out, an array is made. */
export type MapOutput = TypedArray | ArrayView | { readonly [name: string]: MapOutput | undefined };

/** One value for all elements, packed. */
export interface Single {
  readonly kind: 'single';
  readonly name: string;
  readonly layout: Layout;
  readonly bytes: Uint8Array;
}

export type Operand = Single | Column;

const MOST_ARRAY_BYTES = 2 ** 31 - 1;

export class Operands {
  /** A wiring's numbers index this. */
  readonly all: Operand[] = [];
  readonly inputs: readonly Wiring[];
  /** The arrays that the caller gave, which may be in use by earlier runs. */
  readonly given: Column[] = [];
  readonly #mapped: MappedFunction;
  readonly #givenOutputs = new Map<string, Column>();

  /** `values` are by port. */
  constructor(mapped: MappedFunction, values: readonly unknown[], out: unknown) {
    this.#mapped = mapped;
    this.inputs = mapped.inputs.map(({ name, type }, port) => this.#readInput(name, type, values[port]));
    if (givesResultAlone(mapped)) this.#readOutput('out', mapped.outputs[0].type, out);
    else if (out !== undefined) this.#readOutputs('out', mapped.outputs, out);
  }

  /** What the arrays say, and `count` if it is given. They must all agree. */
  length(count: number | undefined): number | undefined {
    const columns = [...this.all.filter((operand) => operand.kind === 'column'), ...this.#givenOutputs.values()];
    const length = count ?? columns.at(0)?.length;
    const odd = columns.find((column) => column.length !== length);
    if (!odd) return length;
    const other = count === undefined ? `'${columns[0].name}' has` : "the option 'count' is";
    throw new HeddleError('invalid-data', `'${odd.name}' has ${odd.length} elements, but ${other} ${length}`);
  }

  /** Makes the arrays that `out` does not give. */
  completeOutputs(length: number): { outputs: readonly Wiring[]; result: MapResult | undefined } {
    const { outputs } = this.#mapped;
    if (givesResultAlone(this.#mapped)) {
      const { wiring, result } = this.#complete('out', outputs[0].type, length);
      return { outputs: [wiring], result };
    }
    const { wiring, result } = this.#completeAll('out', outputs, length);
    return { outputs: wiring, result: outputs.length > 0 ? result : undefined };
  }

  #add(operand: Operand): number {
    return this.all.push(operand) - 1;
  }

  #readInput(name: string, type: Type, value: unknown): Wiring {
    const layout = packedLayout(type);
    if (isColumnOf(type, value)) {
      const column = readColumn(name, type, value, false);
      this.given.push(column);
      if (column.length !== 1 || !isTypedArray(value)) return this.#add(column);
      const bytes = isNarrow(column) ? new Uint8Array(Uint32Array.from(column.bytes).buffer) : column.bytes;
      return this.#add({ kind: 'single', name, layout, bytes });
    }
    if (type.kind !== 'struct' || !holdsColumns(type, value))
      return this.#add({ kind: 'single', name, layout, bytes: packValue(layout, value, name) });
    checkNames(value, type.members, `'${name}'`, 'member');
    return type.members.map((member) =>
      this.#readInput(`${name}.${member.name}`, member.type, ownValue(value, member.name)),
    );
  }

  #readOutput(name: string, type: Type, value: unknown): void {
    if (value === undefined) return;
    if (isColumnOf(type, value)) {
      const column = readColumn(name, type, value, true);
      for (const other of this.#givenOutputs.values()) checkApart(other, column);
      this.#givenOutputs.set(name, column);
      this.given.push(column);
    } else if (type.kind === 'struct') this.#readOutputs(name, type.members, value);
    else throw invalidArgument(`'${name}', of type ${typeName(type)},`, 'a typed array or a view', value);
  }

  #readOutputs(name: string, parts: readonly Port[], value: unknown): void {
    if (kindOf(value) !== 'Object') {
      const names = parts.map((part) => part.name).join(', ');
      throw invalidArgument(`'${name}'`, names ? `an object with any of ${names}` : 'left out', value);
    }
    checkNames(value, parts, `'${name}'`, 'member');
    for (const part of parts) this.#readOutput(`${name}.${part.name}`, part.type, ownValue(value, part.name));
  }

  #complete(name: string, type: Type, length: number): { wiring: Wiring; result: MapResult } {
    const given = this.#givenOutputs.get(name);
    if (!given && type.kind === 'struct') return this.#completeAll(name, type.members, length);
    const column = given ?? readColumn(name, type, newArray(name, packedLayout(type), length), true);
    return { wiring: this.#add(column), result: column.array };
  }

  #completeAll(name: string, parts: readonly Port[], length: number): { wiring: Wiring[]; result: MapResult } {
    const completed = parts.map((part) => this.#complete(`${name}.${part.name}`, part.type, length));
    const result = Object.fromEntries(parts.map((part, index) => [part.name, completed[index].result]));
    return { wiring: completed.map(({ wiring }) => wiring), result };
  }
}

function holdsColumns(type: Type, value: unknown): boolean {
  if (isColumnOf(type, value)) return true;
  if (type.kind !== 'struct' || kindOf(value) !== 'Object') return false;
  return type.members.some((member) => holdsColumns(member.type, ownValue(value as object, member.name)));
}

export function newArray(name: string, layout: Layout, length: number): TypedArray {
  const byteLength = length * layout.size;
  if (byteLength > MOST_ARRAY_BYTES)
    throw new HeddleError('limit-exceeded', `'${name}' would take ${byteLength} bytes, and must be below 2 GiB`);
  return typedArrayOver(layout, new ArrayBuffer(byteLength));
}
