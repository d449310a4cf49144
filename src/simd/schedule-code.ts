/** The machine code for one workgroup of a kernel that has phases. */
import { Copier } from '../ir/copier.ts';
import type { Func, Operation, Value } from '../ir/nodes.ts';
import { isOp } from '../ir/nodes.ts';
import { u32 } from '../ir/types.ts';
import { constant, TRUE } from '../ir/values.ts';
import { boundedRange, extractBound } from './phase-bounds.ts';
import type { PhaseContext, Positions } from './phase-code.ts';
import { emitPhase } from './phase-code.ts';
import type { Phase } from './phases.ts';

/** Copies a schedule, with a loop over the invocations in place of each call of a phase. */
export class ScheduleCopier extends Copier {
  readonly #context: PhaseContext;
  readonly #phases: ReadonlyMap<Func, Phase>;
  readonly #invocations: number;

  constructor(context: PhaseContext, phases: ReadonlyMap<Func, Phase>, invocations: number) {
    super(context.builder);
    this.#context = context;
    this.#phases = phases;
    this.#invocations = invocations;
  }

  protected override copyOperation(operation: Operation): Value {
    const phase = isOp(operation, 'call') ? this.#phases.get(operation.attribute) : undefined;
    if (!phase) return operation.op === 'declare' && !operation.attribute ? TRUE : super.copyOperation(operation);
    const { builder } = this;
    const operands = this.valuesOf(operation.operands);
    const bound = extractBound(phase.func);
    const limit =
      bound && (operands[phase.func.parameters.findIndex((parameter) => parameter === bound.limit)] ?? bound.limit);
    const all = { start: constant(u32, 0), end: constant(u32, this.#invocations) };
    const { start, end } = bound && limit ? boundedRange(builder, bound.op, limit, this.#invocations) : all;
    const emit = () =>
      emitPhase(this.#context, phase, operands.slice(1), positionsBetween(start, end, this.#invocations));
    builder.if(builder.compare('lt', start, end), [], emit);
    return TRUE;
  }
}

function positionsBetween(start: Value, end: Value, invocations: number): Positions {
  const isFixed = start.kind === 'constant' && end.kind === 'constant';
  // A bound that changes, as in a tree reduction, mostly leaves few.
  const usualCount = isFixed ? end.value - start.value : end.kind === 'constant' ? invocations : invocations / 4;
  const alignmentOf = (value: Value) => (value.kind === 'constant' ? value.value : 1);
  return { start, end, startAlignment: alignmentOf(start), endAlignment: alignmentOf(end), usualCount };
}
