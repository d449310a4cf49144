/** GLSL and HLSL keep a product from being fused with a sum by `precise`, which only a variable can be. */
import type { Operation } from '../../ir/nodes.ts';
import type { Type } from '../../ir/types.ts';
import { isFloat, scalarOf } from '../../ir/types.ts';

export const canBePrecise = (type: Type) => type.kind !== 'struct' && type.kind !== 'array' && isFloat(scalarOf(type));

export const isFusible = ({ op, type }: Operation) =>
  /^(mul|matrixScale|matrixMul|dot)$/.test(op) && canBePrecise(type);
