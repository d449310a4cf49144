/** One graph's JSON to nodes whose sockets are all typed and fed, in an order in which they can be computed. */
import type { Literal } from '../../ir/values.ts';
import type { Input, Interface, Library } from './interface.ts';
import { readEach, readInputs, readOutputs, readType } from './interface.ts';
import type { InputRow, NodeDefinition, SocketKind } from './nodes/definition.ts';
import { nodeTable } from './nodes/index.ts';
import { orderNames } from './order.ts';
import type { Fields, Place } from './place.ts';
import { isRecord, quoted } from './place.ts';
import type { SocketType } from './sockets.ts';
import { checkConversion, literalOf, readConstant, SOCKET_TYPES, typeOfConstant } from './sockets.ts';

type Link = { readonly type: SocketType } & (
  | { readonly kind: 'input'; readonly name: string }
  | { readonly kind: 'node'; readonly node: CheckedNode; readonly socket: string }
);

export type Origin = { readonly type: SocketType } & (
  Link | { readonly kind: 'index' } | { readonly kind: 'constant'; readonly literal: Literal }
);

/** A socket of this type, and where its value comes from. */
export interface Feed {
  readonly type: SocketType;
  readonly origin: Origin;
}

export interface CheckedNode {
  readonly name: string;
  readonly place: Place;
  readonly definition: NodeDefinition;
  readonly settings: Fields;
  readonly dataType: SocketType;
  readonly inputs: ReadonlyMap<string, Feed>;
  readonly outputs: ReadonlyMap<string, SocketType>;
}

export interface CheckedGraph {
  readonly inputs: ReadonlyMap<string, Input>;
  readonly nodes: readonly CheckedNode[];
  readonly outputs: ReadonlyMap<string, Feed>;
}

interface UncheckedNode {
  readonly place: Place;
  readonly definition: NodeDefinition;
  readonly inputs: ReadonlyMap<string, unknown>;
  readonly settings: ReadonlyMap<string, unknown>;
}

export const DATA_TYPE = 'dataType';

function readNode(json: unknown, place: Place): UncheckedNode {
  const node = place.annotated(json, ['type', 'inputs', 'settings']);
  const type = place.text(node, 'type');
  const definition = nodeTable().get(type) ?? place.fail(`there is no type of node '${type}'`);
  return { place, definition, inputs: place.named(node, 'inputs'), settings: place.named(node, 'settings') };
}

const linkedNode = (feed: unknown) => (isRecord(feed) && typeof feed.node === 'string' ? [feed.node] : []);

function orderNodes(nodes: ReadonlyMap<string, UncheckedNode>): string[] {
  const needs = new Map([...nodes].map(([name, { inputs }]) => [name, [...inputs.values()].flatMap(linkedNode)]));
  return orderNames(needs, (cycle) => {
    const { place, inputs } = nodes.get(cycle[0]) as UncheckedNode;
    const [[socket]] = [...inputs].filter(([, feed]) => linkedNode(feed).includes(cycle[1 % cycle.length]));
    return place.at('input', socket).fail(`the link closes a cycle through ${quoted(cycle)}`);
  });
}

export function settingNames({ settings = {}, dataTypes }: NodeDefinition): string[] {
  return [...Object.keys(settings), ...(dataTypes ? [DATA_TYPE] : [])];
}

function readSettings({ place, definition, settings }: UncheckedNode, library: Library): Fields {
  const known = settingNames(definition);
  for (const name of settings.keys()) if (!known.includes(name)) place.unknown('setting', name, known);
  const values = Object.entries(definition.settings ?? {}).map(([name, setting]) => {
    const json = settings.has(name) ? settings.get(name) : setting.default;
    return [name, setting.read(json, place.at('setting', name), library)] as const;
  });
  return Object.fromEntries(values);
}

function constantFeed(type: SocketType, literal: Literal): Feed {
  return { type, origin: { kind: 'constant', type, literal } };
}

function defaultFeed(type: SocketType, [, value]: InputRow): Feed {
  return value === 'index' ? { type, origin: { kind: 'index', type } } : constantFeed(type, literalOf(value, type));
}

class GraphChecker {
  readonly #inputs: ReadonlyMap<string, Input>;
  readonly #library: Library;
  readonly nodes = new Map<string, CheckedNode>();

  constructor(inputs: ReadonlyMap<string, Input>, library: Library) {
    this.#inputs = inputs;
    this.#library = library;
  }

