/** The form of a row in the table of nodes. */
import type { Builder } from '../../../ir/builder.ts';
import type { Value } from '../../../ir/nodes.ts';
import type { Interface } from '../interface.ts';
import type { Place } from '../place.ts';
import type { Setting } from '../settings.ts';
import type { SocketType, SocketValue } from '../sockets.ts';

/** The sockets marked `T` share the node's data type. */
export type SocketKind = SocketType | 'T';

/** A kind and a default, where `index` is the element's. */
export type InputRow = readonly [SocketKind, SocketValue | 'index'];

type Rows<Row> = Readonly<Record<string, Row>>;

type ValuesOf<Settings> = {
  readonly [Name in keyof Settings]: Settings[Name] extends Setting<infer Value> ? Value : never;
};

export interface EmitContext<Settings> {
  readonly settings: Settings;
  readonly dataType: SocketType;
  /** The element's index, as an int. */
  readonly index: () => Value;
  /** Computes one of the row's `arms` here, with all that only it needs. */
  readonly arm: (name: string) => Value;
}

export interface NodeDefinition<
  Inputs extends Rows<InputRow> = Rows<InputRow>,
  Outputs extends Rows<SocketKind> = Rows<SocketKind>,
  Settings extends Rows<Setting> = Rows<Setting>,
  DataType extends SocketType = SocketType,
> {
  readonly summary: string;
  readonly inputs: Inputs;
  readonly outputs: Outputs;
  readonly settings?: Settings;
  /** What `T` may be, from the narrowest to the widest. */
  readonly dataTypes?: readonly DataType[];
  /** The inputs that are computed only when `emit` asks for them. */
  readonly arms?: readonly string[];
  /** Further sockets, which the settings decide. */
  sockets?(settings: ValuesOf<Settings>, place: Place): Interface;
  /** Gives the outputs in order. @internal */
  emit(
    builder: Builder,
    inputs: Readonly<Record<keyof Inputs, Value>> & Rows<Value>,
    context: EmitContext<ValuesOf<Settings>>,
  ): Value | Value[];
}

/** Keeps a row's exact type, from which the builder's types are derived. */
export function node<
  const Inputs extends Rows<InputRow>,
  const Outputs extends Rows<SocketKind>,
  Settings extends Rows<Setting> = Record<never, never>,
  const DataType extends SocketType = never,
>(row: NodeDefinition<Inputs, Outputs, Settings, DataType>): NodeDefinition<Inputs, Outputs, Settings, DataType> {
  return row;
}

/** The data types of maths that is done on each component. */
export const FLOATS = ['float', 'vector', 'color'] as const;
