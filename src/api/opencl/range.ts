/** The work-items of one run of an OpenCL kernel, and how they are grouped. */
import { HeddleError } from '../../base/diagnostics.ts';
import type { EntryPoint, Triple } from '../../ir/module.ts';
import { invalidArgument } from '../arguments.ts';
import type { LaunchOptions } from '../launcher.ts';
import { readCounts, toTriple } from '../launcher.ts';

export interface Range {
  readonly dimensions: number;
  readonly workgroups: Triple;
  readonly local: Triple;
  readonly offset: Triple;
}

const MOST_WORK_ITEMS_IN_GROUP = 4096;
/** Fills the widest vectors, and leaves many groups to share among threads. */
const PREFERRED_WORK_ITEMS = 64;

export function readRange(entryPoint: EntryPoint, options: LaunchOptions): Range {
  if (options.global === undefined)
    throw new HeddleError('invalid-argument', `run needs the option 'global' for the kernel '${entryPoint.name}'`);
  const counts = readCounts('global', options.global);
  const global = toTriple(counts);
  const local = localSize(entryPoint, global, options.local);
  const offset = toTriple(options.offset === undefined ? [0] : readCounts('offset', options.offset), 0);
  if (offset.some((first, axis) => !Number.isSafeInteger(first) || (axis >= counts.length && first > 0)))
    throw invalidArgument("the option 'offset'", "below 2^53, and within the dimensions of 'global'", options.offset);
  const uneven = global.findIndex((count, axis) => count % local[axis] !== 0);
  if (uneven >= 0) {
    const which = options.local === undefined ? `that '${entryPoint.name}' requires, ` : '';
    const sizes = `${which}${local[uneven]}${which && ','} does not divide the global size ${global[uneven]}`;
    throw new HeddleError('invalid-argument', `the local size ${sizes} in dimension ${uneven}`);
  }
  const workgroups = toTriple(global.map((count, axis) => count / local[axis]));
  return { dimensions: counts.length, workgroups, local, offset };
}

function localSize({ name, workgroupSize, signature }: EntryPoint, global: Triple, given: unknown): Triple {
  const fixed = workgroupSize.flatMap((size) => (size.kind === 'constant' ? size.value : []));
  const required = fixed.length > 0 ? toTriple(fixed) : undefined;
  if (given === undefined) return required ?? pickLocalSize(global, signature);
  const local = toTriple(readCounts('local', given));
  if (local.includes(0)) throw invalidArgument("the option 'local'", 'at least 1 in each dimension', given);
  if (required?.some((size, axis) => size !== local[axis])) {
    const message = `the local size ${local.join(' × ')} contradicts reqd_work_group_size(${required.join(', ')}) of '${name}'`;
    throw new HeddleError('invalid-argument', message);
  }
  if (local[0] * local[1] * local[2] <= MOST_WORK_ITEMS_IN_GROUP) return local;
  const message = `the local size ${local.join(' × ')} is more than the limit, ${MOST_WORK_ITEMS_IN_GROUP} work-items`;
  throw new HeddleError('limit-exceeded', message);
}

/** Each size is compiled apart. Where groups do not show, vectors run across them, so two sizes serve all runs. */
function pickLocalSize(global: Triple, signature: EntryPoint['signature']): Triple {
  if (signature?.racesInGroups) return [1, 1, 1];
  if (!signature?.usesWorkgroups) return [global[0] % PREFERRED_WORK_ITEMS === 0 ? PREFERRED_WORK_ITEMS : 1, 1, 1];
  let room = PREFERRED_WORK_ITEMS;
  return toTriple(
    global.map((count) => {
      let size = Math.max(1, Math.min(room, count));
      while (count % size !== 0) size--;
      room = Math.floor(room / size);
      return size;
    }),
  );
}
