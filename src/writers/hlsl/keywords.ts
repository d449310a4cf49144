/** The words that HLSL keeps for itself, and the intrinsics that a name would hide or overload. */
import { amongWords } from '../text/words.ts';

const isWord = amongWords(`
  asm asm_fragment auto bool break case catch cbuffer centroid char class column_major compile compile_fragment const
  const_cast continue decl default delete discard do double dynamic_cast else enum explicit export extern false for
  friend fxgroup globallycoherent goto groupshared if in indices inline inout interface layout line lineadj linear
  long matrix mutable namespace new nointerpolation noperspective nullptr operator out packoffset pass payload
  pixelfragment pixelshader point precise primitives private protected public register reinterpret_cast return
  row_major sample sampler sampler_state shared short signed sizeof snorm stateblock stateblock_state static
  static_cast string struct switch tbuffer technique technique10 technique11 template texture this throw triangle
  triangleadj true try typedef typeid typename uniform union unorm unsigned using vector vertexfragment vertexshader
  vertices virtual void volatile while alignas alignof constexpr decltype noexcept static_assert thread_local wchar_t
  defined NULL Technique Pass Sampler Texture String Vector Matrix PixelShader VertexShader GeometryShader HullShader
  DomainShader ComputeShader BlendState DepthStencilState DepthStencilView RasterizerState RenderTargetView
  SamplerState SamplerComparisonState InputPatch OutputPatch PointStream LineStream TriangleStream ConstantBuffer
  TextureBuffer SubpassInput SubpassInputMS RayDesc RayQuery RaytracingAccelerationStructure
  BuiltInTriangleIntersectionAttributes ResourceDescriptorHeap SamplerDescriptorHeap vk VULKAN
  abort abs acos all and any asdouble asfloat asfloat16 asin asint asint16 asuint asuint16 atan atan2 ceil clamp clip
  cos cosh countbits cross ddx ddx_coarse ddx_fine ddy ddy_coarse ddy_fine degrees determinant distance dot dot2add
  dst errorf exp exp2 f16tof32 f32tof16 faceforward firstbithigh firstbitlow floor fma fmod frac frexp fwidth
  isfinite isinf isnan ldexp length lerp lit log log10 log2 mad max min modf msad4 mul noise normalize or pow printf
  radians rcp reflect refract reversebits round rsqrt saturate select sign sin sincos sinh smoothstep sqrt step tan
  tanh transpose trunc IsHelperLane NonUniformResourceIndex`);

const NUMERIC_TYPE =
  /^(bool|dword|half|double|(min1[026])?(u?int|float)|(u?int|float)(8|16|32|64)_t)([1-4](x[1-4])?)?$/;
const RESOURCE_TYPE =
  /^(RW|Append|Consume|RasterizerOrdered)?((ByteAddress|Structured)?Buffer|Texture(\dD|Cube)(MS)?(Array)?)$/;
const FAMILY =
  /^((sampler|texture|tex)(\dD|CUBE)[a-z]*$|(Wave|Quad)(Active|Read|Prefix|Get|Is)|Interlocked|(Group|Device|All)MemoryBarrier|GL_)/;

export const isReserved = (name: string): boolean =>
  isWord(name) || NUMERIC_TYPE.test(name) || RESOURCE_TYPE.test(name) || FAMILY.test(name);
