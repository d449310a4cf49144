/**
 * A sequence of WebGPU calls as data. A call is `{ on, method, given, gives, isSpoiled }`, where `on` and `gives` are
 * the names of objects. Among the arguments in `given`, `{ object }` stands for one of those, `{ odd }` for a value that
 * JSON lacks, and `{ words, seed }` for a `Uint32Array`.
 */

/** An object that the script will make, with whatever the generator wants to remember of it. */
class Handle {
  constructor(kind, name, traits) {
    Object.assign(this, traits, { kind, name });
  }

  toJSON() {
    return { object: this.name };
  }
}

export class Script {
  calls = [];
  handles = [];
  /** The device that new objects belong to. */
  device;

  constructor(random) {
    this.random = random;
  }

  /** Gives the handle of what the call makes. */
  make(kind, traits, on, method, ...given) {
    const handle = new Handle(kind, `${kind}${this.handles.length}`, { device: this.device, ...traits });
    this.call(on, method, ...given);
    this.calls.at(-1).gives = handle.name;
    this.handles.push(handle);
    return handle;
  }

  /** `on` is a handle, `'queue'` or `'gpu'`. */
  call(on, method, ...given) {
    this.calls.push({ on: on === 'queue' ? `${this.device.name}.queue` : (on.name ?? on), method, given });
  }

  /** Sometimes one of the device's live objects that `fits`, and otherwise what `make` gives. */
  reuse(kind, fits, make) {
    const isUsable = (handle) => handle.kind === kind && handle.device === this.device && !handle.isSpent;
    const fitting = this.handles.filter((handle) => isUsable(handle) && fits(handle));
    return fitting.length > 0 && this.random.chance(0.6) ? this.random.pick(fitting) : make();
  }
}
