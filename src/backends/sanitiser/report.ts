/** Gathers findings, and knows the invocations by name. */
import type { Finding, FindingKind } from '../../base/findings.ts';
import { foldFindings, placeOf } from '../../base/findings.ts';
import type { Triple } from '../../ir/module.ts';
import type { Operation } from '../../ir/nodes.ts';
import { isOp } from '../../ir/nodes.ts';
import type { State } from '../interpreter/state.ts';
import { coordinate } from '../interpreter/state.ts';

/** What a check says of the first occurrence of a fault. */
export type Details = Pick<Finding, 'message' | 'index' | 'access' | 'other'>;

/** A finding while it is being counted. */
export type Tally = { -readonly [Key in keyof Finding]: Finding[Key] };

/** No attachment is wider or higher, so a pixel's number fits in a word. */
const PIXELS_IN_ROW = 2 ** 15;

export const spellId = (id: Triple) => `(${id.join(', ')})`;

export class Report {
  /** By lane: 0 for a helper, whose faults have no effect. */
  readonly counts: Uint8Array;
  /** The invocations of a workgroup. */
  readonly size: number;
  /** The global id of the first invocation. */
  offset: Triple = [0, 0, 0];
  readonly #state: State;
  /** By lane, in a vertex or fragment shader: the two ids of what is being shaded. */
  #shaded: readonly [Uint32Array, Uint32Array] | undefined;
  readonly #tallies: Tally[] = [];

  constructor(state: State) {
    const [x, y, z] = state.workgroupSize;
    this.#state = state;
    this.size = x * y * z;
    this.counts = new Uint8Array(this.size).fill(1);
  }

  get findings(): Finding[] {
    return foldFindings(this.#tallies);
  }

  /** Whether the lanes are pixels, which no workgroup holds together. */
  get drawsPixels(): boolean {
    return this.#shaded !== undefined && this.size > 1;
  }

  shade(lane: number, first: number, second: number): void {
    this.#shaded ??= [new Uint32Array(this.size), new Uint32Array(this.size)];
    this.#shaded[0][lane] = first;
    this.#shaded[1][lane] = second;
  }

  /** Each invocation has its own, and those of a workgroup follow each other. */
  numberOf(lane: number): number {
    const [state, shaded] = [this.#state, this.#shaded];
    if (shaded && this.size > 1) return shaded[1][lane] * PIXELS_IN_ROW + shaded[0][lane];
    return state.finished * this.size + state.firstIndex + lane;
  }

  idOf(number: number): Triple {
    if (this.drawsPixels) return [number % PIXELS_IN_ROW, Math.floor(number / PIXELS_IN_ROW), 0];
    const { workgroupSize, dispatch } = this.#state;
    const [workgroup, index] = [Math.floor(number / this.size), number % this.size];
    const along = (axis: 0 | 1 | 2) =>
      this.offset[axis] +
      coordinate(workgroup, dispatch.workgroups, axis) * workgroupSize[axis] +
      coordinate(index, workgroupSize, axis);
    return [along(0), along(1), along(2)];
  }

  idOfLane(lane: number): Triple {
    return this.#shaded ? [this.#shaded[0][lane], this.#shaded[1][lane], 0] : this.idOf(this.numberOf(lane));
  }

  /** Gives a finding that has not been counted yet. */
  add(kind: FindingKind, variable: string, at: Operation, lane: number, details: Details): Tally {
    const within = !at.span && isOp(at, 'check') && at.attribute.within;
    const message = within ? `${details.message}, in the function '${within}'` : details.message;
    const tally = {
      kind,
      variable,
      ...placeOf(at.span),
      invocation: this.idOfLane(lane),
      ...details,
      message,
      count: 0,
    };
    this.#tallies.push(tally);
    return tally;
  }
}
