/**
 * Merges an invocation's accesses to neighbouring words, such as the components of a `vec4`, into one access of a
 * record. A vector then moves one record for each lane and transposes them, where it would have gathered each word.
 */
import { aliasClassOf, changedBy, splitConstant } from '../analysis/aliasing.ts';
import type { Shapes } from '../analysis/shapes.ts';
import type { Builder } from '../ir/builder.ts';
import { Copier } from '../ir/copier.ts';
import type { Block, Func, Operation, Value } from '../ir/nodes.ts';
import { array, scalarOf, u32 } from '../ir/types.ts';
import { memoryOf } from '../ir/walk.ts';
import { rebuild } from '../passes/rebuild.ts';

const LONGEST_RECORD = 4;

interface Member {
  readonly access: Operation;
  readonly displacement: number;
}

/** Accesses of one kind, with one memory, base and validity, that may be moved next to each other. */
interface Neighbours {
  readonly base: Value | undefined;
  readonly members: Member[];
}

/** By rising displacement. */
type RecordMembers = readonly Member[];

export function mergeRecords(func: Func, shapes: Shapes): void {
  const records = new Map<Operation, RecordMembers>();
  findRecords(func.body, shapes, records);
  if (records.size > 0) rebuild(func, (builder) => new RecordMerger(builder, records));
}

function findRecords(block: Block, shapes: Shapes, records: Map<Operation, RecordMembers>): void {
  let open: Neighbours[] = [];
  const close = (ends: (first: Operation, neighbours: Neighbours) => boolean) => {
    open = open.filter((neighbours) => {
      if (!ends(neighbours.members[0].access, neighbours)) return true;
      for (const record of cutIntoRecords(neighbours.members))
        for (const { access } of record) records.set(access, record);
      return false;
    });
  };
  for (const node of block.nodes) {
    // An access may rely on the assumptions before it.
    if (node.kind === 'region' || node.op === 'assume' || changedBy(node) === 'everything') close(() => true);
    if (node.kind === 'region') for (const body of node.bodies) findRecords(body, shapes, records);
    const memory = node.kind === 'operation' && node.op !== 'byteLength' ? memoryOf(node) : undefined;
    if (node.kind === 'region' || !memory) continue;
    const { base, displacement } = splitConstant(node.operands[1] ?? memory);
    const own = open.find(({ base: other, members: [{ access }] }) => other === base && isSameKind(access, node));
    const repeats = node.op === 'write' && own?.members.some((member) => member.displacement === displacement);
    close((first, neighbours) => {
      const conflicts =
        aliasClassOf(memoryOf(first) ?? memory) === aliasClassOf(memory) && (first.op !== 'read' || node.op !== 'read');
      return neighbours === own ? Boolean(repeats) : conflicts || open.length > MOST_OPEN;
    });
    if (!isScatteredWord(node, shapes)) continue;
    if (own && !repeats) own.members.push({ access: node, displacement });
    else open.push({ base, members: [{ access: node, displacement }] });
  }
  close(() => true);
}

/** Keeps the search linear. */
const MOST_OPEN = 16;

function isSameKind(a: Operation, b: Operation): boolean {
  return (
    a.op === b.op && a.attribute === b.attribute && a.operands[0] === b.operands[0] && a.operands[2] === b.operands[2]
  );
}

function isScatteredWord(access: Operation, shapes: Shapes): boolean {
  if ((access.op !== 'read' && access.op !== 'write') || access.attribute || memoryOf(access)?.space === 'private')
    return false;
  const { stride } = shapes.of(access.operands[1]);
  return stride === undefined || Math.abs(stride) > 4;
}

/** A read may skip words, but a write must not. */
function cutIntoRecords(members: readonly Member[]): RecordMembers[] {
  const records: Member[][] = [];
  for (const member of members.toSorted((a, b) => a.displacement - b.displacement)) {
    const last = records.at(-1);
    const word = last ? (member.displacement - last[0].displacement) / 4 : Infinity;
    if (last && word < LONGEST_RECORD && (member.access.op === 'read' || word === last.length)) last.push(member);
    else records.push([member]);
  }
  return records.filter((record) => lengthOf(record) > 1);
}

function lengthOf(record: RecordMembers): number {
  return (record[record.length - 1].displacement - record[0].displacement) / 4 + 1;
}

class RecordMerger extends Copier {
  readonly #records: ReadonlyMap<Operation, RecordMembers>;
  readonly #read = new Map<RecordMembers, Value>();
  readonly #writesSeen = new Map<RecordMembers, number>();

  constructor(builder: Builder, records: ReadonlyMap<Operation, RecordMembers>) {
    super(builder);
    this.#records = records;
  }

  /** A record is read where its first word was, and written where its last word was. */
  protected override copyOperation(operation: Operation): Value {
    const { builder } = this;
    const record = this.#records.get(operation);
    if (!record) return super.copyOperation(operation);
    const [memory, offset, valid] = this.valuesOf(operation.operands);
    const distance = splitConstant(operation.operands[1]).displacement - record[0].displacement;
    const address = () => [memory, builder.sub(offset, distance), valid];
    if (operation.op === 'read') {
      const words =
        this.#read.get(record) ?? builder.emit('readRecord', array(u32, lengthOf(record)), address(), { stride: 0 });
      this.#read.set(record, words);
      return builder.bitcast(builder.extract(words, distance / 4), scalarOf(operation.type));
    }
    const seen = (this.#writesSeen.get(record) ?? 0) + 1;
    this.#writesSeen.set(record, seen);
    if (seen === record.length) {
      const words = record.map(({ access }) => builder.bitcast(this.value(access.operands[3]), u32));
      builder.perform('writeRecord', [...address(), ...words], { stride: 0 });
    }
    return operation;
  }
}
