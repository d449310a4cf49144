/**
 * A sequence of WebGPU calls as data. A call is `{ on, method, given, gives, hostile }`, where `on` and `gives` are the
 * names of objects. Among the arguments in `given`, `{ object }` stands for one of those, `{ odd }` for a value that
 * JSON lacks, and `{ words, seed }` for a `Uint32Array`.
 */
import { ODD_VALUES } from './values.js';

const EDGES = [0, 1, 2, 3, 4, 7, 255, 256, 2048, 8192, 65535, 65536, 2 ** 28, 2 ** 31 - 1, 2 ** 31, 2 ** 32 - 4];
const FAR_EDGES = [2 ** 32 - 1, 2 ** 32, 2 ** 32 + 256, 2 ** 53 - 1, 2 ** 53, -1, -(2 ** 31), 0.5, 1e-40, 3e38, 1e300];
const WRONG_TYPES = [null, true, '', '4', '__proto__', 'constructor', 'all', '\ud800', [], [[]], [1, 2, 3, 4, 5], {}];

/** An object that the script will make, with whatever the generator wants to remember of it. */
class Handle {
  constructor(kind, name, traits) {
    Object.assign(this, traits, { kind, name });
  }

  toJSON() {
    return { object: this.name };
  }
}

const isLeaf = (value) => typeof value !== 'object' || value === null || value instanceof Handle || 'words' in value;

/** Every `[holder, key]` below the value. */
function placesIn(value) {
  return isLeaf(value) ? [] : Object.keys(value).flatMap((key) => [[value, key], ...placesIn(value[key])]);
}

function copyOf(value) {
  if (isLeaf(value)) return value;
  if (Array.isArray(value)) return value.map(copyOf);
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, copyOf(member)]));
}

export class Script {
  calls = [];
  handles = [];
  /** The device that new objects belong to. */
  device;
  #hostility;
  /** By a member's name, the strings that it has had. */
  #words = new Map();

  /** `hostility` is the chance that a call is spoiled. */
  constructor(random, hostility) {
    this.random = random;
    this.#hostility = hostility;
  }

  /** Gives the handle of what the call makes. `on` may also be `'queue'` or `'gpu'`. */
  make(kind, traits, on, method, ...given) {
    const handle = new Handle(kind, `${kind}${this.handles.length}`, { device: this.device, ...traits });
    this.call(on, method, ...given);
    this.calls.at(-1).gives = handle.name;
    this.handles.push(handle);
    return handle;
  }

  call(on, method, ...given) {
    const name = on === 'queue' ? `${this.device.name}.queue` : (on.name ?? on);
    const call = { on: name, method, given: copyOf(given) };
    for (const [holder, key] of placesIn(call.given))
      if (typeof holder[key] === 'string') this.#words.set(key, [...(this.#words.get(key) ?? []), holder[key]]);
    // Without its device a sequence would do nothing.
    if (on !== 'gpu' && this.random.chance(this.#hostility)) this.#spoil(call);
    this.calls.push(call);
  }

  /** Sometimes one of the device's live objects that `fits`, and otherwise what `make` gives. */
  reuse(kind, fits, make) {
    const isUsable = (handle) => handle.kind === kind && handle.device === this.device && !handle.isSpent;
    const fitting = this.handles.filter((handle) => isUsable(handle) && fits(handle));
    return fitting.length > 0 && this.random.chance(0.6) ? this.random.pick(fitting) : make();
  }

  /** Makes an earlier call again, on an object that may since have been ended, finished or destroyed. */
  repeat() {
    const { on, method, given, hostile } = this.random.pick(this.calls);
    if (on !== 'gpu') this.calls.push({ on, method, given, hostile });
  }

  #spoil(call) {
    const { random } = this;
    const places = placesIn(call.given);
    const leaves = places.filter(([holder, key]) => isLeaf(holder[key]));
    if (leaves.length === 0) return;
    call.hostile = true;
    do {
      const [holder, key] = random.pick(random.chance(0.85) ? leaves : places);
      holder[key] = random.chance(0.15) ? this.#wrongType() : this.#wrongValue(holder[key], key);
    } while (random.chance(0.25));
  }

  #wrongType() {
    const { random } = this;
    return random.choose(
      [3, () => ({ odd: random.pick(Object.keys(ODD_VALUES)) })],
      [2, () => random.pick(WRONG_TYPES)],
      [1, () => random.pick(this.handles)],
    );
  }

  #wrongValue(value, key) {
    const { random } = this;
    if (value instanceof Handle) return random.pick(this.handles.filter(({ kind }) => kind === value.kind));
    if (Array.isArray(value)) return random.pick([[], value.slice(1), [...value, ...value]]);
    if (typeof value === 'string' && this.#words.has(key)) return random.pick(this.#words.get(key));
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
