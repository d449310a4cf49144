/** From one invocation's work to the work of many workgroups, in vectors. */
import { VARYING } from '../analysis/lane-shape.ts';
import { Shapes } from '../analysis/shapes.ts';
import { Copier } from '../ir/copier.ts';
import type { Kernel, Triple } from '../ir/module.ts';
import { SUBGROUP_SIZE } from '../ir/module.ts';
import type { Operation, Value } from '../ir/nodes.ts';
import { Func, isOp, Parameter } from '../ir/nodes.ts';
import { bool, scalarOf, u32, vector } from '../ir/types.ts';
import type { Memory } from '../ir/values.ts';
import { constant, TRUE } from '../ir/values.ts';
import { functionsOf, memoriesOf, someNode, walkOperations } from '../ir/walk.ts';
import { SimplifyingBuilder } from '../passes/simplifying-builder.ts';
import type { Traversal } from './ids.ts';
import { chooseTraversal, withIdsAsParameters } from './ids.ts';
import { Lanes } from './lanes.ts';
import { boundedRange, extractBound } from './phase-bounds.ts';
import type { PhaseContext, Positions } from './phase-code.ts';
import { emitPhase } from './phase-code.ts';
import type { Phase, Schedule } from './phases.ts';
import { splitIntoPhases } from './phases.ts';
import { MOST_LANES, PrivateMemories } from './private-memory.ts';
import { isSubgroupOp } from './subgroups.ts';
import type { Target } from './target.ts';
import { forEachRow, forEachWorkgroup } from './traversal.ts';
import { vectoriseBody } from './vectoriser.ts';

export interface VectoriseOptions {
  readonly target: Target;
  /** Whether to make fast code beside the general code. */
  readonly fast: boolean;
  /** The kernel before its loops were unrolled, if that is much smaller. */
  readonly compact?: Kernel | undefined;
  /** Overrides the choice of the fast code's width: a power of two from 4 to 64, or 1 for phases that can run so. */
  readonly lanes?: number | undefined;
}

export function vectorise(kernel: Kernel, options: VectoriseOptions): Kernel {
  const { workgroupSize } = kernel;
  const invocations = workgroupSize[0] * workgroupSize[1] * workgroupSize[2];
  const traversal = chooseTraversal(kernel);
  const schedule = splitIntoPhases(withIdsAsParameters(kernel, traversal));
  const lasting = findLasting(schedule, kernel.callees);

  const entry = new Func(
    kernel.entry.name,
    ['x', 'y', 'z', 'count'].map((name) => new Parameter(u32, name)),
    [],
  );
  const builder = new SimplifyingBuilder(entry.body);
  const callees = new Map<Func, Func>();
  const privates = new PrivateMemories(lasting, invocations);
  const context = {
    builder,
    privates,
    lasting,
    callees,
    target: options.target,
    lanes: options.lanes,
    ...chooseWidths(kernel, traversal, options),
  };
  for (const callee of kernel.callees) callees.set(callee, vectoriseCallee(context, callee));

  if (traversal === 'rows') {
    const [only] = schedule.phases.values();
    const phase = { ...only, compact: options.compact && compactRow(options.compact) };
    forEachRow(builder, entry.parameters, workgroupSize, phase.func, (row, positions) =>
      emitPhase(context, phase, row, positions),
    );
  } else {
    forEachWorkgroup(builder, entry.parameters, (workgroup) => {
      const copier = new ScheduleCopier(context, schedule.phases, invocations);
      copier.bind(schedule.func.parameters, workgroup);
      copier.copyNodes(schedule.func.body.nodes);
    });
  }
  if (builder.reachable) builder.return();
  return { level: 'machine', entry, callees: [...callees.values()], workgroupSize };
}

/** Unrolling may have removed what rules out rows, such as a barrier. */
function compactRow(compact: Kernel): Func | undefined {
  return chooseTraversal(compact) === 'rows' ? withIdsAsParameters(compact, 'rows') : undefined;
}

function chooseWidths(
  kernel: Kernel,
  traversal: Traversal,
  { target, fast, lanes }: VectoriseOptions,
): Pick<PhaseContext, 'narrow' | 'widest' | 'tidies'> {
  if (kernel.lockstep) return { narrow: kernel.workgroupSize[0], widest: 0, tidies: fast };
  const usesSubgroups = functionsOf(kernel).some(({ body }) =>
    someNode(body, (node) => node.kind === 'operation' && isSubgroupOp(node.op)),
  );
  const widest = usesSubgroups
    ? SUBGROUP_SIZE
    : traversal === 'rows'
      ? MOST_LANES
      : widestWithin(kernel.workgroupSize, target.lanes);
  const chosen = lanes === undefined || lanes === 1 ? Infinity : lanes;
  const narrow = usesSubgroups ? SUBGROUP_SIZE : Math.min(target.lanes, widest, chosen);
  // Only a huge kernel has real calls, and each of its callees is made at one width.
  return { narrow, widest: fast && kernel.callees.length === 0 ? widest : 0 };
}

const FEWEST_LANES = 4;

/** A vector within one row of the workgroup has contiguous ids. */
function widestWithin([x, y, z]: Triple, native: number): number {
  const rowAlignment = x & -x;
  if (y * z > 1 && rowAlignment >= FEWEST_LANES) return Math.min(rowAlignment, MOST_LANES);
  const fitting = 2 ** Math.floor(Math.log2(x * y * z));
  return Math.min(Math.max(fitting, Math.min(native, 2 * fitting), FEWEST_LANES), MOST_LANES);
}

/** The private memories that more than one phase uses, or that a phase finds as an earlier run of it left them. */
function findLasting({ phases }: Schedule, callees: readonly Func[]): Set<Memory> {
  const lasting = new Set(phases.size > 1 ? memoriesOf(callees) : []);
  const seen = new Set<Memory>();
  for (const func of phases.keys()) {
    const declared = new Set<Value>();
    walkOperations(func.body, ({ op, operands }) => op === 'declare' && declared.add(operands[0]));
    for (const memory of memoriesOf([func])) {
      if (memory.space === 'private' && (seen.has(memory) || !declared.has(memory))) lasting.add(memory);
      seen.add(memory);
    }
  }
  return lasting;
}

function vectoriseCallee({ narrow: width, privates, callees }: PhaseContext, callee: Func): Func {
  const widen = ({ type }: Pick<Value, 'type'>) => vector(scalarOf(type), width);
  const [mask, position] = [new Parameter(vector(bool, width), 'mask'), new Parameter(u32, 'position')];
  const parameters = callee.parameters.map((parameter) => new Parameter(widen(parameter), parameter.name));
  const func = new Func(
    callee.name,
    [mask, position, ...parameters],
    callee.resultTypes.map((type) => widen({ type })),
  );
  const builder = new SimplifyingBuilder(func.body);
  const shapes = new Shapes(callee, { across: width, parameters: parameters.map(() => VARYING) });
  const lanes = new Lanes(builder, shapes, width, mask);
  callee.parameters.forEach((parameter, index) => lanes.define(parameter, parameters[index]));
  const results = vectoriseBody({ lanes, position, privates, callees, hot: false }, callee.body);
  if (builder.reachable && callee.body.end.form === 'return') builder.return(results);
  else if (builder.reachable) builder.unreachable();
  return func;
}

/** Copies a schedule, with a loop over the invocations in place of each call of a phase. */
class ScheduleCopier extends Copier {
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
