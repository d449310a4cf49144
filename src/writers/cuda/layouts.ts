import type { VectorType } from '../../ir/types.ts';
import { f16 } from '../../ir/types.ts';
import type { LayoutRules } from '../../passes/legalise/layout-rules.ts';
import { METAL } from '../../passes/legalise/layout-rules.ts';

const GREATEST_ALIGNMENT = 16;

/** Vectors of three, and Heddle's own of halves, are aligned only as their scalars are. */
export function isAlwaysPacked({ element, count }: VectorType): boolean {
  return count === 3 || element === f16;
}

/** Where another vector is not aligned, an array stands in for it. */
export const CUDA: LayoutRules = {
  ...METAL,
  vectors(type) {
    const packed = { size: (type.count * type.element.bits) / 8, align: type.element.bits / 8 };
    return isAlwaysPacked(type) ? [packed] : [{ ...packed, align: Math.min(packed.size, GREATEST_ALIGNMENT) }, packed];
  },
};
