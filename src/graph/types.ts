/** The builder's types. They are derived from the table of nodes, and decide as the reader's checker does. */
import type { GraphJson, Notes } from '../readers/graph/format.ts';
import type { List as CheckedList } from '../readers/graph/interface.ts';
import type { InputRow } from '../readers/graph/nodes/definition.ts';
import type { NodeTable } from '../readers/graph/nodes/index.ts';
import type { Setting } from '../readers/graph/settings.ts';
import type { ACCEPTED, SocketType } from '../readers/graph/sockets.ts';

/** These exist only for the type checker. */
declare const carries: unique symbol;
declare const holds: unique symbol;
declare const signature: unique symbol;

/** An input of the graph that is being built, or an output of one of its nodes. */
export interface Socket<Type extends SocketType = SocketType> {
  readonly [carries]: Type;
}

/** An array that is given through `bindings`, for `sample` and `listLength`. */
export interface List<Type extends SocketType = SocketType> {
  readonly [holds]: Type;
}

type Four = [number, number, number, number];

interface Constants {
  bool: boolean;
  int: number;
  float: number;
  vector: readonly [number, number, number];
  color: Readonly<Four>;
  matrix: readonly [...Four, ...Four, ...Four, ...Four];
}

type Accepted<Type extends SocketType> = (typeof ACCEPTED)[Type][number];

export type Constant<Type extends SocketType = SocketType> = Constants[Accepted<Type>];

/** What may be connected to a socket of this type. */
export type Feed<Type extends SocketType = SocketType> = Socket<Accepted<Type>> | Constant<Type>;

type TypeOf<Given> =
  Given extends Socket<infer Type>
    ? Type
    : { [Type in Exclude<SocketType, 'int'>]: Given extends Constants[Type] ? Type : never }[Exclude<
        SocketType,
        'int'
      >];

/** The narrowest of `Offered` that is as wide as all of `Given`, or else the widest. */
type Fit<
  Given,
  Offered,
  Types = ['bool', 'int', 'float', 'vector', 'color', 'matrix'],
  Widest = never,
> = Types extends [infer Type, ...infer Wider]
  ? Type extends Offered
    ? [Exclude<Given, Type>] extends [never]
      ? Type
      : Fit<Exclude<Given, Type>, Offered, Wider, Type>
    : Fit<Exclude<Given, Type>, Offered, Wider, Widest>
  : Widest;

interface Row {
  readonly inputs: Readonly<Record<string, InputRow>>;
  readonly outputs: object;
  readonly settings?: object;
  readonly dataTypes?: readonly SocketType[];
}

type DataTypes<Node extends Row> = NonNullable<Node['dataTypes']>[number];
type Settings<Node extends Row> = NonNullable<Node['settings']>;
type Resolved<Kind, DataType> = Extract<Kind extends 'T' ? DataType : Kind, SocketType>;
type SettingValue<Of> = Of extends Setting<infer Value> ? (Value extends CheckedList ? List : Value) : never;

/** Optional where there is a default. */
type Defaulted<Declared, Values extends Record<keyof Declared, unknown>> = {
  readonly [Name in keyof Declared as Declared[Name] extends { default: unknown } ? never : Name]: Values[Name];
} & { readonly [Name in keyof Declared]?: Values[Name] };

type Feeds<Node extends Row, DataType> = {
  readonly [Name in keyof Node['inputs']]?: Feed<Resolved<Node['inputs'][Name][0], DataType>>;
};

/** A node's inputs and settings, in one object. */
type Arguments<Node extends Row> = Feeds<Node, DataTypes<Node>> &
  Defaulted<Settings<Node>, { [Name in keyof Settings<Node>]: SettingValue<Settings<Node>[Name]> }> & {
    readonly dataType?: DataTypes<Node>;
  };

type GenericTypes<Node extends Row, Given> = {
  [Name in keyof Given & keyof Node['inputs']]: Node['inputs'][Name][0] extends 'T' ? TypeOf<Given[Name]> : never;
}[keyof Given & keyof Node['inputs']];

type DataTypeOf<Node extends Row, Given> = Given extends { dataType: infer Type }
  ? Type
  : [GenericTypes<Node, Given>] extends [never]
    ? 'float'
    : Fit<GenericTypes<Node, Given>, DataTypes<Node>>;

