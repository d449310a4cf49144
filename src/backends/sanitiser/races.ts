/**
 * Data races. The order in which the interpreter happens to run invocations counts for nothing: an access races with
 * any recorded one of another invocation that the language does not order before it.
 */
import type { Kernel } from '../../ir/module.ts';
import type { Operation } from '../../ir/nodes.ts';
import { storedType } from '../interpreter/accesses.ts';
import type { State, Step } from '../interpreter/state.ts';
import type { Ordering } from './ordering.ts';
import { describeRace } from './race-messages.ts';
import type { Report, Tally } from './report.ts';
import { slotOf } from './shadows.ts';
import type { Site } from './sites.ts';
import { findSites } from './sites.ts';

export class Races {
  readonly #kernel: Kernel;
  readonly #state: State;
  readonly #report: Report;
  readonly #ordering: Ordering;
  readonly #sites: readonly Site[];
  readonly #sitesByOperation: ReadonlyMap<Operation, Site>;
  /** A stamp is a time above a site's number. A time that wraps round seems earlier, which can only hide a race. */
  readonly #siteBits: number;
  /** By the numbers of both sites. */
  readonly #found = new Map<number, { readonly tally: Tally; isSameValue: boolean }>();

  constructor(kernel: Kernel, state: State, report: Report, ordering: Ordering) {
    this.#kernel = kernel;
    this.#state = state;
    this.#report = report;
    this.#ordering = ordering;
    this.#sites = findSites(kernel, state.dispatch.bindings);
    this.#sitesByOperation = new Map(this.#sites.map((site) => [site.operation, site]));
    this.#siteBits = 32 - Math.clz32(this.#sites.length);
  }

  /** What must run just before an instruction, if it can race. */
  compile(operation: Operation): Step | undefined {
    const site = this.#sitesByOperation.get(operation);
    if (!site) return undefined;
    const [report, ordering] = [this.#report, this.#ordering];
    const { start, shift } = site;
    const [, offset, isValid] = operation.operands;
    const [offsets, valid] = [this.#state.column(offset) as Record<number, number>, this.#state.column(isValid)];
    const cells = site.bytes >>> shift;
    return (lanes) => {
      ordering.catchUp();
      const stamp = (ordering.time << this.#siteBits) | site.number;
      // Pixels are in no workgroup, and nothing is left in workgroup memory of the workgroups before.
      const first = report.drawsPixels ? Infinity : ordering.first;
      const oldest = site.space === 'workgroup' ? first : 0;
      const settled = ordering.settledBefore(site.space);
      for (const lane of lanes) {
        if (!valid[lane] || !report.counts[lane]) continue;
        const cell = (start + offsets[lane]) >>> shift;
        for (let part = 0; part < cells; part++) this.#visit(site, lane, cell + part, stamp, first, oldest, settled);
      }
    };
  }

  /** A record is spent if it is from before `oldest`, or from `first` on and before the time `settled`. */
  #visit(site: Site, lane: number, cell: number, stamp: number, first: number, oldest: number, settled: number): void {
    const [self, slot, bits] = [this.#report.numberOf(lane), slotOf(cell), this.#siteBits];
    for (const records of site.rivals) {
      const page = records.find(cell);
      if (!page) continue;
      const other = page[slot] - 1;
      if (other < oldest || other === self || (other >= first && page[slot + 1] >>> bits < settled)) continue;
      this.#judge(site, lane, other, page[slot + 1]);
    }
    let page = site.own.pageOf(cell);
    const other = page[slot] - 1;
    if (site.spare && other >= oldest && other !== self && (other < first || page[slot + 1] >>> bits >= settled))
      page = site.spare.pageOf(cell);
    page[slot] = self + 1;
    page[slot + 1] = stamp;
  }

  #judge(site: Site, lane: number, other: number, stamp: number): void {
    const [report, ordering] = [this.#report, this.#ordering];
    const time = stamp >>> this.#siteBits;
    if (!report.drawsPixels && ordering.isOrdered(site.space, other, time, report.numberOf(lane))) return;
    const earlier = this.#sites[stamp & ((1 << this.#siteBits) - 1)];
    const key = site.number * this.#sites.length + earlier.number;
    let found = this.#found.get(key);
    // Of the races between two places, one that changes a value is the one to show.
    if (!found || (found.isSameValue && !this.#writeSameValue(site, lane, earlier, other))) {
      const isSameValue = this.#writeSameValue(site, lane, earlier, other);
      const isNeighbour = !report.drawsPixels && other >= ordering.first;
      const details = describeRace({
        later: { site, invocation: report.idOfLane(lane) },
        earlier: { site: earlier, invocation: report.idOf(other) },
        layout: this.#kernel.watched?.get(site.memory),
        offset: Number(this.#state.column(site.operation.operands[1])[lane]),
        apart: report.drawsPixels ? 'pixels' : !isNeighbour ? 'workgroups' : time < ordering.time ? 'flags' : 'nothing',
        isSameValue,
      });
      const tally = found
        ? Object.assign(found.tally, details, { invocation: report.idOfLane(lane) })
        : report.add('race', site.memory.name, site.operation, lane, details);
      this.#found.set(key, (found = { tally, isSameValue }));
    }
    found.tally.count++;
  }

  #writeSameValue(site: Site, lane: number, earlier: Site, other: number): boolean {
    if (site.manner !== 'write' || earlier.manner !== 'write') return false;
    const [state, report] = [this.#state, this.#report];
    const [memory, offset, , value] = site.operation.operands;
    const [offsets, values] = state.columnsOf([offset, value]);
    // The lanes of this very instruction have not written yet.
    const otherLane = lane - (report.numberOf(lane) - other);
    if (earlier === site && otherLane >= 0 && otherLane < lane && offsets[otherLane] === offsets[lane])
      return values[otherLane] === values[lane];
    return state.memory(memory).holds(Number(offsets[lane]), storedType(site.operation, value.type), values[lane]);
  }
}
