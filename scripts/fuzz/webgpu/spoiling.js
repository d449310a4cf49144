/** Puts hostile values and untimely calls into a valid sequence. */
import { ODD_VALUES } from './values.js';

const EDGES = [0, 1, 2, 3, 4, 7, 255, 256, 2048, 8192, 65535, 65536, 2 ** 28, 2 ** 31 - 1, 2 ** 31, 2 ** 32 - 4];
const FAR_EDGES = [2 ** 32 - 1, 2 ** 32, 2 ** 32 + 256, 2 ** 53 - 1, 2 ** 53, -1, -(2 ** 31), 0.5, 1e-40, 3e38, 1e300];
const WRONG_TYPES = [null, true, '', '4', '__proto__', 'constructor', 'all', '\ud800', [], [[]], [1, 2, 3, 4, 5], {}];

/** By the kind of object, calls that may come at a bad time. */
const ACCIDENTS = {
  buffer: [['destroy'], ['destroy'], ['unmap'], ['mapAsync', 1], ['mapAsync', 2], ['getMappedRange']],
  texture: [['destroy'], ['createView']],
  querySet: [['destroy']],
  device: [['destroy'], ['popErrorScope']],
  module: [['getCompilationInfo']],
  encoder: [['finish'], ['beginComputePass'], ['pushDebugGroup', 'group'], ['popDebugGroup']],
  computePass: [['end'], ['setBindGroup', 0, null], ['insertDebugMarker', 'marker']],
  renderPass: [['end'], ['setVertexBuffer', 0, null], ['executeBundles', []], ['endOcclusionQuery']],
  bundleEncoder: [['finish'], ['setBindGroup', 0, null]],
};

const kindOf = (name) => name.replace(/\d+$/, '');
const isLeaf = (value) => typeof value !== 'object' || value === null || 'object' in value || 'words' in value;

/** Every `[holder, key]` below the value. */
function placesIn(value) {
  return isLeaf(value) ? [] : Object.keys(value).flatMap((key) => [[value, key], ...placesIn(value[key])]);
}

class Spoiler {
  calls = [];
  #random;
  /** Of the objects that have been made so far. */
  #names = [];
  /** Every `[holder, key]` in the sequence that has a string. */
  #texts;

  constructor(random, calls) {
    this.#random = random;
    this.#texts = calls
      .flatMap(({ given }) => placesIn(given))
      .filter(([holder, key]) => typeof holder[key] === 'string');
  }

  add(call, hostility) {
    const random = this.#random;
    // Without its device a sequence would do nothing.
    const spoils = call.on !== 'gpu' && call.given.length > 0 && random.chance(hostility);
    this.calls.push(spoils ? this.#spoiled(call) : call);
    if (call.gives) this.#names.push(call.gives);
    if (random.chance(hostility / 3)) this.calls.push(random.chance(0.5) ? this.#repetition() : this.#accident());
  }

  /** An earlier call again, on an object that may since have been ended, finished or destroyed. */
  #repetition() {
    const call = this.#random.pick(this.calls);
    return call.on === 'gpu' ? this.#accident() : { ...call, gives: undefined };
  }

  #accident() {
    const on = this.#random.pick(this.#names.filter((name) => kindOf(name) in ACCIDENTS).slice(-12));
    const [method, ...given] = this.#random.pick(ACCIDENTS[kindOf(on)]);
    return { on, method, given };
  }

  #spoiled(call) {
    const random = this.#random;
    const given = structuredClone(call.given);
    const places = placesIn(given);
    const leaves = places.filter(([holder, key]) => isLeaf(holder[key]));
    do {
      const [holder, key] = random.pick(leaves.length > 0 && random.chance(0.85) ? leaves : places);
      holder[key] = random.chance(0.15) ? this.#wrongType() : this.#wrongValue(holder[key], key);
    } while (random.chance(0.25));
    return { ...call, given, isSpoiled: true };
  }

  #wrongType() {
    const random = this.#random;
    return random.choose(
      [3, () => ({ odd: random.pick(Object.keys(ODD_VALUES)) })],
      [2, () => random.pick(WRONG_TYPES)],
      [1, () => ({ object: random.pick(this.#names) })],
    );
  }

  #wrongValue(value, key) {
    const random = this.#random;
    if (value?.object)
      return { object: random.pick(this.#names.filter((name) => kindOf(name) === kindOf(value.object))) };
    if (Array.isArray(value)) return random.pick([[], value.slice(1), [...value, ...value]]);
    if (typeof value === 'string') return random.pick(this.#texts.filter(([, other]) => other === key))?.[0][key];
    if (typeof value === 'boolean') return !value;
    if (typeof value !== 'number') return this.#wrongType();
    return random.choose(
      [4, () => value + random.pick([-256, -4, -1, 1, 1, 2, 4, 256])],
      [1, () => value * 2],
      [3, () => random.pick(EDGES)],
      [2, () => random.pick(FAR_EDGES)],
    );
  }
}

export function spoil(random, calls) {
  const spoiler = new Spoiler(random, calls);
  const hostility = random.pick([2, 4, 8, 20]) / calls.length;
  for (const call of calls) spoiler.add(call, hostility);
  return spoiler.calls;
}
