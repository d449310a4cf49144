/** Subgroup ops in terms of those that a target has, for subgroups of any size. */
import { errorAt } from '../../../base/diagnostics.ts';
import { SCANS } from '../../../builtins/subgroups.ts';
import type { StageVariable } from '../../../ir/module.ts';
import type { Value } from '../../../ir/nodes.ts';
import type { SubgroupScan } from '../../../ir/ops/execution.ts';
import { identityOf } from '../../../ir/ops/execution.ts';
import type { Type } from '../../../ir/types.ts';
import { bool, scalarOf, u32, vector } from '../../../ir/types.ts';
import { constant, constantFromBits, TRUE } from '../../../ir/values.ts';
import type { Formula, FormulaBuilder, Supplier, Use } from './builder.ts';

const LANE: StageVariable = { name: 'lane', type: u32, builtin: 'subgroup_invocation_id' };
const BALLOT = vector(u32, 4);
export const MOST_LANES = 128;

const scanOf = ({ op, attribute }: Use) =>
  op === 'subgroup' ? SCANS[attribute as string] : (attribute as SubgroupScan);

export const capitalised = (word: string) => word[0].toUpperCase() + word.slice(1);

/** Such as `subgroupInclusiveMin`, as WGSL and GLSL call it. */
export function scanName({ op, covers }: SubgroupScan): string {
  return `subgroup${covers === 'all' ? '' : capitalised(covers)}${capitalised(op)}`;
}

export function subgroupName({ op, attribute }: Use): string {
  return op === 'subgroup' ? (attribute as string) : scanName(attribute as SubgroupScan);
}

/** The target's way to write a scan, of the two that the IR has. */
function spellingOf(supplier: Supplier, type: Type, scan: SubgroupScan): Use | undefined {
  const direct: Use = { op: 'subgroupScan', type, operandTypes: [type], attribute: scan };
  const name = scanName(scan);
  const spellings: Use[] = SCANS[name] ? [direct, { ...direct, op: 'subgroup', attribute: name }] : [direct];
  return spellings.find((use) => supplier.has(use));
}

/** The same op under another name that the target has. */
export function respelt(supplier: Supplier, use: Use): Use | undefined {
  const scan = scanOf(use);
  return scan && spellingOf(supplier, use.type, scan);
}

const scanned = (builder: FormulaBuilder, x: Value, op: SubgroupScan['op'], covers: SubgroupScan['covers']) =>
  builder.emit('subgroupScan', x.type, [x], { op, covers });
const ballot = (builder: FormulaBuilder, vote: Value) => builder.emit('subgroup', BALLOT, [vote], 'subgroupBallot');
const ownLane = (builder: FormulaBuilder) => builder.native('input', u32, [], LANE);
const shuffle = (builder: FormulaBuilder, x: Value, lane: Value) =>
  builder.emit('subgroup', x.type, [x, builder.convert(lane, u32)], 'subgroupShuffle');

function identity(builder: FormulaBuilder, op: SubgroupScan['op'], type: Type): Value {
  const scalar = constantFromBits(scalarOf(type), identityOf(op, scalarOf(type)));
  return type.kind === 'vector' ? builder.splat(scalar, type.count) : scalar;
}

/** Runs `next` for each number below `count`, from `first`. */
function fold(builder: FormulaBuilder, count: Value, first: Value, next: (total: Value, index: Value) => Value): Value {
  return builder.loop([constant(u32, 0), first], [first.type], (loop) => {
    const [index, total] = loop.parameters;
    [index.name, total.name] = ['index', 'total'];
    builder.exitIf(builder.compare('ge', index, count), loop, [total]);
    const updated = next(total, index);
    return [builder.add(index, 1), updated];
  })[0];
}

/** One reduction for each running invocation, over those that its result covers. */
const scanByReductions =
  ({ op, covers }: SubgroupScan): Formula =>
  (builder, [x], type) => {
    const one = constant(u32, 1);
    const rank = scanned(builder, one, 'add', 'exclusive');
    const neutral = identity(builder, op, type);
    return fold(builder, scanned(builder, one, 'add', 'all'), x, (total, index) => {
      const isCovered = builder.compare(covers === 'inclusive' ? 'le' : 'lt', rank, index);
      const reduced = scanned(builder, builder.select(isCovered, x, neutral), op, 'all');
      return builder.select(builder.compare('eq', rank, index), reduced, total);
    });
  };

