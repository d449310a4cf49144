/** Writes the instructions within a block. */
import { errorAt } from '../../../base/diagnostics.ts';
import type { Operation } from '../../../ir/nodes.ts';
import type { OpName } from '../../../ir/ops/index.ts';
import { isFloat, scalarOf } from '../../../ir/types.ts';
import type { Use } from '../../../passes/legalise/missing-builtins.ts';
import type { Emitter, Writer } from '../emitter.ts';
import { ARITHMETIC } from './arithmetic.ts';
import { COMPOSITES } from './composites.ts';
import { MEMORY } from './memory.ts';
import { STAGES } from './stages.ts';
import { SUBGROUP_BUILTINS, SUBGROUPS } from './subgroups.ts';
import { TEXTURES } from './textures.ts';

const WRITERS = new Map(
  Object.entries({ ...ARITHMETIC, ...COMPOSITES, ...MEMORY, ...STAGES, ...SUBGROUPS, ...TEXTURES }),
) as Map<OpName, Writer>;

/** The ops that a driver might otherwise fuse or regroup. */
const CONTRACTIBLE = new Set<OpName>(['add', 'sub', 'mul', 'div', 'mulAdd', 'dot', 'matrixScale', 'matrixMul']);

/** Whether Vulkan has an instruction for the op on these types. */
export function hasInstruction({ op, type, attribute }: Use): boolean {
  switch (op) {
    case 'subgroup':
      return Object.hasOwn(SUBGROUP_BUILTINS, attribute as string);
    case 'dot':
      return isFloat(type);
    case 'min':
    case 'max':
      return scalarOf(type).family !== 'float';
    case 'abs':
    case 'sign':
      return scalarOf(type).family !== 'unsigned';
    case 'countOneBits':
    case 'countLeadingZeros':
    case 'countTrailingZeros':
    case 'firstLeadingBit':
    case 'firstTrailingBit':
    case 'reverseBits':
    case 'extractBits':
    case 'insertBits':
    case 'quantizeToF16':
      return scalarOf(type).bits === 32;
    default:
      return WRITERS.has(op);
  }
}

function mustRoundAsWritten({ globals }: Emitter, { op, type }: Operation): boolean {
  return op === 'fma' || (globals.forbidsFusing && CONTRACTIBLE.has(op) && isFloat(scalarOf(type)));
}

export function writeOperation(emitter: Emitter, operation: Operation): void {
  const { assembly } = emitter;
  const write = WRITERS.get(operation.op);
  if (!write) throw errorAt('unsupported', `SPIR-V for Vulkan has no '${operation.op}'`, operation.span);
  const firstNewId = assembly.bound;
  const result = write(emitter, operation);
  if (result === undefined) return;
  emitter.define(operation, result);
  if (typeof result !== 'number' || result < firstNewId) return;
  assembly.name(result, operation.name);
  if (mustRoundAsWritten(emitter, operation)) assembly.decorate(result, 'NoContraction');
}
