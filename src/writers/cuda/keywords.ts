import { isReservedInCpp } from '../cpp/keywords.ts';
import { amongWords } from '../text/words.ts';
import { isMathsFunction } from './builtins.ts';

/** All else that CUDA and C declare may be hidden, since the output has a namespace. */
const isCudaWord =
  amongWords(`threadIdx blockIdx blockDim gridDim warpSize dim3 min max memcpy atomicAdd atomicSub atomicMin
  atomicMax atomicAnd atomicOr atomicXor atomicExch atomicCAS alloca errno stdin stdout stderr BUFSIZ EOF RAND_MAX
  BIG_ENDIAN LITTLE_ENDIAN BYTE_ORDER EXIT_SUCCESS EXIT_FAILURE NAME_MAX PATH_MAX LINE_MAX MAX_INPUT WORD_BIT`);

/** A kernel has C linkage, so no namespace keeps it apart from these. */
export const isLibraryFunction =
  amongWords(`abort abs clock div drem erf exit finite free gamma hypot index j0 j1 jn link
  malloc modf nan norm printf qsort rand random read remainder remove rename select signal system time write y0 y1 yn`);

export function isReservedInCuda(name: string): boolean {
  return isReservedInCpp(name) || isCudaWord(name) || isMathsFunction(name) || /^(cuda[A-Z]|CUDA)/.test(name);
}