/** Refuses unknown names, and `T` sockets whose feeds do not go together. */
type Agreeing<Node extends Row, Given> = NoInfer<
  Feeds<Node, DataTypeOf<Node, Given>> & Record<Exclude<keyof Given, keyof Arguments<Node>>, never>
>;

/** A node whose only output is `value` gives that socket itself. */
type Results<Outputs, DataType> = Outputs extends { value: infer Kind }
  ? Socket<Resolved<Kind, DataType>>
  : { readonly [Name in keyof Outputs]: Socket<Resolved<Outputs[Name], DataType>> };

export interface NodeOptions extends Notes {
  /** The node's name in the JSON and in errors. By default, its type and a number. */
  readonly name?: string;
}

type NodeFunction<Node extends Row> = (<const Given extends Arguments<Node>>(
  given: Given & Agreeing<Node, Given>,
  options?: NodeOptions,
) => Results<Node['outputs'], DataTypeOf<Node, Given>>) &
  (keyof Node['inputs'] | keyof Settings<Node> extends never ? () => Results<Node['outputs'], never> : unknown);

export type InputDeclaration =
  SocketType | { [Type in SocketType]: Notes & { readonly type: Type; readonly default?: Constant<Type> } }[SocketType];

export type InputDeclarations = Readonly<Record<string, InputDeclaration>>;
export type SocketTypes = Readonly<Record<string, SocketType>>;

type DeclaredType<Declared> = Extract<Declared extends { type: infer Type } ? Type : Declared, SocketType>;

export type Sockets<Declared> = { readonly [Name in keyof Declared]: Socket<DeclaredType<Declared[Name]>> };
export type Lists<Declared extends SocketTypes> = { readonly [Name in keyof Declared]: List<Declared[Name]> };

/** The types of the outputs that a graph's function returns. A lone one is named `value`. */
export type OutputTypes<Returned> = Returned extends Feed
  ? { value: TypeOf<Returned> }
  : { [Name in keyof Returned]: TypeOf<Returned[Name]> };

/** A graph's JSON, which remembers the types of its sockets. */
export interface Graph<Inputs = InputDeclarations, Outputs = SocketTypes> extends GraphJson {
  readonly [signature]: { readonly inputs: Inputs; readonly outputs: Outputs };
}

/** The type checker cannot know a stored graph's sockets, so it lets them connect to anything. The reader knows. */
export type StoredGraph = Graph<InputDeclarations, Readonly<Record<string, never>>>;

type Connections<Inputs> = Defaulted<Inputs, { [Name in keyof Inputs]: Feed<DeclaredType<Inputs[Name]>> }>;

/** Refuses an output that cannot feed an input of its name. */
type Repeatable<Inputs, Outputs> = {
  [Name in keyof Outputs]: Name extends keyof Inputs ? Accepted<DeclaredType<Inputs[Name]>> : never;
};

/** The nodes whose sockets depend on a list or on another graph. */
interface DependentNodes {
  sample<Type extends SocketType>(
    given: Arguments<NodeTable['sample']> & { readonly list: List<Type> },
    options?: NodeOptions,
  ): Socket<Type>;
  call<Inputs, Outputs>(
    definition: Graph<Inputs, Outputs>,
    inputs: NoInfer<Connections<Inputs>>,
    options?: NodeOptions,
  ): Sockets<Outputs>;
  repeat<Inputs, Outputs extends Repeatable<Inputs, Outputs>>(
    definition: Graph<Inputs, Outputs>,
    inputs: NoInfer<Connections<Omit<Inputs, 'iteration'>>> & Feeds<NodeTable['repeat'], never>,
    options?: NodeOptions,
  ): Sockets<{ [Name in keyof Outputs]: Outputs[Name] extends never ? never : Inputs[Name & keyof Inputs] }>;
}

/** A function for each type of node, which adds one to the graph that is being built. */
export type Nodes = {
  readonly [Type in Exclude<keyof NodeTable, keyof DependentNodes>]: NodeFunction<NodeTable[Type]>;
} & DependentNodes;
