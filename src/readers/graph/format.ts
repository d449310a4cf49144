/** Version 1 of the JSON form. Users store it, so it may gain nodes and optional fields, but nothing here may change. */
import type { SocketType, SocketValue } from './sockets.ts';

export const VERSION = 1;

/** What any part of a graph may carry. Heddle ignores both. */
export interface Notes {
  readonly description?: string;
  /** An editor's own data, such as a node's place on the canvas. */
  readonly editor?: unknown;
}

/** Where a socket gets its value: a constant, an input of the enclosing graph, or an output of a node. */
export type FeedJson = SocketValue | { readonly input: string } | { readonly node: string; readonly socket: string };

export interface SocketJson extends Notes {
  readonly type: SocketType;
}

export interface InputJson extends SocketJson {
  readonly default?: SocketValue;
}

export interface OutputJson extends Notes {
  /** By default, that of `value`. */
  readonly type?: SocketType;
  readonly value: FeedJson;
}

export interface NodeJson extends Notes {
  readonly type: string;
  readonly inputs?: Readonly<Record<string, FeedJson>>;
  readonly settings?: Readonly<Record<string, unknown>>;
}

export interface BodyJson extends Notes {
  readonly inputs?: Readonly<Record<string, InputJson>>;
  readonly nodes?: Readonly<Record<string, NodeJson>>;
  readonly outputs: Readonly<Record<string, OutputJson>>;
}

export interface WgslJson extends Notes {
  readonly wgsl: string;
  /** The function in `wgsl` that is the node. */
  readonly function: string;
  readonly inputs?: Readonly<Record<string, InputJson>>;
  readonly outputs: Readonly<Record<string, SocketJson>>;
}

export interface GraphJson extends BodyJson {
  readonly $schema?: string;
  readonly version: typeof VERSION;
  /** The function's name, by default `main`. */
  readonly name?: string;
  readonly lists?: Readonly<Record<string, SocketJson>>;
  /** What `call` and `repeat` nodes refer to, from the graph and from each other. */
  readonly definitions?: Readonly<Record<string, BodyJson | WgslJson>>;
}
