/** A phase's loop over its invocations: wide fast code for the usual vector, and narrow general code for the rest. */
import type { Shape } from '../analysis/lane-shape.ts';
import { linear, trailingZeros } from '../analysis/lane-shape.ts';
import { Shapes } from '../analysis/shapes.ts';
import type { Builder } from '../ir/builder.ts';
import type { Func, Value } from '../ir/nodes.ts';
import type { Memory } from '../ir/values.ts';
import { someNode } from '../ir/walk.ts';
import { removeDeadCode } from '../passes/dead-code.ts';
import { hoistAssumptions } from '../passes/hoist-assumptions.ts';
import { hoistInvariants } from '../passes/hoist-invariants.ts';
import { cloneFunc, simplify } from '../passes/rebuild.ts';
import { makeGuesses } from './guesses.ts';
import type { InstructionContext } from './instructions.ts';
import { Lanes } from './lanes.ts';
import type { Phase } from './phases.ts';
import type { PrivateMemories } from './private-memory.ts';
import { mergeRecords } from './records.ts';
import type { Target } from './target.ts';
import { vectoriseBody } from './vectoriser.ts';
import { chooseWidth } from './width.ts';

export interface PhaseContext {
  readonly builder: Builder;
  readonly target: Target;
  readonly privates: PrivateMemories;
  readonly lasting: ReadonlySet<Memory>;
  readonly callees: ReadonlyMap<Func, Func>;
  /** The width of the general code. */
  readonly narrow: number;
  /** The most that the fast code may have; 0 for no fast code. */
  readonly widest: number;
  /** Overrides the choice of the fast code's width. */
  readonly lanes: number | undefined;
}

/** The positions from `start` and before `end`, each known to be a multiple of its alignment. */
export interface Positions {
  readonly start: Value;
  readonly end: Value;
  readonly startAlignment: number;
  readonly endAlignment: number;
}

interface Version {
  readonly func: Func;
  readonly width: number;
  readonly shapes: Shapes;
}

function parametersAt(width: number, phase: Phase): Shape[] {
  return [linear(1, trailingZeros(width)), ...phase.uniforms];
}

function versionOf(phase: Phase, func: Func, width: number): Version {
  return { func, width, shapes: new Shapes(func, { across: width, parameters: parametersAt(width, phase) }) };
}

function withRecords(phase: Phase, func: Func, width: number): Version {
  mergeRecords(func, versionOf(phase, func, width).shapes);
  removeDeadCode(func);
  return versionOf(phase, func, width);
}

function guessingVersion(context: PhaseContext, phase: Phase, width: number): Version {
  const func = cloneFunc(phase.func);
  makeGuesses(func, width, parametersAt(width, phase), context.lasting);
  hoistInvariants(func);
  hoistAssumptions(func);
  hoistInvariants(func);
  simplify(func);
  return withRecords(phase, func, width);
}

function fastVersion(context: PhaseContext, phase: Phase): Version {
  const narrow = guessingVersion(context, phase, context.narrow);
  const width = Math.min(context.widest, context.lanes ?? chooseWidth(narrow.func, narrow.shapes, context.target));
  return width <= context.narrow ? narrow : guessingVersion(context, phase, width);
}

export function emitPhase(context: PhaseContext, phase: Phase, uniforms: readonly Value[], positions: Positions): void {
  const { builder, narrow } = context;
  const { start, end, startAlignment, endAlignment } = positions;
  const roundDown = (width: number) => (startAlignment % width === 0 ? start : builder.and(start, -width));

  const emitVector = (version: Version, position: Value, extra: Pick<InstructionContext, 'hot' | 'giveUpIf'>) => {
    const lanes = new Lanes(builder, version.shapes, version.width, undefined);
    if (!extra.hot) lanes.mask = edgeMask(lanes, position, positions);
    version.func.parameters.forEach((parameter, index) =>
      lanes.define(parameter, index === 0 ? position : uniforms[index - 1]),
    );
    vectoriseBody(
      { lanes, position, privates: context.privates, callees: context.callees, ...extra },
      version.func.body,
    );
  };
  const emitGeneral = (general: Version, from: Value, to: Value) =>
    builder.count(from, to, narrow, (position) => emitVector(general, position, { hot: false }));

  if (context.widest === 0) return emitGeneral(versionOf(phase, phase.func, narrow), roundDown(narrow), end);
  hoistInvariants(phase.func);
  const fast = fastVersion(context, phase);
  const { width } = fast;
  const guesses = someNode(fast.func.body, (node) => node.kind === 'operation' && node.op === 'assume');
  if (!guesses && startAlignment % width === 0 && endAlignment % width === 0) {
    return builder.count(start, end, width, (position) => emitVector(fast, position, { hot: true }));
  }

  const general = withRecords(phase, phase.func, narrow);
  const wholeEnd = endAlignment % width === 0 ? end : builder.and(end, -width);
  builder.loop([roundDown(width)], [], (outer) => {
    const [resumed] = outer.parameters;
    const limit =
      startAlignment % width === 0 ? wholeEnd : builder.select(builder.compare('ge', resumed, start), wholeEnd, 0);
    const [stopped] = builder.loop([resumed], [resumed.type], (inner) => {
      const [position] = inner.parameters;
      const giveUpIf = (condition: Value) => builder.exitIf(condition, inner, [position]);
      giveUpIf(builder.compare('ge', position, limit));
      if (builder.reachable) emitVector(fast, position, { hot: true, giveUpIf });
      return builder.reachable ? [builder.add(position, width)] : undefined;
    });
    builder.exitIf(builder.compare('ge', stopped, end), outer);
    if (!builder.reachable) return undefined;
    const next = builder.add(stopped, width);
    emitGeneral(general, builder.apply('max', stopped, roundDown(narrow)), builder.apply('min', next, end));
    return [next];
  });
}

/** Switches off the lanes of a vector that lie outside the positions, if any can. */
function edgeMask(
  lanes: Lanes,
  position: Value,
  { start, end, startAlignment, endAlignment }: Positions,
): Value | undefined {
  const { builder, width } = lanes;
  const test = (op: 'ge' | 'lt', limit: Value) =>
    builder.compare(op, lanes.spread(position, 1), builder.splat(limit, width));
  const tests = [];
  if (startAlignment % width !== 0) tests.push(test('ge', start));
  if (endAlignment % width !== 0) tests.push(test('lt', end));
  return tests.length === 2 ? builder.and(tests[0], tests[1]) : tests[0];
}
