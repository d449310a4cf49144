/** Lowers the sites of `ir/printing.ts` to records in its buffer. */
import { append } from '../../base/lists.ts';
import type { Builder } from '../../ir/builder.ts';
import type { Triple } from '../../ir/module.ts';
import type { Value } from '../../ir/nodes.ts';
import type { NumberedSite, Printing, Site } from '../../ir/printing.ts';
import { FAILURE_SLOTS, HEADER, LOG_BYTES, MOST_VISITS, RECORD_HEADER_BYTES, shownIn } from '../../ir/printing.ts';
import { u32, u64, vector } from '../../ir/types.ts';
import { constant, FALSE, Memory, TRUE } from '../../ir/values.ts';
import { lowerInput } from './inputs.ts';
import type { OperandSource } from './operations.ts';
import { fixedPart, store } from './places.ts';

/** Which invocation is running. */
export interface Identity {
  readonly id: readonly Value[];
  /** How many there are along x and y, if they have a z. */
  readonly extent?: readonly Value[];
  /** Where x is found instead, as it is not yet known when the kernel starts. */
  readonly element?: Memory | undefined;
}

export function computeIdentity(builder: Builder, size: Triple): Identity {
  const input = (builtin: string) => lowerInput(builder, { name: builtin, type: vector(u32, 3), builtin }, size);
  const extent = input('num_workgroups').map((count, axis) => builder.mul(count, size[axis]));
  return { id: input('global_invocation_id'), extent: extent.slice(0, 2) };
}

const WIDEST = constant(u32, 2 ** 32 - 1);
/** Offsets in the private memory. */
const OWN = { id: 0, width: 12, height: 16, size: 20 };

export class Printer {
  readonly #printing: Printing;
  readonly #sites = new Map<Site['anchor'], NumberedSite[]>();
  readonly #buffer: Memory;
  /** Only the entry function may ask for ids, so it leaves them here for its callees. */
  readonly #own = new Memory('private', 'the id of what prints', OWN.size);
  readonly #element: Memory | undefined;

  /** `builder` stands in the entry function. */
  constructor(builder: Builder, printing: Printing, buffer: Memory, identity: Identity) {
    const { id, extent = [WIDEST, WIDEST], element } = identity;
    this.#printing = printing;
    this.#buffer = buffer;
    this.#element = element;
    for (const site of printing.sites) append(this.#sites, site.anchor, site);
    builder.perform('declare', [this.#own], false);
    [...id, ...extent].forEach((value, word) => builder.write(this.#own, 4 * word, value));
  }

  /** Runs the sites of a node that has just been lowered, or of a block. Gives whether there was room to print. */
  pass(source: OperandSource, anchor: Site['anchor']): Value {
    let hadRoom: Value = FALSE;
    for (const site of this.#sites.get(anchor) ?? []) {
      if (site.kind === 'print') hadRoom = this.#append(source, site, HEADER.printCursor);
      else if (site.kind === 'assertion') this.#assert(source, site);
      else this.#step(source, site);
    }
    return hadRoom;
  }

  #id(builder: Builder): Value[] {
    return [0, 1, 2].map((axis) => builder.read(u32, (axis === 0 && this.#element) || this.#own, OWN.id + 4 * axis));
  }

  #update(builder: Builder, offset: number, operation: 'add' | 'max', value: Value, valid: Value = TRUE): Value {
    return builder.emit('update', value.type, [this.#buffer, constant(u32, offset), valid, value], operation);
  }

  #append(source: OperandSource, site: NumberedSite, cursor: number): Value {
    const { builder } = source;
    // Once the log is full the count stops, so it never wraps round.
    const claimed = builder.emit('update', u32, [this.#buffer, constant(u32, cursor), TRUE], 'load');
    const isOpen = builder.compare('le', claimed, LOG_BYTES);
    const bytes = Math.min(site.recordBytes, LOG_BYTES + 8);
    const start = this.#update(builder, cursor, 'add', constant(u32, bytes), isOpen);
    const isBelow = (limit: number) => builder.and(isOpen, builder.compare('lt', start, Math.max(0, limit)));
    const fits = isBelow(LOG_BYTES - bytes + 1);
    const offset = builder.add(start, this.#printing.starts[site.kind]);
    builder.write(this.#buffer, offset, builder.select(fits, constant(u32, site.number), 0), isBelow(LOG_BYTES));
    this.#fill(source, site, offset, fits);
    return fits;
  }

  /** Writes all of a record but its number. */
  #fill(source: OperandSource, { phrase, layout }: NumberedSite, offset: Value, valid: Value): void {
    const { builder } = source;
    const memory = this.#buffer;
    this.#id(builder).forEach((word, axis) => builder.write(memory, builder.add(offset, 4 + 4 * axis), word, valid));
    const values = { memory, offset: builder.add(offset, RECORD_HEADER_BYTES), valid, layout };
    shownIn(phrase).forEach(({ value }, at) => store(builder, fixedPart(builder, values, at), source.lower(value)));
  }

  #assert(source: OperandSource, site: NumberedSite): void {
    const { builder } = source;
    const conditions = site.condition ? (source.lower(site.condition) as Value[]) : [FALSE];
    builder.if(builder.not(conditions.reduce((a, b) => builder.and(a, b))), [], () => {
      const earliness = builder.not(this.#rank(builder));
      const before = this.#update(builder, HEADER.firstFailure, 'max', earliness);
      builder.if(builder.compare('gt', earliness, before), [], () => this.#recordFailure(source, site));
    });
  }

  /** The invocation's place in the order of ids. */
  #rank(builder: Builder): Value {
    const extent = [OWN.width, OWN.height].map((offset) => builder.read(u32, this.#own, offset));
    const [x, y, z, width, height] = [...this.#id(builder), ...extent].map((word) => builder.convert(word, u64));
    return builder.add(builder.mul(builder.add(builder.mul(z, height), y), width), x);
  }

  #recordFailure(source: OperandSource, site: NumberedSite): void {
    const { builder } = source;
    const { starts, failureBytes } = this.#printing;
    const slot = builder.and(this.#update(builder, HEADER.failureCursor, 'add', constant(u32, 1)), FAILURE_SLOTS - 1);
    const offset = builder.add(builder.mul(slot, failureBytes), starts.assertion);
    builder.write(this.#buffer, offset, constant(u32, site.number));
    this.#fill(source, site, offset, TRUE);
  }

  #step(source: OperandSource, site: NumberedSite): void {
    const { builder } = source;
    const isTraced = this.#id(builder)
      .map((word, axis) => builder.compare('eq', word, builder.read(u32, this.#buffer, HEADER.tracedId + 4 * axis)))
      .reduce((a, b) => builder.and(a, b));
    builder.if(isTraced, [], () => {
      const counter = HEADER.visits + 4 * (site.number - 1);
      const visits = builder.read(u32, this.#buffer, counter);
      builder.if(builder.compare('le', visits, MOST_VISITS), [], () => {
        builder.write(this.#buffer, counter, builder.add(visits, 1));
        this.#append(source, site, HEADER.stepCursor);
      });
    });
  }
}
