/** The arguments of a piglit test that are images or samplers. */
import { Argument } from './arguments.js';

const IMAGE = /^(\d+)\s+image\s+(\S+)\s+(.*?)\s+(image_type\s.*?)(\s+tolerance\s.*)?$/;
const SAMPLER = /^(\d+)\s+sampler\s+(.*)$/;

const ENCODINGS = { SIGNED_INT: 'sint', UNSIGNED_INT: 'uint', UNORM_INT: 'unorm', SNORM_INT: 'snorm' };
const FLOATS = { FLOAT: '32float', HALF_FLOAT: '16float' };
const ADDRESS_MODES = {
  NONE: 'none',
  CLAMP_TO_EDGE: 'clamp-to-edge',
  CLAMP: 'clamp-to-border',
  REPEAT: 'repeat',
  MIRRORED_REPEAT: 'mirror-repeat',
};

const settingsIn = (text) => Object.fromEntries([...text.matchAll(/(\w+)\s+(\w+)/g)].map((match) => match.slice(1)));

function formatOf({ image_channel_order: order, image_channel_data_type: type }) {
  const [, encoding, bits] = /^(\D+)(\d*)$/.exec(type);
  return order.toLowerCase() + (FLOATS[type] ?? bits + ENCODINGS[encoding]);
}

/** Its texels are listed, and compared, as a buffer's elements are. */
class ImageArgument extends Argument {
  #shape;

  constructor(index, type, values, settings, tolerance = '') {
    const [width, height] = [settings.image_width, settings.image_height].map(Number);
    super(`${index} buffer ${type}[${width * height}] ${values}${tolerance}`);
    this.#shape = { width, height, format: formatOf(settings) };
  }

  holding(data) {
    return { ...this.#shape, data };
  }
}

function samplerArgument(index, { normalized_coords: normalized, addressing_mode: mode, filter_mode: filter }) {
  const sampler = {
    normalizedCoords: normalized === '1',
    addressMode: ADDRESS_MODES[mode],
    filter: filter.toLowerCase(),
  };
  return { index: Number(index), bytes: () => undefined, holding: () => sampler };
}

export function readArgument(line) {
  const [image, sampler] = [IMAGE.exec(line), SAMPLER.exec(line)];
  if (image) return new ImageArgument(image[1], image[2], image[3], settingsIn(image[4]), image[5]);
  return sampler ? samplerArgument(sampler[1], settingsIn(sampler[2])) : new Argument(line);
}
