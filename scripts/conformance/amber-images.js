/** Amber's images and samplers, as the library takes them. */
import { dataType } from './amber-data.js';

const VULKAN_FORMAT = /^R(\d+)((?:[GBA]\d+)*)_(UNORM|SNORM|UINT|SINT|SFLOAT)$/;
const ENCODINGS = { float: 'float', signed: 'sint', unsigned: 'uint' };
const SCALAR_NAMES = { unorm: 'uint', uint: 'uint', snorm: 'int', sint: 'int', float: 'float' };
const ADDRESS_MODES = { repeat: 'repeat', mirrored_repeat: 'mirror-repeat', clamp_to_edge: 'clamp-to-edge' };

const formatOf = (channels, bits, encoding) => `${'rgba'.slice(0, channels)}${bits}${encoding}`;

/** A data type or a Vulkan format, such as `R8G8B8A8_UNORM`, with the `format` that WebGPU would call it. */
export function texelType(name) {
  const [, bits, others, suffix] = VULKAN_FORMAT.exec(name) ?? [];
  if (!bits) {
    const type = dataType(name);
    return { ...type, format: formatOf(type.rows, type.scalar.bits, ENCODINGS[type.scalar.family]) };
  }
  const [channels, encoding] = [others.split(/[GBA]/).length, suffix.replace('SFLOAT', 'FLOAT').toLowerCase()];
  const scalar = `${SCALAR_NAMES[encoding]}${bits}`;
  return {
    ...dataType(channels > 1 ? `vec${channels}<${scalar}>` : scalar),
    format: formatOf(channels, bits, encoding),
  };
}

/** `option(keyword)` gives the word after that keyword in the declaration. A plain buffer has no extent. */
export function extentOf(option) {
  const [width, height, depthOrArrayLayers, sampleCount] = ['WIDTH', 'HEIGHT', 'DEPTH', 'SAMPLES'].map((keyword) =>
    Number(option(keyword) ?? 1),
  );
  return option('WIDTH') && { width, height, depthOrArrayLayers, sampleCount };
}

export function textureOf({ type, extent }, data) {
  return { data, format: type.format, ...(extent ?? { width: data.length / type.stride }) };
}

/** Amber's OpenCL samplers are Vulkan's, with normalised coordinates. */
export function samplerOf(option, isForOpenCl) {
  const [addressModeU, addressModeV, addressModeW] = [...'UVW'].map(
    (axis) => ADDRESS_MODES[option(`ADDRESS_MODE_${axis}`) ?? 'repeat'],
  );
  const [magFilter, minFilter] = [option('MAG_FILTER'), option('MIN_FILTER')];
  if (isForOpenCl) return { addressMode: addressModeU, filter: magFilter };
  const [lodMinClamp, lodMaxClamp] = [Number(option('MIN_LOD') ?? 0), Number(option('MAX_LOD') ?? 1)];
  return { addressModeU, addressModeV, addressModeW, magFilter, minFilter, lodMinClamp, lodMaxClamp };
}
