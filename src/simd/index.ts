/** From one invocation's work to the work of many workgroups, in vectors. */
import type { Kernel, Triple } from '../ir/module.ts';
import { SUBGROUP_SIZE } from '../ir/module.ts';
import { Func, Parameter } from '../ir/nodes.ts';
import { u32 } from '../ir/types.ts';
import { functionsOf, someNode } from '../ir/walk.ts';
import { SimplifyingBuilder } from '../passes/simplifying-builder.ts';
import { vectoriseCallee } from './callees.ts';
import type { Traversal } from './ids.ts';
import { chooseTraversal, withIdsAsParameters } from './ids.ts';
import type { PhaseContext } from './phase-code.ts';
import { emitPhase } from './phase-code.ts';
import { splitIntoPhases } from './phases.ts';
import { findLasting, MOST_LANES, PrivateMemories } from './private-memory.ts';
import { ScheduleCopier } from './schedule-code.ts';
import { isSubgroupOp } from './subgroups.ts';
import type { Target } from './target.ts';
import { forEachRow, forEachWorkgroup } from './traversal.ts';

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
): Pick<PhaseContext, 'narrow' | 'widest' | 'least' | 'tidies'> {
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
  const least = usesSubgroups ? SUBGROUP_SIZE : FEWEST_LANES;
  // Only a huge kernel has real calls, and each of its callees is made at one width.
  return { narrow, least, widest: fast && kernel.callees.length === 0 ? widest : 0 };
}

const FEWEST_LANES = 4;

/** A vector within one row of the workgroup has contiguous ids. */
function widestWithin([x, y, z]: Triple, native: number): number {
  const rowAlignment = x & -x;
  if (y * z > 1 && rowAlignment >= FEWEST_LANES) return Math.min(rowAlignment, MOST_LANES);
  const fitting = 2 ** Math.floor(Math.log2(x * y * z));
  return Math.min(Math.max(fitting, Math.min(native, 2 * fitting), FEWEST_LANES), MOST_LANES);
}
