/** The instructions that can take part in a race, and the records that each must keep and consult. */
import { accessBytes } from '../../analysis/aliasing.ts';
import { append } from '../../base/lists.ts';
import type { Kernel } from '../../ir/module.ts';
import type { Operation } from '../../ir/nodes.ts';
import type { SharedMemory } from '../../ir/ops/execution.ts';
import { scalarOf } from '../../ir/types.ts';
import type { Memory } from '../../ir/values.ts';
import { countUses, functionsOf, memoryOf, walkOperations } from '../../ir/walk.ts';
import type { Overlap } from './shadows.ts';
import { findOverlaps, Records } from './shadows.ts';

/** The last four are atomic. A `count` adds to workgroup memory and ignores the result. */
export type Manner = 'read' | 'write' | 'load' | 'store' | 'update' | 'count';

/** Atomics never race. But to set or read a total while others still count is to miss a barrier all the same. */
const RIVALS: Record<Manner, readonly Manner[]> = {
  read: ['write', 'store', 'update', 'count'],
  write: ['write', 'read', 'load', 'store', 'update', 'count'],
  load: ['write', 'count'],
  store: ['write', 'read', 'count'],
  update: ['write', 'read'],
  count: ['write', 'read', 'load', 'store'],
};

interface Access {
  readonly operation: Operation;
  readonly memory: Memory;
  readonly manner: Manner;
  readonly bytes: number;
}

export interface Site extends Access {
  /** Its place in the list of sites. */
  readonly number: number;
  readonly space: SharedMemory;
  /** A byte's cell is `(start + offset) >>> shift`. */
  readonly start: number;
  readonly shift: number;
  readonly own: Records;
  /** For accesses that do not race with their like: takes one that is not ordered after the one in `own`. */
  readonly spare: Records | undefined;
  readonly rivals: readonly Records[];
}

export function findSites(kernel: Kernel, bindings: readonly Uint8Array[]): Site[] {
  const accesses = accessesOf(kernel);
  const sites: Site[] = [];
  for (const overlap of findOverlaps([...accesses.keys()], bindings)) {
    const within = [...overlap.starts.keys()].flatMap((memory) => accesses.get(memory) ?? []);
    addSites(sites, kernel, overlap, within);
  }
  return sites;
}

function accessesOf(kernel: Kernel): Map<Memory, Access[]> {
  const accesses = new Map<Memory, Access[]>();
  for (const { body } of functionsOf(kernel)) {
    const uses = countUses(body);
    walkOperations(body, (operation) => {
      const memory = memoryOf(operation);
      if (!memory || !kernel.watched?.has(memory) || memory.space === 'private' || memory.space === 'constant') return;
      const manner = mannerOf(operation, memory.space === 'workgroup' && !uses.has(operation));
      if (!manner) return;
      const { op, operands, type } = operation;
      const bytes = op === 'update' ? scalarOf(operands.at(3)?.type ?? type).bits / 8 : accessBytes(operation);
      append(accesses, memory, { operation, memory, manner, bytes });
    });
  }
  return accesses;
}

function mannerOf({ op, attribute }: Operation, mayCount: boolean): Manner | undefined {
  if (op === 'read' || op === 'readUniformly') return 'read';
  if (op !== 'update') return op === 'write' ? op : undefined;
  if (attribute === 'load' || attribute === 'store') return attribute;
  return mayCount && (attribute === 'add' || attribute === 'sub') ? 'count' : 'update';
}

/** A cell is as large as it can be while every access covers whole cells. What has no rival needs no records. */
function addSites(sites: Site[], kernel: Kernel, { starts, length }: Overlap, accesses: readonly Access[]): void {
  const sizes = accesses.reduce((bits, { memory, bytes }) => bits | bytes | (starts.get(memory) ?? 0), 0);
  const shift = Math.log2(sizes & -sizes);
  const newRecords = () => new Records(length >>> shift);
  const records = new Map<Manner, [Records, Records?]>();
  for (const { manner } of accesses)
    if (!records.has(manner)) records.set(manner, manner === 'write' ? [newRecords()] : [newRecords(), newRecords()]);
  for (const access of accesses) {
    const { memory, manner } = access;
    const rivals = RIVALS[manner].flatMap((rival) => records.get(rival) ?? []) as Records[];
    if (rivals.length === 0) continue;
    const [own, spare] = records.get(manner) as [Records, Records?];
    const space = memory.space === 'workgroup' ? 'workgroup' : kernel.watched?.get(memory) ? 'storage' : 'texture';
    sites.push({ ...access, number: sites.length, space, start: starts.get(memory) ?? 0, shift, own, spare, rivals });
  }
}
