/** What a module may ask for. */
import type { Instruction } from './binary.ts';

const CAPABILITIES = `Matrix Shader Linkage VulkanMemoryModel VulkanMemoryModelDeviceScope Float16 Float64 Int8 Int16 Int64
  StorageBuffer16BitAccess UniformAndStorageBuffer16BitAccess StoragePushConstant16 StorageInputOutput16
  StorageBuffer8BitAccess UniformAndStorageBuffer8BitAccess StoragePushConstant8
  UniformBufferArrayDynamicIndexing StorageBufferArrayDynamicIndexing
  SampledImageArrayDynamicIndexing StorageImageArrayDynamicIndexing
  GroupNonUniform GroupNonUniformVote GroupNonUniformArithmetic GroupNonUniformBallot GroupNonUniformShuffle
  GroupNonUniformShuffleRelative GroupNonUniformClustered GroupNonUniformQuad
  Sampled1D Image1D SampledRect ImageRect SampledBuffer ImageBuffer SampledCubeArray ImageCubeArray ImageMSArray
  StorageImageMultisample StorageImageExtendedFormats StorageImageReadWithoutFormat StorageImageWriteWithoutFormat
  ImageGatherExtended ImageQuery MinLod
  Int64Atomics SampleRateShading ClipDistance CullDistance DerivativeControl DrawParameters InterpolationFunction
  DemoteToHelperInvocation Geometry`;

const KERNEL_CAPABILITIES = `Kernel Addresses Linkage GenericPointer Vector16 Float16Buffer Float16 Float64 Int8 Int16 Int64
  Int64Atomics Groups ExpectAssumeKHR ImageBasic ImageReadWrite LiteralSampler Sampled1D Image1D SampledBuffer
  ImageBuffer`;

const OPENCL_MEMORY_MODEL = 2;
const VULKAN_MEMORY_MODEL = 3;
/** The others are `Simple` and `GLSL450`. */
const MEMORY_MODELS = [0, 1, VULKAN_MEMORY_MODEL];

export function isVulkanMemoryModel(instruction: Instruction): boolean {
  return instruction.name === 'MemoryModel' && instruction.word(1) === VULKAN_MEMORY_MODEL;
}

/** Names every capability that is missing, and not just the first. */
export function checkCapabilities(instructions: readonly Instruction[], isKernel: boolean): void {
  const supported = (isKernel ? KERNEL_CAPABILITIES : CAPABILITIES).split(/\s+/);
  const nameOf = (instruction: Instruction) => instruction.enumerant('Capability', 0);
  const missing = instructions.filter((each) => each.name === 'Capability' && !supported.includes(nameOf(each)));
  const names = new Set(missing.map((instruction) => `the capability ${nameOf(instruction)}`));
  if (names.size > 0)
    missing[0].fail(`${[...names].join(' and ')} ${names.size > 1 ? 'are' : 'is'} not supported`, 'unsupported');
}

export function checkMemoryModel(instructions: readonly Instruction[], isKernel: boolean): void {
  const models = instructions.filter(({ name }) => name === 'MemoryModel');
  const model = models.at(0) ?? instructions[instructions.length - 1].fail('the module has no memory model');
  models.at(1)?.fail('the module has a second memory model');
  const [allowed, memory] = [isKernel ? ['Physical32', 'Physical64'] : ['Logical'], model.word(1)];
  if (!allowed.includes(model.enumerant('AddressingModel', 0)))
    model.refuse(`an addressing model other than ${allowed.join(' or ')}`);
  if (isKernel ? memory !== OPENCL_MEMORY_MODEL : !MEMORY_MODELS.includes(memory)) model.refuse('this memory model');
}
