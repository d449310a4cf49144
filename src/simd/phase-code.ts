/** A phase's loop over its invocations. It stays in the fast code for as long as it can. */
import type { Builder } from '../ir/builder.ts';
import { Copier } from '../ir/copier.ts';
import type { Func, Value } from '../ir/nodes.ts';
import { isOp } from '../ir/nodes.ts';
import { bool, u32 } from '../ir/types.ts';
import { FALSE, TRUE } from '../ir/values.ts';
import { someNode } from '../ir/walk.ts';
import { Lanes } from './lanes.ts';
import type { Phase } from './phases.ts';
import type { PrivateMemories } from './private-memory.ts';
import { ScalarCopier } from './scalar-code.ts';
import { vectoriseBody } from './vectoriser.ts';
import type { Version, VersionContext } from './versions.ts';
import { fastVersion, generalVersion, plainVersion } from './versions.ts';

export interface PhaseContext extends VersionContext {
  readonly builder: Builder;
  readonly privates: PrivateMemories;
  readonly callees: ReadonlyMap<Func, Func>;
  /** There is no fast code, so the general code deserves the effort. */
  readonly tidies?: boolean;
}

/** The positions from `start` and before `end`, each known to be a multiple of its alignment. */
export interface Positions {
  readonly start: Value;
  readonly end: Value;
  readonly startAlignment: number;
  readonly endAlignment: number;
  /** About how many there are. */
  readonly usualCount: number;
}

export function emitPhase(context: PhaseContext, phase: Phase, uniforms: readonly Value[], positions: Positions): void {
  const loop = new LaneLoop(context, uniforms, positions);
  const { narrow, widest } = context;
  if (context.tidies) return loop.emitAll(generalVersion(phase, narrow), true);
  if (widest === 0) return loop.emitAll(plainVersion(phase, narrow), false);
  if (positions.usualCount < narrow) return loop.emitAll(generalVersion(phase, narrow), false);
  const fast = fastVersion(context, phase, positions.usualCount);
  const guesses = fast.reach ?? someNode(fast.func.body, (node) => isOp(node, 'assume'));
  const isWhole = positions.startAlignment % fast.width === 0 && positions.endAlignment % fast.width === 0;
  if (!guesses && isWhole) loop.emitAll(fast, true);
  else loop.emitBoth(fast, generalVersion(phase, Math.min(narrow, fast.width)));
}

class LaneLoop {
  readonly #context: PhaseContext;
  readonly #builder: Builder;
  readonly #uniforms: readonly Value[];
  readonly #positions: Positions;

  constructor(context: PhaseContext, uniforms: readonly Value[], positions: Positions) {
    this.#context = context;
    this.#builder = context.builder;
    this.#uniforms = uniforms;
    this.#positions = positions;
  }

  emitAll(version: Version, hot: boolean): void {
    this.#emitBetween(version, this.#firstVector(version.width), this.#positions.end, hot);
  }

  emitBoth(fast: Version, general: Version): void {
    const builder = this.#builder;
    const { end } = this.#positions;
    builder.loop([this.#firstVector(fast.width)], [], (outer) => {
      const [origin] = outer.parameters;
      builder.exitIf(builder.compare('ge', origin, end), outer);
      if (!builder.reachable) return undefined;
      const [stopped, gaveUp] = this.#emitRun(fast, origin);
      // The next vector may well be the start of another run.
      const isStuck = builder.or(gaveUp, builder.compare('eq', stopped, origin));
      const runGeneral = () => {
        const next = builder.add(stopped, fast.width);
        const from = builder.apply('max', stopped, this.#firstVector(general.width));
        if (general.width === fast.width) this.#emitVector(general, stopped, false);
        else this.#emitBetween(general, from, builder.apply('min', next, end), false);
        return [next];
      };
      return builder.if(isStuck, [u32], runGeneral, () => [stopped]);
    });
  }

  /** Gives the first position that it has not done, and whether an assumption failed there. */
  #emitRun(fast: Version, origin: Value): Value[] {
    const builder = this.#builder;
    const { start, end, startAlignment } = this.#positions;
    let room = builder.sub(end, origin);
    if (fast.reach) {
      const copier = new Copier(builder);
      copier.bind(fast.reach.parameters, [origin, ...this.#uniforms]);
      copier.copyNodes(fast.reach.body.nodes);
      room = builder.apply('min', room, copier.value(fast.reach.body.end.operands[0]));
    }
    if (startAlignment % fast.width !== 0) room = builder.select(builder.compare('ge', origin, start), room, 0);
    const limit = builder.add(origin, builder.and(room, -fast.width));
    return builder.loop([origin], [u32, bool], (run) => {
      const [position] = run.parameters;
      builder.exitIf(builder.compare('ge', position, limit), run, [position, FALSE]);
      const giveUpIf = (condition: Value) => builder.exitIf(condition, run, [position, TRUE]);
      if (builder.reachable) this.#emitVector(fast, position, true, { origin, giveUpIf });
      return builder.reachable ? [builder.add(position, fast.width)] : undefined;
    });
  }

  #firstVector(width: number): Value {
    const { start, startAlignment } = this.#positions;
    return startAlignment % width === 0 ? start : this.#builder.and(start, -width);
  }

  #emitBetween(version: Version, from: Value, to: Value, hot: boolean): void {
    const isOneVector = from.kind === 'constant' && to.kind === 'constant' && to.value - from.value <= version.width;
    if (isOneVector) this.#emitVector(version, from, hot);
    else this.#builder.count(from, to, version.width, (position) => this.#emitVector(version, position, hot));
  }

  #emitVector({ func, width, shapes }: Version, position: Value, hot: boolean, run?: Run): void {
    const { builder, privates, callees } = this.#context;
    const operands = [position, ...this.#uniforms, run?.origin ?? position];
    if (width === 1) {
      const copier = new ScalarCopier(builder, privates, position, run?.giveUpIf);
      copier.bind(func.parameters, operands);
      return copier.copyNodes(func.body.nodes);
    }
    const lanes = new Lanes(builder, shapes, width, undefined);
    if (!hot) lanes.mask = this.#edgeMask(lanes, position);
    func.parameters.forEach((parameter, index) => lanes.define(parameter, operands[index]));
    vectoriseBody({ lanes, position, privates, callees, hot, giveUpIf: run?.giveUpIf }, func.body);
  }

  /** Switches off the lanes of a vector that lie outside the positions, if any can. */
  #edgeMask(lanes: Lanes, position: Value): Value | undefined {
    const { builder, width } = lanes;
    const { start, end, startAlignment, endAlignment } = this.#positions;
    const test = (op: 'ge' | 'lt', limit: Value) =>
      builder.compare(op, lanes.spread(position, 1), builder.splat(limit, width));
    const after = startAlignment % width === 0 ? undefined : test('ge', start);
    const before = endAlignment % width === 0 ? undefined : test('lt', end);
    return after && before ? builder.and(after, before) : (after ?? before);
  }
}

interface Run {
  readonly origin: Value;
  readonly giveUpIf: (condition: Value) => void;
}