const scanByShuffles =
  ({ op, covers }: SubgroupScan): Formula =>
  (builder, [x], type) => {
    const running = ballot(builder, TRUE);
    return fold(builder, constant(u32, MOST_LANES), identity(builder, op, type), (total, lane) => {
      const bit = builder.and(builder.shr(builder.extract(running, builder.shr(lane, 5)), builder.and(lane, 31)), 1);
      const combine = () => {
        const combined = builder.apply(op, total, shuffle(builder, x, lane));
        if (covers === 'all') return [combined];
        const isCovered = builder.compare(covers === 'inclusive' ? 'le' : 'lt', lane, ownLane(builder));
        return [builder.select(isCovered, combined, total)];
      };
      return builder.if(builder.compare('ne', bit, 0), [type], combine, () => [total])[0];
    });
  };

const fromLane =
  (source: (builder: FormulaBuilder, lane: Value, selector: Value) => Value): Formula =>
  (builder, [x, ...selector]) =>
    shuffle(builder, x, source(builder, ownLane(builder), selector.map((each) => builder.convert(each, u32))[0]));

const anyVote = (builder: FormulaBuilder, vote: Value) =>
  builder.emit('any', bool, [builder.compare('ne', ballot(builder, vote), 0)]);

/** These need the invocation's own lane, a ballot and a shuffle at most. */
const BY_LANES: Readonly<Record<string, Formula | undefined>> = {
  subgroupAny: (builder, [vote]) => anyVote(builder, vote),
  subgroupAll: (builder, [vote]) => builder.not(anyVote(builder, builder.not(vote))),
  subgroupElect: (builder) => builder.compare('eq', scanned(builder, constant(u32, 1), 'add', 'exclusive'), 0),
  subgroupBroadcast: (builder, [x, lane]) => shuffle(builder, x, lane),
  subgroupBroadcastFirst: fromLane((builder, lane) => scanned(builder, lane, 'min', 'all')),
  subgroupShuffleUp: fromLane((builder, lane, delta) => builder.sub(lane, delta)),
  subgroupShuffleDown: fromLane((builder, lane, delta) => builder.add(lane, delta)),
  subgroupShuffleXor: fromLane((builder, lane, mask) => builder.apply('xor', lane, mask)),
  quadBroadcast: fromLane((builder, lane, place) => builder.or(builder.and(lane, -4), place)),
  quadSwapX: fromLane((builder, lane) => builder.apply('xor', lane, 1)),
  quadSwapY: fromLane((builder, lane) => builder.apply('xor', lane, 2)),
  quadSwapDiagonal: fromLane((builder, lane) => builder.apply('xor', lane, 3)),
};

function scanFormula(supplier: Supplier, type: Type, scan: SubgroupScan): Formula | undefined {
  const { op, covers } = scan;
  if (covers === 'inclusive' && spellingOf(supplier, type, { op, covers: 'exclusive' }))
    return (builder, [x]) => builder.apply(op, scanned(builder, x, op, 'exclusive'), x);
  const hasRanks = spellingOf(supplier, u32, { op: 'add', covers: 'exclusive' });
  return hasRanks && spellingOf(supplier, type, { op, covers: 'all' }) && scanByReductions(scan);
}

export function subgroupFormula(supplier: Supplier, use: Use): Formula {
  const scan = scanOf(use);
  const name = subgroupName(use);
  const knowsLane = supplier.has({ op: 'input', type: u32, operandTypes: [], attribute: LANE });
  const byLanes = knowsLane ? (scan ? scanByShuffles(scan) : BY_LANES[name]) : undefined;
  const refuse: Formula = (builder) => {
    throw errorAt('unsupported', `the target has no ${name} for ${scalarOf(use.type).name}`, builder.span);
  };
  return (scan && scanFormula(supplier, use.type, scan)) ?? byLanes ?? refuse;
}
