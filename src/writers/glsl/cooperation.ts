/** What invocations do together: atomics and subgroup operations. */
import type { OperationOf } from '../../ir/nodes.ts';
import type { SubgroupScan } from '../../ir/ops/execution.ts';
import type { AtomicOperation } from '../../ir/ops/memory.ts';
import type { ScalarType, Type } from '../../ir/types.ts';
import { scalarOf, u32 } from '../../ir/types.ts';
import { scanName } from '../../passes/legalise/builtins/subgroups.ts';
import { nearestAtomic } from '../text/atomics.ts';
import type { Expression } from '../text/expression.ts';
import { call } from '../text/expression.ts';
import type { GlslContext } from './context.ts';
import { extendedKindOf } from './types.ts';

export interface Atomic {
  readonly family: 'atomic' | 'imageAtomic';
  readonly operation: AtomicOperation;
  readonly scalar: ScalarType;
  readonly place: readonly Expression[];
  readonly values: readonly Expression[];
}

export function printAtomic(glsl: GlslContext, { family, operation, scalar, place, values }: Atomic): Expression {
  if (scalar.bits === 64) glsl.extensions.add('GL_EXT_shader_atomic_int64');
  const [name, given] = nearestAtomic(glsl, operation, scalar, values);
  return call(family + (operation === 'compareExchange' ? 'CompSwap' : name), [...place, ...given]);
}

const RENAMED: Readonly<Record<string, string | undefined>> = {
  quadBroadcast: 'subgroupQuadBroadcast',
  quadSwapX: 'subgroupQuadSwapHorizontal',
  quadSwapY: 'subgroupQuadSwapVertical',
  quadSwapDiagonal: 'subgroupQuadSwapDiagonal',
};

/** The extension of each function. The first row that matches counts. */
const FEATURES = [
  [/Elect/, 'basic'],
  [/Quad/, 'quad'],
  [/All|Any/, 'vote'],
  [/Ballot|Broadcast/, 'ballot'],
  [/Up|Down/, 'shuffle_relative'],
  [/Shuffle/, 'shuffle'],
] as const;

function subgroupCall(glsl: GlslContext, name: string, type: Type, args: readonly Expression[]): Expression {
  glsl.extensions.add(
    `GL_KHR_shader_subgroup_${FEATURES.find(([pattern]) => pattern.test(name))?.[1] ?? 'arithmetic'}`,
  );
  const kind = extendedKindOf(scalarOf(type));
  if (kind) glsl.extensions.add(`GL_EXT_shader_subgroup_extended_types_${kind}`);
  return call(name, args);
}

export function printSubgroup(
  glsl: GlslContext,
  { attribute, type, operands }: OperationOf<'subgroup'>,
  args: Expression[],
): Expression {
  const lane = operands.at(1);
  // Before SPIR-V 1.5, a broadcast's lane must be a constant.
  const isShuffle = attribute === 'subgroupBroadcast' && lane?.kind !== 'constant';
  const name = isShuffle ? 'subgroupShuffle' : (RENAMED[attribute] ?? attribute);
  return subgroupCall(glsl, name, type, lane ? [args[0], glsl.cast(lane, args[1], u32)] : args);
}

export function printScan(glsl: GlslContext, scan: SubgroupScan, type: Type, args: Expression[]): Expression {
  return subgroupCall(glsl, scanName(scan), type, args);
}
