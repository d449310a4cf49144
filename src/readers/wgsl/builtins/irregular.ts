/** The builtins whose signatures the text form cannot express. */

import {
  ABSTRACT_INT,
  concretize,
  CONSTRUCTIBLE,
  isIn,
  isNumericScalarOrVector,
  leafOf,
  resultStruct,
  type ScalarType,
  type Type,
  U32,
  VOID,
  withLeaf,
} from '../types.ts';
import { accepts, type Signature } from './overloads.ts';

export function matchAtomic(name: string, args: readonly Type[]): Signature | undefined {
  const pointer = args.at(0);
  if (pointer?.kind !== 'pointer' || pointer.store.kind !== 'atomic') return undefined;
  const leaf = pointer.store.element;
  const isCompare = name === 'atomicCompareExchangeWeak';
  const parameters = name === 'atomicLoad' ? [pointer] : isCompare ? [pointer, leaf, leaf] : [pointer, leaf];
  const result = name === 'atomicStore' ? VOID : isCompare ? resultStruct(name, leaf) : leaf;
  return accepts(parameters, args) ? { parameters, result, leaf } : undefined;
}

function soleStore(args: readonly Type[], space: string): Type | undefined {
  const [pointer] = args;
  return args.length === 1 && pointer.kind === 'pointer' && pointer.space === space ? pointer.store : undefined;
}

export function matchArrayLength(_: string, args: readonly Type[]): Signature | undefined {
  const store = soleStore(args, 'storage');
  return store?.kind === 'array' && store.count === undefined
    ? { parameters: args, result: U32, leaf: U32 }
    : undefined;
}

export function matchUniformLoad(_: string, args: readonly Type[]): Signature | undefined {
  const store = soleStore(args, 'workgroup');
  const result = store?.kind === 'atomic' ? store.element : store;
  return result && isIn(result, CONSTRUCTIBLE) ? { parameters: args, result, leaf: U32 } : undefined;
}

export function matchBarrier(_: string, args: readonly Type[]): Signature | undefined {
  return args.length === 0 ? { parameters: args, result: VOID, leaf: U32 } : undefined;
}

export function matchBitcast(target: Type, args: readonly Type[]): Signature | undefined {
  if (args.length !== 1 || !isNumericScalarOrVector(target) || !isNumericScalarOrVector(args[0])) return undefined;
  const keepsValue = leafOf(args[0]) === ABSTRACT_INT && leafOf(target) === U32;
  const source = keepsValue ? withLeaf(args[0], U32) : concretize(args[0]);
  if (source.size !== target.size) return undefined;
  return { parameters: [source], result: target, leaf: leafOf(source) as ScalarType };
}
