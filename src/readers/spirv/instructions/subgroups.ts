/** The `GroupNonUniform` instructions. Operand 0 is always the scope. */
import type { StageVariable } from '../../../ir/module.ts';
import { SUBGROUP_SIZE } from '../../../ir/module.ts';
import type { Value } from '../../../ir/nodes.ts';
import type { Families } from '../../../ir/ops/definition.ts';
import { ANY, BOOL, FLOAT, INTEGER } from '../../../ir/ops/definition.ts';
import type { SubgroupScan } from '../../../ir/ops/execution.ts';
import type { ScalarType, Type } from '../../../ir/types.ts';
import { bool, scalarOf, u32, vector } from '../../../ir/types.ts';
import { integerType } from '../types.ts';
import type { Emitter, ValueReader, ValueReaders } from './emitter.ts';

/** An input of every entry point that needs it, whether or not the module declares the builtin. */
export const LANE: StageVariable = { name: 'lane', type: u32, builtin: 'subgroup_invocation_id' };
export const ALL_LANES = 2 ** SUBGROUP_SIZE - 1;

const COVERS = ['all', 'inclusive', 'exclusive'] as const;
const CLUSTERED = 3;
const QUAD_SWAPS = ['quadSwapX', 'quadSwapY', 'quadSwapDiagonal'];

const lane = (emitter: Emitter) => emitter.emit('input', u32, [], LANE);
const ballotAt = (emitter: Emitter, index: number) => emitter.typed(index, vector(u32, 4));
const bitOf = (emitter: Emitter, word: Value, bit: Value) =>
  emitter.compare('ne', emitter.and(emitter.shr(word, bit), 1), 0);

function lanesAt(emitter: Emitter, index: number): Value {
  emitter.relyOnCpu('a subgroup mask');
  return emitter.and(emitter.extract(ballotAt(emitter, index), 0), ALL_LANES);
}

/** A bit for each lane before this invocation's, and perhaps for its own. */
export function lanesUpTo(emitter: Emitter, inclusive: boolean): Value {
  emitter.relyOnCpu('a subgroup mask');
  return emitter.sub(emitter.shl(emitter.operand(u32, inclusive ? 2 : 1), lane(emitter)), 1);
}

/** Lanes exchange numbers, so a `bool` goes as one. */
function asNumber(emitter: Emitter, value: Value, exchange: (number: Value) => Value): Value {
  const scalar = scalarOf(value.type);
  return emitter.convert(exchange(emitter.convert(value, scalar === bool ? u32 : scalar)), scalar);
}

function move(emitter: Emitter, name: string, selector: Value[]): Value {
  const exchange = (number: Value) => emitter.emit('subgroup', number.type, [number, ...selector], name);
  return asNumber(emitter, emitter.value(1, ANY), exchange);
}

const moving =
  (name: string): ValueReader =>
  (emitter) =>
    move(emitter, name, [emitter.index(2)]);
const vote = (emitter: Emitter, name: string, condition: Value) => emitter.emit('subgroup', bool, [condition], name);

const allEqual: ValueReader = (emitter) => {
  const equal = emitter.compare('eq', emitter.value(1, ANY), move(emitter, 'subgroupBroadcastFirst', []));
  return vote(emitter, 'subgroupAll', equal.type === bool ? equal : emitter.emit('all', bool, [equal]));
};

function coverage(emitter: Emitter): SubgroupScan['covers'] {
  return COVERS.at(emitter.word(1)) ?? emitter.fail(`there is no group operation ${emitter.word(1)}`);
}

/** Each cluster reduces in its turn, while the others do not run. */
function reduceClusters(emitter: Emitter, size: number, type: Type, reduce: () => Value): Value {
  if (size < 1 || (size & (size - 1)) !== 0) emitter.fail('the size of a cluster must be a power of two');
  emitter.relyOnCpu('a clustered subgroup operation');
  const from = (start: number): Value[] =>
    start + size >= SUBGROUP_SIZE
      ? [reduce()]
      : emitter.if(
          emitter.compare('lt', lane(emitter), start + size),
          [type],
          () => [reduce()],
          () => from(start + size),
        );
  return from(0)[0];
}

