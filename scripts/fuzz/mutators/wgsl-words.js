/** WGSL's vocabulary, in families whose members can often stand in for each other. */

const words = (text) => text.trim().split(/\s+/);

export const SCALARS = words('f32 i32 u32 f16 bool');

export const NUMBERS = words(`
  0 1 2 3 4 5 8 16 31 32 33 64 65 255 256 1000 65536 2147483647 2147483648 4294967295 4294967296 9223372036854775807
  0u 1u 2u 3u 4u 31u 32u 65u 0x7fffffffu 0x80000000u 0xffffffffu 0i 1i 2i 2147483647i (-1) (-2147483648) (-1i)
  0.0 1.0 0.5 2.0 (-0.0) 1e38 1e39 1e-45 1e308 1e-320 0f 1f 3.4028234e38f 0x1p-149f 0x1p127 0h 1h 65504h 6e-8h`);

export const BINARY_OPERATORS = words('+ - * / % & | ^ << >> && || == != < <= > >=');

export const UNARY_FUNCTIONS = words(`
  abs acos acosh asin asinh atan atanh ceil cos cosh degrees exp exp2 floor fract inverseSqrt log log2 normalize
  quantizeToF16 radians round saturate sign sin sinh sqrt tan tanh trunc length frexp modf transpose determinant
  countLeadingZeros countOneBits countTrailingZeros firstLeadingBit firstTrailingBit reverseBits all any
  dpdx dpdy fwidth dpdxFine dpdyCoarse subgroupAdd subgroupMul subgroupMin subgroupXor subgroupExclusiveAdd
  subgroupInclusiveMul subgroupBroadcastFirst subgroupBallot quadSwapX`);

export const FAMILIES = [
  SCALARS,
  BINARY_OPERATORS,
  UNARY_FUNCTIONS,
  ...`
  + - * / %
  < <= > >= == !=
  = += -= *= /= %= &= |= ^= <<= >>=
  ++ --
  true false
  let var const override
  break continue return discard
  if while switch
  vec2 vec3 vec4 array
  vec2f vec3f vec4f vec2i vec3i vec4i vec2u vec3u vec4u vec2h vec3h vec4h
  mat2x2 mat2x3 mat2x4 mat3x2 mat3x3 mat3x4 mat4x2 mat4x3 mat4x4
  mat2x2f mat2x3f mat3x2f mat3x3f mat4x3f mat4x4f mat2x2h mat3x3h mat4x2h
  x y z w r a xy yx zw xx rgb xyz zyx xxx xyzw wzyx
  function private workgroup uniform storage
  read write read_write
  compute vertex fragment
  align size location id group binding blend_src workgroup_size
  flat linear perspective center centroid sample first either
  off info warning error
  position vertex_index instance_index front_facing frag_depth sample_index sample_mask clip_distances primitive_index
  local_invocation_id global_invocation_id workgroup_id num_workgroups
  local_invocation_index subgroup_size subgroup_invocation_id subgroup_id num_subgroups
  min max pow step atan2 distance dot cross reflect ldexp dot4U8Packed dot4I8Packed
  clamp mix fma smoothstep select faceForward refract extractBits insertBits
  pack4x8snorm pack4x8unorm pack4xI8 pack4xU8Clamp pack2x16snorm pack2x16unorm pack2x16float
  unpack4x8snorm unpack4x8unorm unpack4xI8 unpack4xU8 unpack2x16snorm unpack2x16unorm unpack2x16float
  atomicAdd atomicSub atomicMin atomicMax atomicAnd atomicOr atomicXor atomicExchange atomicStore
  atomicLoad arrayLength workgroupUniformLoad
  subgroupBroadcast subgroupShuffle subgroupShuffleXor subgroupShuffleUp subgroupShuffleDown quadBroadcast
  workgroupBarrier storageBarrier textureBarrier
  sampler sampler_comparison
  texture_1d texture_2d texture_2d_array texture_3d texture_cube texture_cube_array texture_multisampled_2d
  texture_depth_2d texture_depth_2d_array texture_depth_cube texture_depth_multisampled_2d texture_external
  texture_storage_1d texture_storage_2d texture_storage_2d_array texture_storage_3d
  rgba8unorm rgba8snorm rgba8uint rgba16sint rgba16float r32uint r32sint r32float rg32float rgba32float bgra8unorm
  textureDimensions textureNumLayers textureNumLevels textureNumSamples
  textureSample textureSampleBias textureSampleLevel textureSampleCompare textureSampleCompareLevel textureGather`
    .trim()
    .split('\n')
    .map(words),
];

