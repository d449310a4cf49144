/** The op table. The verifier, the folder, the interpreter and the scalariser all read it. */
import type { Check } from '../checks.ts';
import type { StageVariable } from '../module.ts';
import type { Func } from '../nodes.ts';
import type { Message } from '../print-format.ts';
import type { Type } from '../types.ts';
import type { AddressedAccess, ScalarAccess } from './addresses.ts';
import { ADDRESS_OPS } from './addresses.ts';
import { BUILTINS } from './builtins.ts';
import { COMPOSITES } from './composites.ts';
import type { OpDefinition } from './definition.ts';
import type { DoubleOperation } from './doubles.ts';
import { DOUBLE_OPS } from './doubles.ts';
import type { Axis, InvocationId, SharedMemory, SubgroupScan, TextureCall } from './execution.ts';
import { EXECUTION_OPS } from './execution.ts';
import { LIBRARY } from './library.ts';
import type { AtomicOperation, RecordShape } from './memory.ts';
import { MEMORY_OPS } from './memory.ts';
import { PRIMITIVES } from './primitives.ts';

const TABLE = {
  ...PRIMITIVES,
  ...DOUBLE_OPS,
  ...BUILTINS,
  ...LIBRARY,
  ...COMPOSITES,
  ...MEMORY_OPS,
  ...ADDRESS_OPS,
  ...EXECUTION_OPS,
};

export type OpName = keyof typeof TABLE;
export type PrimitiveName = keyof typeof PRIMITIVES;

export const OPS: Readonly<Record<OpName, OpDefinition>> = TABLE;

/** A signature may throw on operands that are missing or of a quite different kind. */
export function isWellTyped(op: OpName, operands: readonly Type[], result: Type): boolean {
  try {
    return OPS[op].accepts(operands, result);
  } catch {
    return false;
  }
}

/** What an instruction holds beside its operands, for the ops that hold anything. */
interface Attributes {
  double: DoubleOperation;
  shuffle: readonly number[];
  quadShuffle: readonly number[];
  atomic: AtomicOperation;
  update: AtomicOperation;
  advance: number;
  loadAt: AddressedAccess | ScalarAccess;
  storeAt: AddressedAccess | ScalarAccess;
  atomicAt: AtomicOperation;
  copyAt: number;
  declare: boolean;
  read: 1 | 2 | undefined;
  readUniformly: 1 | 2 | undefined;
  write: 1 | 2 | undefined;
  readRecord: RecordShape;
  writeRecord: RecordShape;
  call: Func;
  input: StageVariable;
  output: StageVariable;
  interpolate: StageVariable;
  derivative: string;
  texture: TextureCall;
  print: Message;
  id: InvocationId;
  workgroupCount: Axis;
  barrier: SharedMemory;
  fence: SharedMemory;
  check: Check;
  discard: 'terminate' | undefined;
  subgroupScan: SubgroupScan;
  subgroup: string;
}

export type Attribute = Attributes[keyof Attributes];
export type AttributeOf<Name extends OpName> = Name extends keyof Attributes ? Attributes[Name] : undefined;
