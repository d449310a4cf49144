/**
 * How threads share a dispatch. Its workgroups are numbered in order of x, y and z and counted in units of `grain`,
 * so that any total fits one atomic word. Each thread claims a run of units, a chunk, which is mostly one call.
 */
import { ARGUMENTS } from '../backends/abi.ts';

/** A compiled kernel, with addresses as offsets into the heap. */
export type Entry = (block: number, scratch: number, x: number, y: number, z: number, count: number) => void;

const ARGUMENT_BLOCK = 32;

/** Word offsets in a job's record. The counters have a cache line to themselves. */
export const JOB = {
  nextUnit: 0,
  finishedUnits: 1,
  /** While it is set, threads claim no more chunks. */
  paused: 16,
  grain: 17,
  units: 18,
  firstChunk: 19,
  largestChunk: 20,
  /** A chunk is at most what is left divided by this, so that the threads end together. */
  shares: 21,
  /** In workgroups. A larger chunk takes several calls, and can be cancelled between them. */
  largestCall: 22,
  argumentBlock: ARGUMENT_BLOCK,
  workgroupCounts: ARGUMENT_BLOCK + ARGUMENTS.workgroupCounts / 4,
  cancelled: ARGUMENT_BLOCK + ARGUMENTS.cancelled / 4,
} as const;

/**
 * What a thread aims at. It is long beside the cost of a claim, and short enough that V8's optimised code, which a
 * running call never switches to, takes over soon after it is ready.
 */
export const CHUNK_MILLISECONDS = 0.4;

/** What {@link runChunks} needs besides the job. */
export interface ChunkContext {
  readonly JOB: typeof JOB;
  readonly chunkMilliseconds: number;
  readonly now: () => number;
}

/**
 * Runs chunks until none is left, the job is paused or the deadline has passed, and gives the milliseconds it took.
 * Workers run this function's text, so it uses nothing from outside and defines no function.
 */
export function runChunks(
  context: ChunkContext,
  words: Int32Array,
  address: number,
  entry: Entry,
  scratch: number,
  deadline: number,
): number {
  const fields = context.JOB;
  const job = address >>> 2;
  const width = words[job + fields.workgroupCounts] >>> 0;
  const height = words[job + fields.workgroupCounts + 1] >>> 0;
  const total = width * height * (words[job + fields.workgroupCounts + 2] >>> 0);
  const grain = words[job + fields.grain];
  const units = words[job + fields.units];
  const largestCall = words[job + fields.largestCall];
  const start = context.now();
  let time = start;
  let wanted = words[job + fields.firstChunk];
  while (Atomics.load(words, job + fields.paused) === 0) {
    const left = units - Atomics.load(words, job + fields.nextUnit);
    if (left <= 0) break;
    const share = left / words[job + fields.shares];
    const size = Math.ceil(Math.min(wanted, share, words[job + fields.largestChunk]));
    const unit = Atomics.add(words, job + fields.nextUnit, size);
    if (unit >= units) break;
    const end = Math.min((unit + size) * grain, total);
    for (let first = unit * grain; first < end && words[job + fields.cancelled] === 0; first += largestCall) {
      const x = first % width;
      const row = (first - x) / width;
      const y = row % height;
      entry(address + fields.argumentBlock * 4, scratch, x, y, (row - y) / height, Math.min(largestCall, end - first));
    }
    Atomics.add(words, job + fields.finishedUnits, size);
    const before = time;
    time = context.now();
    if (time >= deadline) break;
    wanted = size * Math.min(4, context.chunkMilliseconds / (time - before));
  }
  return time - start;
}
