/** The table of nodes as plain data, from which an editor can make its palette. */
import type { SocketKind } from '../readers/graph/nodes/definition.ts';
import { nodeTable } from '../readers/graph/nodes/index.ts';
import type { Schema } from '../readers/graph/settings.ts';
import type { SocketType, SocketValue } from '../readers/graph/sockets.ts';
import { mapValues } from './definitions.ts';

export interface InputType {
  /** `T` is the node's data type. */
  readonly type: SocketKind;
  /** `index` is the element's. */
  readonly default: SocketValue | 'index';
}

export interface NodeType {
  readonly summary: string;
  readonly inputs: Readonly<Record<string, InputType>>;
  readonly outputs: Readonly<Record<string, SocketKind>>;
  /** What `T` may be. */
  readonly dataTypes: readonly SocketType[];
  readonly settings: Readonly<Record<string, { readonly schema: Schema; readonly default: unknown }>>;
}

export function nodeTypes(): Record<string, NodeType> {
  const types = mapValues(Object.fromEntries(nodeTable()), (row) => ({
    summary: row.summary,
    inputs: mapValues(row.inputs, ([type, value]) => ({ type, default: value })),
    outputs: row.outputs,
    dataTypes: row.dataTypes ?? [],
    settings: mapValues(row.settings ?? {}, (setting) => ({ schema: setting.schema, default: setting.default })),
  }));
  // The caller's copy is its own to change.
  return JSON.parse(JSON.stringify(types)) as Record<string, NodeType>;
}