function scan(op: SubgroupScan['op'], families: Families, signed?: boolean): ValueReader {
  const working = (scalar: ScalarType) => (signed === undefined ? scalar : integerType(signed, scalar.bits));
  return (emitter) => {
    const mode = emitter.word(1);
    const covers = mode === CLUSTERED ? 'all' : coverage(emitter);
    return asNumber(emitter, emitter.value(2, families), (number) => {
      const value = emitter.bitcast(number, working(scalarOf(number.type)));
      const reduce = () => emitter.emit('subgroupScan', value.type, [value], { op, covers });
      const result = mode === CLUSTERED ? reduceClusters(emitter, emitter.fixed(3), value.type, reduce) : reduce();
      return emitter.bitcast(result, scalarOf(number.type));
    });
  };
}

const ballotBitCount: ValueReader = (emitter) => {
  const covers = coverage(emitter);
  const lanes = lanesAt(emitter, 2);
  const counted = covers === 'all' ? lanes : emitter.and(lanes, lanesUpTo(emitter, covers === 'inclusive'));
  return emitter.apply('countOneBits', counted);
};

const ballotBitExtract: ValueReader = (emitter) => {
  const bit = emitter.bitcast(emitter.index(2), u32);
  return bitOf(emitter, emitter.extract(ballotAt(emitter, 1), emitter.shr(bit, 5)), bit);
};

export const subgroupReaders = (): ValueReaders => ({
  GroupNonUniformElect: (emitter) => emitter.emit('subgroup', bool, [], 'subgroupElect'),
  GroupNonUniformAll: (emitter) => vote(emitter, 'subgroupAll', emitter.typed(1, bool)),
  GroupNonUniformAny: (emitter) => vote(emitter, 'subgroupAny', emitter.typed(1, bool)),
  GroupNonUniformAllEqual: allEqual,

  GroupNonUniformBallot: (emitter) =>
    emitter.emit('subgroup', vector(u32, 4), [emitter.typed(1, bool)], 'subgroupBallot'),
  GroupNonUniformInverseBallot: (emitter) => bitOf(emitter, lanesAt(emitter, 1), lane(emitter)),
  GroupNonUniformBallotBitExtract: ballotBitExtract,
  GroupNonUniformBallotBitCount: ballotBitCount,
  GroupNonUniformBallotFindLSB: (emitter) => emitter.apply('firstTrailingBit', lanesAt(emitter, 1)),
  GroupNonUniformBallotFindMSB: (emitter) => emitter.apply('firstLeadingBit', lanesAt(emitter, 1)),

  GroupNonUniformBroadcastFirst: (emitter) => move(emitter, 'subgroupBroadcastFirst', []),
  GroupNonUniformBroadcast: moving('subgroupBroadcast'),
  GroupNonUniformShuffle: moving('subgroupShuffle'),
  GroupNonUniformShuffleXor: moving('subgroupShuffleXor'),
  GroupNonUniformShuffleUp: moving('subgroupShuffleUp'),
  GroupNonUniformShuffleDown: moving('subgroupShuffleDown'),
  GroupNonUniformQuadBroadcast: moving('quadBroadcast'),
  GroupNonUniformQuadSwap: (emitter) =>
    move(emitter, QUAD_SWAPS[emitter.fixed(2)] ?? emitter.fail('the direction must be 0, 1 or 2'), []),

  GroupNonUniformIAdd: scan('add', INTEGER),
  GroupNonUniformFAdd: scan('add', FLOAT),
  GroupNonUniformIMul: scan('mul', INTEGER),
  GroupNonUniformFMul: scan('mul', FLOAT),
  GroupNonUniformSMin: scan('min', INTEGER, true),
  GroupNonUniformUMin: scan('min', INTEGER, false),
  GroupNonUniformFMin: scan('min', FLOAT),
  GroupNonUniformSMax: scan('max', INTEGER, true),
  GroupNonUniformUMax: scan('max', INTEGER, false),
  GroupNonUniformFMax: scan('max', FLOAT),
  GroupNonUniformBitwiseAnd: scan('and', INTEGER),
  GroupNonUniformBitwiseOr: scan('or', INTEGER),
  GroupNonUniformBitwiseXor: scan('xor', INTEGER),
  GroupNonUniformLogicalAnd: scan('and', BOOL),
  GroupNonUniformLogicalOr: scan('or', BOOL),
  GroupNonUniformLogicalXor: scan('xor', BOOL),
});
