import { isReservedInCpp } from '../cpp/keywords.ts';
import { amongWords } from '../text/words.ts';

/** With `using namespace metal`, the library's names are as good as keywords. */
const isMetalWord = amongWords(`
  kernel vertex fragment compute device constant thread threadgroup threadgroup_imageblock ray_data object_data
  coherent stage_in metal precise fast access address filter mip_filter coord compare_func border_color sampler bias
  level component min_lod_clamp max_anisotropy lod_clamp gradient2d gradient3d gradientcube vec packed_vec matrix atomic
  array_ref uniform interpolant interpolation imageblock mesh topology raytracing mem_flags numeric_limits as_type
  is_function_constant_defined discard_fragment threadgroup_barrier get_num_samples get_sample_position
  abs absdiff acos acosh addsat all any asin asinh atan atan2 atanh ceil clamp clz copysign cos cosh cospi cross ctz
  determinant dfdx dfdy distance distance_squared divide dot exp exp10 exp2 extract_bits fabs faceforward fdim floor fma
  fmax fmax3 fmedian3 fmin fmin3 fmod fract frexp fwidth hadd ilogb insert_bits isfinite isinf isnan isnormal isordered
  isunordered ldexp length length_squared log log10 log2 mad24 madhi madsat max max3 median3 min min3 mix modf mul24
  mulhi nextafter normalize popcount pow powr reflect refract reverse_bits rhadd rint rotate round rsqrt saturate select
  sign signbit sin sincos sinh sinpi smoothstep sqrt step subsat tan tanh tanpi transpose trunc`);

const FAMILIES =
  /^((texture|depth)([123]d|cube|_buffer)(_ms)?(_array)?|(simd|simdgroup|quad|atomic|memory_order|METAL)_\w+|(un)?pack_\w+_to_\w+)$/;

export function isReservedInMetal(name: string): boolean {
  return isReservedInCpp(name) || isMetalWord(name) || FAMILIES.test(name);
}