/** In these, `$` is what was there, `E` an expression from nearby, `N` a number, `T` a scalar type and `V` a new name. */
const templates = (text) => text.trim().split(/\s*\n\s*|\s+¦\s+/);

export const EXPRESSIONS = templates(`
  ($) ¦ (-$) ¦ (~$) ¦ (!$) ¦ (*&$) ¦ (&$) ¦ T($) ¦ bitcast<T>($) ¦ ($ + $) ¦ ($ - $) ¦ ($ * N) ¦ ($ / N) ¦ ($ % N)
  ($ << N) ¦ ($ >> u32(E)) ¦ ($ / E) ¦ ($ * E) ¦ ($ & E) ¦ min($, E) ¦ clamp($, N, N) ¦ select($, $, bool(E))
  select($, E, true) ¦ (false && $) ¦ (true || $) ¦ ($ && bool(E)) ¦ vec2($).y ¦ vec4($)[E] ¦ vec3($, N, E).zx[N]
  array($, $)[E] ¦ array($, E, $)[N] ¦ array(array($))[0][u32(E)] ¦ mat2x2($, N, E, $)[E][1] ¦ frexp($).fract
  modf($).whole ¦ ldexp($, N) ¦ extractBits($, N, N) ¦ insertBits($, E, N, N) ¦ pow($, N) ¦ mix($, E, N) ¦ $[E] ¦ $.x`);

export const STATEMENTS = templates(`
  { $ } ¦ $ $ ¦ if bool(E) { $ } ¦ if false { $ } ¦ if E < E { $ } else { $ } ¦ if true { } else if bool(E) { $ }
  loop { $ break; } ¦ loop { $ if bool(E) { break; } } ¦ loop { continuing { $ break if bool(E); } } ¦ loop { $ }
  loop { if bool(E) { continue; } $ continuing { break if true; } } ¦ while bool(E) { $ } ¦ while false { $ }
  for (var V = 0; V < N; V++) { $ } ¦ for (var V = E; V > N; V -= N) { $ } ¦ for (var V = 0u; V != u32(E); V += N) { $ }
  switch i32(E) { case 0, 1 { $ } default { } } ¦ switch N { case N { break; } default { $ } }
  switch u32(E) { case 1, default { if bool(E) { break; } $ } } ¦ $ return; ¦ $ return E; ¦ $ break; ¦ $ continue;
  $ discard; ¦ if bool(E) { return; } $ ¦ if bool(E) { break; } $ ¦ if bool(E) { continue; } $ ¦ $ workgroupBarrier();
  $ _ = E; ¦ $ let V = E; ¦ $ const V = E; ¦ $ var V = E; V = E; ¦ $ let V = &E; *V = E; ¦ $ E = E; ¦ $ E += E; ¦ $ E++;
  $ const_assert E == E; ¦ $ var V: array<T, N>; V[E] = T(E); E = V[E]; ¦ @diagnostic(off, derivative_uniformity) { $ }`);

export const TYPES = templates(`
  array<$, N> ¦ array<$, 2> ¦ array<$, E> ¦ array<$> ¦ atomic<$> ¦ vec2<$> ¦ vec3<$> ¦ mat3x3<$> ¦ ptr<function, $>`);

export const DECLARATIONS = templates(`
  override V: T; ¦ override V = E; ¦ const V = E; ¦ var<private> V = E; ¦ var<workgroup> V: array<T, E>; ¦ alias V = E;
  struct V { @size(N) a: T, @align(N) b: E } ¦ fn V() { _ = E; } ¦ const_assert E; ¦ @id(N) override V: T = N;`);

export const ODD_TEXTS = [...'\0\r\v\u0085\u2028\ufeff\u200eé𝑥😀"\\#', '/*', '*/', '//', '__', '0x', '1e', '>>=', '@'];
