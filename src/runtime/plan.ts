/** How a dispatch is cut up, and which threads run it. */
import { CHUNK_MILLISECONDS } from './chunks.ts';

export interface Workload {
  readonly workgroups: number;
  /** A workgroup's size along x. */
  readonly workgroupWidth: number;
  /** Of a workgroup. A sequence's strands have none, and look for cancellation themselves. */
  readonly invocations?: number;
  /** One thread's private and workgroup memory. */
  readonly scratchBytes?: number;
  /** A proved bound on the scalar instructions of one workgroup, or Infinity. */
  readonly workgroupBound: number;
  /** A guess at how long one thread would take. */
  readonly milliseconds: number;
  readonly threads: number;
}

export interface Plan {
  /** Workgroups in a unit. */
  readonly grain: number;
  readonly units: number;
  /** In units. */
  readonly firstChunk: number;
  readonly largestChunk: number;
  /** In workgroups. The least is what fills the lanes. */
  readonly leastCall: number;
  readonly largestCall: number;
  /** Whether the calling thread takes part. It cannot leave a chunk early, so each must be proved short. */
  readonly callerRuns: boolean;
  /** How many threads can be of use. */
  readonly threads: number;
  /** Whether it should be over before another thread could be woken. */
  readonly brief: boolean;
}

/** The scalar instructions that a chunk on the calling thread may have: some milliseconds, at the very worst tens. */
const CALLER_CHUNK_BOUND = 4e7;
const BRIEF_MILLISECONDS = 0.04;
/** Leaves room in a signed word for the claims that overshoot the end. */
const MOST_UNITS = 2 ** 29;
const MOST_WORKGROUPS_IN_CALL = 2 ** 30;
/** Neither an invocation's short loops nor the clearing of its memory polls, so a longer call could be slow to cancel. */
const MOST_UNPOLLED = { invocations: 2 ** 15, clearedBytes: 2 ** 30 };
/** Generated code fuses neighbouring workgroups along x, to as many lanes as this. */
const MOST_FUSED_LANES = 64;
const LARGEST_GRAIN = 64;
const UNITS_FOR_BALANCE = 256;

/** Whether one workgroup is short enough for the calling thread. */
export function suitsCaller(workgroupBound: number, workgroups: number): boolean {
  return workgroupBound * leastGrain(workgroups) <= CALLER_CHUNK_BOUND;
}

function leastGrain(workgroups: number): number {
  return Math.ceil(workgroups / MOST_UNITS);
}

/** Large for the sake of fusing, but full lanes matter less than idle threads, and beyond them balance matters more. */
function chooseGrain({ workgroups, workgroupWidth, workgroupBound, threads }: Workload, callerRuns: boolean): number {
  let grain = LARGEST_GRAIN;
  for (; grain > 1; grain /= 2) {
    const unitsForEach = grain * workgroupWidth > MOST_FUSED_LANES ? UNITS_FOR_BALANCE : 1;
    const balanced = threads === 1 || workgroups >= grain * threads * unitsForEach;
    if (balanced && (!callerRuns || grain * workgroupBound <= CALLER_CHUNK_BOUND)) break;
  }
  return Math.max(grain, leastGrain(workgroups));
}

/** A power of two, so that fused workgroups still fill their lanes. */
function largestCancellableCall({ invocations = 1, scratchBytes = 0 }: Workload): number {
  const most = Math.min(MOST_UNPOLLED.invocations, MOST_UNPOLLED.clearedBytes / scratchBytes);
  return powerOfTwoWithin(most / invocations);
}

/** It is at least 1. */
function powerOfTwoWithin(most: number): number {
  return most >= 2 ? 1 << (31 - Math.clz32(most)) : 1;
}

export function planDispatch(workload: Workload): Plan {
  const { workgroups, workgroupBound, milliseconds } = workload;
  const callerRuns = suitsCaller(workgroupBound, workgroups);
  const brief = milliseconds < BRIEF_MILLISECONDS;
  const grain = chooseGrain(workload, callerRuns);
  const units = Math.ceil(workgroups / grain);
  const mostWorkgroups = Math.min(MOST_WORKGROUPS_IN_CALL, callerRuns ? CALLER_CHUNK_BOUND / workgroupBound : Infinity);
  const largestCall = callerRuns ? MOST_WORKGROUPS_IN_CALL : largestCancellableCall(workload);
  const largestChunk = Math.max(1, Math.floor(mostWorkgroups / grain));
  const firstChunk = Math.min(units, Math.ceil((units * CHUNK_MILLISECONDS) / milliseconds));
  return {
    grain,
    units,
    firstChunk,
    largestChunk,
    leastCall: Math.min(largestCall, powerOfTwoWithin(MOST_FUSED_LANES / workload.workgroupWidth)),
    largestCall,
    callerRuns,
    threads: Math.min(workload.threads, units),
    brief,
  };
}