  /** The nodes that feed it have been added. */
  add(name: string, node: UncheckedNode): void {
    const { definition, place } = node;
    const settings = readSettings(node, this.#library);
    const further = definition.sockets?.(settings, place);
    const dataType = this.#dataType(node);
    const typeOf = (kind: SocketKind) => (kind === 'T' ? dataType : kind);
    const inputs = this.#feeds(node, typeOf, further);
    const own = Object.entries(definition.outputs).map(([socket, kind]) => [socket, typeOf(kind)] as const);
    this.nodes.set(name, {
      name,
      place,
      definition,
      settings,
      dataType,
      inputs,
      outputs: further?.outputs ?? new Map(own),
    });
  }

  output(json: unknown, place: Place): Feed {
    const output = place.annotated(json, ['type', 'value']);
    const type = output.type === undefined ? this.#typeOf(output.value, place) : readType(output, place);
    return this.#feed(output.value, type, place);
  }

  /** Unless it is set, the narrowest that the node offers and that is as wide as all that feeds its `T` sockets. */
  #dataType({ definition, inputs, settings, place }: UncheckedNode): SocketType {
    const { dataTypes = ['float'] } = definition;
    if (settings.has(DATA_TYPE)) return place.at('setting', DATA_TYPE).choice(settings.get(DATA_TYPE), dataTypes);
    const fed = Object.keys(definition.inputs).filter((name) => definition.inputs[name][0] === 'T' && inputs.has(name));
    if (fed.length === 0) return 'float';
    const ranks = fed.map((name) => SOCKET_TYPES.indexOf(this.#typeOf(inputs.get(name), place.at('input', name))));
    const widest = Math.max(...ranks);
    return dataTypes.find((type) => SOCKET_TYPES.indexOf(type) >= widest) ?? dataTypes[dataTypes.length - 1];
  }

  #feeds(node: UncheckedNode, typeOf: (kind: SocketKind) => SocketType, further?: Interface): Map<string, Feed> {
    const { definition, inputs: given, place } = node;
    const known = new Set([...Object.keys(definition.inputs), ...(further?.inputs.keys() ?? [])]);
    for (const name of given.keys()) if (!known.has(name)) place.unknown('input', name, known);
    const feeds = new Map<string, Feed>();
    const connect = (name: string, type: SocketType, fallback: Feed | undefined) => {
      const input = place.at('input', name);
      const feed = given.has(name) ? this.#feed(given.get(name), type, input) : fallback;
      feeds.set(name, feed ?? input.fail('nothing feeds it, and it has no default'));
    };
    for (const [name, row] of Object.entries(definition.inputs))
      connect(name, typeOf(row[0]), defaultFeed(typeOf(row[0]), row));
    for (const [name, { type, default: literal }] of further?.inputs ?? [])
      connect(name, type, literal && constantFeed(type, literal));
    return feeds;
  }

  #typeOf(json: unknown, place: Place): SocketType {
    return isRecord(json) ? this.#link(json, place).type : typeOfConstant(json, place);
  }

  #feed(json: unknown, type: SocketType, place: Place): Feed {
    if (!isRecord(json)) return constantFeed(type, readConstant(json, type, place));
    const origin = this.#link(json, place);
    const label =
      origin.kind === 'input'
        ? `the graph's input '${origin.name}'`
        : `the output '${origin.socket}' of the node '${origin.node.name}'`;
    checkConversion(origin.type, type, label, place);
    return { type, origin };
  }

  #link(json: Fields, place: Place): Link {
    if ('input' in json) {
      const name = place.text(place.exactly(json, ['input']), 'input');
      const input = this.#inputs.get(name) ?? place.unknown('input', name, this.#inputs.keys(), 'the graph');
      return { kind: 'input', name, type: input.type };
    }
    const name = place.text(place.exactly(json, ['node', 'socket']), 'node');
    const node = this.nodes.get(name) ?? place.fail(`there is no node '${name}'`);
    const socket = place.text(json, 'socket');
    const type = node.outputs.get(socket) ?? place.unknown('output', socket, node.outputs.keys(), `the node '${name}'`);
    return { kind: 'node', node, socket, type };
  }
}

export function checkGraph(body: Fields, place: Place, library: Library): CheckedGraph {
  const inputs = readInputs(body, place);
  const nodes = readEach(body, 'node', place, readNode);
  const checker = new GraphChecker(inputs, library);
  for (const name of orderNodes(nodes)) checker.add(name, nodes.get(name) as UncheckedNode);
  const outputs = readOutputs(body, place, (json, output) => checker.output(json, output));
  return { inputs, nodes: [...checker.nodes.values()], outputs };
}
