/** What a graph or a WGSL node shows to those that use it. */
import type { Func } from '../../ir/nodes.ts';
import type { Literal, Variable } from '../../ir/values.ts';
import type { Fields, Place } from './place.ts';
import type { SocketType } from './sockets.ts';
import { readConstant, SOCKET_TYPES } from './sockets.ts';

export interface Input {
  readonly type: SocketType;
  /** Without one, the input must be fed. @internal */
  readonly default?: Literal | undefined;
}

export interface Interface {
  readonly inputs: ReadonlyMap<string, Input>;
  readonly outputs: ReadonlyMap<string, SocketType>;
}

/** `func` takes the inputs in order, and gives the only output or a struct of them all. */
export interface Callable extends Interface {
  /** @internal */
  readonly func: Func;
  /** Whether `func` takes the element's index as a last parameter. */
  readonly takesIndex: boolean;
}

export interface List {
  readonly type: SocketType;
  /** @internal */
  readonly variable: Variable;
}

/** What a node's settings may name. */
export interface Library {
  readonly lists: ReadonlyMap<string, List>;
  readonly definitions: ReadonlyMap<string, Callable>;
}

export function readType(socket: Fields, place: Place): SocketType {
  return place.at('field', 'type').choice(socket.type, SOCKET_TYPES);
}

/** Reads each of the things that `owner` holds by name in the field `${kind}s`. */
export function readEach<Result>(
  owner: Fields,
  kind: string,
  place: Place,
  read: (json: unknown, place: Place, name: string) => Result,
): Map<string, Result> {
  const results = new Map<string, Result>();
  for (const [name, json] of place.named(owner, `${kind}s`)) results.set(name, read(json, place.at(kind, name), name));
  return results;
}

export function readInputs(owner: Fields, ownerPlace: Place): Map<string, Input> {
  return readEach(owner, 'input', ownerPlace, (json, place) => {
    const input = place.annotated(json, ['type', 'default']);
    const type = readType(input, place);
    return { type, default: input.default === undefined ? undefined : readConstant(input.default, type, place) };
  });
}

export function readOutputs<Output>(
  owner: Fields,
  place: Place,
  read: (json: unknown, place: Place) => Output,
): Map<string, Output> {
  const outputs = readEach(owner, 'output', place, read);
  return outputs.size > 0 ? outputs : place.fail('there must be at least one output');
}
