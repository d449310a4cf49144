/** Writes down the nodes that a graph's function adds, as JSON. Whether they fit together is for the reader to say. */
import { settingNames } from '../readers/graph/check.ts';
import type { FeedJson, GraphJson, NodeJson } from '../readers/graph/format.ts';
import { VERSION } from '../readers/graph/format.ts';
import { readGraph } from '../readers/graph/index.ts';
import type { NodeDefinition } from '../readers/graph/nodes/definition.ts';
import { nodeTable } from '../readers/graph/nodes/index.ts';
import type { Fields, Place } from '../readers/graph/place.ts';
import { isRecord } from '../readers/graph/place.ts';
import { isGraph } from '../readers/graph/recognise.ts';
import { checkedGraphs, Gathered, mapValues, Namer } from './definitions.ts';
import type { NodeOptions, Nodes } from './types.ts';

/** What a socket or a list is at run time. */
export class Handle {
  readonly recorder: Recorder;
  readonly json: unknown;

  constructor(recorder: Recorder, json: unknown) {
    this.recorder = recorder;
    this.json = json;
  }
}

/** A field whose name is `name`, unless it would be empty. */
export function unlessEmpty<Name extends string, Value>(name: Name, entries: Iterable<readonly [string, Value]>) {
  const record = Object.fromEntries(entries);
  return (Object.keys(record).length > 0 ? { [name]: record } : {}) as Partial<Record<Name, Record<string, Value>>>;
}

export class Recorder {
  readonly nodes = new Map<string, NodeJson>();
  readonly gathered = new Gathered();
  readonly #namer = new Namer();
  readonly #place: Place;

  constructor(place: Place) {
    this.#place = place;
  }

  functions(): Nodes {
    const functions = [...nodeTable()].map(([type, definition]) => [type, this.#functionFor(type, definition)]);
    return Object.fromEntries(functions) as Nodes;
  }

  jsonOf(value: unknown, place: Place): unknown {
    if (value instanceof Handle)
      return value.recorder === this ? value.json : place.fail('it is given a socket or a list of another graph');
    if (isRecord(value)) place.expected('a socket or a constant', value);
    return Array.isArray(value) ? Array.from<unknown>(value) : value;
  }

  #functionFor(type: string, definition: NodeDefinition): unknown {
    if (!definition.settings?.definition)
      return (given: Fields = {}, options?: NodeOptions) => this.#addBuiltIn(type, definition, given, options);
    return (graph: GraphJson, inputs: Fields = {}, options?: NodeOptions) => this.#addUse(type, graph, inputs, options);
  }

  #addBuiltIn(type: string, definition: NodeDefinition, given: Fields, options?: NodeOptions): unknown {
    const name = this.#add(type, given, settingNames(definition), options);
    const outputs = Object.keys(definition.outputs).length > 1 ? definition.outputs : undefined;
    return outputs ? this.#sockets(name, outputs) : new Handle(this, { node: name, socket: 'value' });
  }

  #addUse(type: string, graph: GraphJson, inputs: Fields, options?: NodeOptions): unknown {
    const place: Place = this.#place.at('node', options?.name ?? type);
    if (!isRecord(graph) || !isGraph(graph)) place.expected('a graph', graph);
    if (!checkedGraphs.has(graph)) readGraph({ ...graph, version: graph.version ?? VERSION }, place.label);
    checkedGraphs.add(graph);
    const name = this.#add(type, inputs, [], options, { definition: this.gathered.add(graph, this.#place) });
    return this.#sockets(name, graph.outputs);
  }

  #sockets(node: string, outputs: Readonly<Record<string, unknown>>): Record<string, Handle> {
    return mapValues(outputs, (_, socket) => new Handle(this, { node, socket }));
  }

  #add(
    type: string,
    given: Fields,
    settings: readonly string[],
    options: NodeOptions = {},
    fixed: Fields = {},
  ): string {
    if (!isRecord(options)) this.#place.at('node', type).expected('an object of options', options);
    const { name: wanted, ...notes } = options;
    if (wanted !== undefined && this.#namer.has(wanted)) this.#place.at('node', wanted).fail('the name is taken');
    const name = this.#namer.take(wanted ?? type);
    const place = this.#place.at('node', name);
    if (!isRecord(given) || given instanceof Handle) place.fail('its inputs must be given by name, in one object');
    const inputs: [string, FeedJson][] = [];
    const chosen = Object.entries(fixed);
    for (const [key, value] of Object.entries(given)) {
      if (settings.includes(key)) chosen.push([key, this.jsonOf(value, place.at('setting', key))]);
      else inputs.push([key, this.jsonOf(value, place.at('input', key)) as FeedJson]);
    }
    this.nodes.set(name, { type, ...unlessEmpty('inputs', inputs), ...unlessEmpty('settings', chosen), ...notes });
    return name;
  }
}
