/** Subgroup and quad operations. */
import { errorAt } from '../../../base/diagnostics.ts';
import type { OperationOf } from '../../../ir/nodes.ts';
import type { SubgroupScan } from '../../../ir/ops/execution.ts';
import type { Type } from '../../../ir/types.ts';
import { u32 } from '../../../ir/types.ts';
import type { Emitter, Writer, Writers } from '../emitter.ts';
import { convert, spelling } from './arithmetic.ts';

const SUBGROUP_SCOPE = 3;
const GROUP_OPERATIONS: Readonly<Record<SubgroupScan['covers'], number>> = { all: 0, inclusive: 1, exclusive: 2 };

const SCANS: Readonly<Record<SubgroupScan['op'], string | readonly string[]>> = {
  add: ['FAdd', 'IAdd', 'IAdd'],
  mul: ['FMul', 'IMul', 'IMul'],
  min: ['FMin', 'SMin', 'UMin'],
  max: ['FMax', 'SMax', 'UMax'],
  and: 'BitwiseAnd',
  or: 'BitwiseOr',
  xor: 'BitwiseXor',
};

/** The instruction and its capability, both after `GroupNonUniform`, and a last operand that is fixed. */
export const SUBGROUP_BUILTINS: Readonly<Record<string, readonly [string, string, number?]>> = {
  subgroupElect: ['Elect', ''],
  subgroupAll: ['All', 'Vote'],
  subgroupAny: ['Any', 'Vote'],
  subgroupBallot: ['Ballot', 'Ballot'],
  subgroupBroadcast: ['Broadcast', 'Ballot'],
  subgroupBroadcastFirst: ['BroadcastFirst', 'Ballot'],
  subgroupShuffle: ['Shuffle', 'Shuffle'],
  subgroupShuffleXor: ['ShuffleXor', 'Shuffle'],
  subgroupShuffleUp: ['ShuffleUp', 'ShuffleRelative'],
  subgroupShuffleDown: ['ShuffleDown', 'ShuffleRelative'],
  quadBroadcast: ['QuadBroadcast', 'Quad'],
  quadSwapX: ['QuadSwap', 'Quad', 0],
  quadSwapY: ['QuadSwap', 'Quad', 1],
  quadSwapDiagonal: ['QuadSwap', 'Quad', 2],
};

function group(emitter: Emitter, name: string, capability: string, type: Type, operands: readonly number[]): number {
  emitter.assembly.require('GroupNonUniform');
  emitter.assembly.require(`GroupNonUniform${capability}`);
  return emitter.emit(`GroupNonUniform${name}`, type, [emitter.constants.word(SUBGROUP_SCOPE), ...operands]);
}

/** Before version 1.5, a broadcast's lane must be a constant. */
const subgroup: Writer<OperationOf<'subgroup'>> = (emitter, { type, attribute, operands, span }) => {
  const lane = operands.at(1);
  const isComputed = lane !== undefined && lane.kind !== 'constant';
  if (isComputed && attribute === 'quadBroadcast')
    throw errorAt('unsupported', "SPIR-V 1.3 needs a constant lane for a quad's broadcast", span);
  const builtin = isComputed && attribute === 'subgroupBroadcast' ? 'subgroupShuffle' : attribute;
  const [name, capability, direction] = SUBGROUP_BUILTINS[builtin];
  const ids = emitter.ids(operands.slice(0, 1));
  if (lane) ids.push(lane.kind === 'constant' ? emitter.constants.word(lane.value) : convert(emitter, lane, u32));
  if (direction !== undefined) ids.push(emitter.constants.word(direction));
  return group(emitter, name, capability, type, ids);
};

export const SUBGROUPS: Writers = {
  subgroup,
  subgroupScan: (emitter, { type, attribute: { op, covers }, operands }) =>
    group(emitter, spelling(SCANS[op], type), 'Arithmetic', type, [GROUP_OPERATIONS[covers], ...emitter.ids(operands)]),
};
