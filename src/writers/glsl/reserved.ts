/** The names that GLSL keeps for itself. A builtin function's is among them, since a variable would hide it. */
import { amongWords } from '../text/words.ts';

const isWord = amongWords(`main VULKAN defined
  active asm atomic_uint attribute bool break buffer case cast centroid class coherent common const continue default
  demote devicecoherent discard do double else enum extern external false filter fixed flat float for goto half highp if in
  inline inout input int interface invariant layout long lowp mediump namespace noinline nonprivate nonuniformEXT
  noperspective out output packed partition patch precise precision public queuefamilycoherent readonly resource restrict return
  sample sampler samplerShadow shadercallcoherent shared short sizeof smooth static struct subgroupcoherent subroutine superp switch
  template terminateInvocation this true typedef uint uniform union unsigned using varying void volatile while
  workgroupcoherent writeonly
  abs acos acosh all any asin asinh atan atanh barrier bitCount bitfieldExtract bitfieldInsert bitfieldReverse ceil clamp
  cos cosh cross degrees determinant distance dot equal exp exp2 faceforward findLSB findMSB floor fma fract frexp
  greaterThan greaterThanEqual groupMemoryBarrier imulExtended inverse inversesqrt isinf isnan ldexp length lessThan
  lessThanEqual log log2 matrixCompMult max min mix mod modf normalize not notEqual outerProduct pow radians reflect
  refract round roundEven sign sin sinh smoothstep sqrt step tan tanh texture transpose trunc uaddCarry umulExtended
  usubBorrow`);

const FAMILIES = [
  /^(gl|GL)_/,
  /^([bdfhiu]|[fiu]\d+)?(vec[234]|mat[234](x[234])?)$/,
  /^(float|u?int)\d+_t$/,
  /^(f16|[iu](64)?)?(sampler|texture|image)([123]D|Cube|Buffer)(Rect|MS|Array|Shadow)*$/,
  /^(f16|[iu])?subpassInput(MS)?$/,
  /^texture(Proj|Lod|Grad|Gather|Offsets?|Size|Samples|QueryLod|QueryLevels|ClampARB)+$|^texelFetch(Offset)?$/,
  /^image(Load|Store|Size|Samples)$|^(imageAtomic|atomic)(Add|Min|Max|And|Or|Xor|Exchange|CompSwap|Load|Store)$/,
  /^(dFd[xy]|fwidth)(Fine|Coarse)?$|^interpolateAt[A-Z]|^memoryBarrier|^subgroup[A-Z]/,
  /^(un)?pack(Unorm|Snorm|Half|Float|Double|Int|Uint)?\d+(x\d+)?$|^[a-z]+\d*BitsTo[A-Z]/,
];

export function isReserved(name: string): boolean {
  return isWord(name) || FAMILIES.some((family) => family.test(name));
}
