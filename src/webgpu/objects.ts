/**
 * Each object of the API is two. The public one, named as in WebGPU, converts its arguments and holds what the
 * specification puts on the content timeline. The inner one validates and acts, and is what other objects refer to.
 */
import type { Device } from './device.ts';
import { refuse } from './errors.ts';
import { toLabel } from './webidl.ts';

export function nameOf(kind: string, label: string): string {
  return label === '' ? `the ${kind}` : `the ${kind} '${label}'`;
}

export class DeviceObject {
  readonly device: Device;
  /** What messages call it. */
  readonly kind: string;
  label: string;

  constructor(device: Device, kind: string, label: string) {
    this.device = device;
    this.kind = kind;
    this.label = label;
  }

  get name(): string {
    return nameOf(this.kind, this.label);
  }
}

/** Stands for an object whose creation failed. Whatever is made from it fails too. */
export class Invalid extends DeviceObject {
  readonly reason: string;

  constructor(device: Device, kind: string, label: string, reason: string) {
    super(device, kind, label);
    this.reason = reason;
  }
}

/** The object, if it is valid to use with the device. */
export function usable<T extends DeviceObject>(object: T | Invalid, device: Device): T {
  if (object instanceof Invalid) refuse(`${object.name} is invalid (${object.reason})`);
  if (object.device !== device) refuse(`${object.name} belongs to another device`);
  return object;
}

export let innerOf: <T extends DeviceObject>(object: GPUObjectBase<T>) => T;

export class GPUObjectBase<T extends DeviceObject> implements globalThis.GPUObjectBase {
  readonly #inner: T;

  static {
    innerOf = (object) => object.#inner;
  }

  constructor(inner: T) {
    if (!(inner instanceof DeviceObject)) throw new TypeError('Illegal constructor');
    this.#inner = inner;
  }

  get label(): string {
    return this.#inner.label;
  }

  set label(label: string) {
    this.#inner.label = toLabel(label);
  }
}

/** WebIDL's conversion to an interface, giving the inner object. */
export function toInner<T extends DeviceObject>(
  value: unknown,
  name: string,
  type: abstract new (...parameters: never[]) => GPUObjectBase<T>,
): T {
  if (value instanceof type) return innerOf(value);
  throw new TypeError(`${name} must be a ${type.name}`);
}
