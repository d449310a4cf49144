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
  SampleRateShading ClipDistance CullDistance DerivativeControl DrawParameters InterpolationFunction`;

const LOGICAL_ADDRESSING = 0;
/** `Simple`, `GLSL450` and `Vulkan`. */
const MEMORY_MODELS = [0, 1, 3];

/** Names every capability that is missing, and not just the first. */
export function checkCapabilities(instructions: readonly Instruction[]): void {
  const supported = CAPABILITIES.split(/\s+/);
  const nameOf = (instruction: Instruction) => instruction.enumerant('Capability', 0);
  const missing = instructions.filter((each) => each.name === 'Capability' && !supported.includes(nameOf(each)));
  const names = new Set(missing.map((instruction) => `the capability ${nameOf(instruction)}`));
  if (names.size > 0)
    missing[0].fail(`${[...names].join(' and ')} ${names.size > 1 ? 'are' : 'is'} not supported`, 'unsupported');
}

export function checkMemoryModel(instruction: Instruction): void {
  if (instruction.word(0) !== LOGICAL_ADDRESSING) instruction.refuse('an addressing model other than Logical');
  if (!MEMORY_MODELS.includes(instruction.word(1))) instruction.refuse('this memory model');
}
