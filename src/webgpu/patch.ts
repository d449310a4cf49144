/** Changes to the browser's own objects. */

export type Method<Receiver> = (this: Receiver, ...given: unknown[]) => unknown;

/** The prototype of a global class, which a page has and a worker or Node may not. */
export function prototypeOf(name: string): object | undefined {
  const type: unknown = Reflect.get(globalThis, name);
  return typeof type === 'function' ? (type.prototype as object) : undefined;
}

/** Does nothing where there is no such method. */
export function wrapMethod<Receiver>(
  owner: object | undefined,
  name: string,
  wrap: (original: Method<Receiver>) => Method<Receiver>,
): void {
  const original: unknown = owner && Reflect.get(owner, name);
  if (owner && typeof original === 'function') define(owner, name, wrap(original as Method<Receiver>));
}

/** Assignment would fail where the name has a getter and no setter, as `navigator.gpu` has. */
export function define(target: object, name: string | symbol, value: unknown): void {
  Object.defineProperty(target, name, { value, configurable: true, writable: true });
}
