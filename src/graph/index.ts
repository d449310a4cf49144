/** The graph builder: `import { graph } from 'heddle/graph'`. */
import type { FeedJson, GraphJson, InputJson, Notes } from '../readers/graph/format.ts';
import { VERSION } from '../readers/graph/format.ts';
import { readGraph } from '../readers/graph/index.ts';
import { readEach } from '../readers/graph/interface.ts';
import type { Fields } from '../readers/graph/place.ts';
import { isRecord, Place } from '../readers/graph/place.ts';
import { checkedGraphs, mapValues, wrappedNodes } from './definitions.ts';
import { Handle, Recorder, unlessEmpty } from './recorder.ts';
import type {
  Feed,
  Graph,
  InputDeclarations,
  Lists,
  Nodes,
  OutputTypes,
  Sockets,
  SocketTypes,
  StoredGraph,
} from './types.ts';

export type * from '../readers/graph/format.ts';
export { graphSchema } from '../readers/graph/schema.ts';
export type { Stop } from '../readers/graph/settings.ts';
export type { SocketType, SocketValue } from '../readers/graph/sockets.ts';
export type { InputType, NodeType } from './node-types.ts';
export { nodeTypes } from './node-types.ts';
export type {
  Constant,
  Feed,
  Graph,
  InputDeclaration,
  List,
  NodeOptions,
  Nodes,
  Socket,
  StoredGraph,
} from './types.ts';

type None = Record<never, never>;

export interface GraphOptions<Inputs, ListTypes> extends Notes {
  readonly name?: string;
  readonly inputs?: Inputs;
  /** The type of each list's elements. */
  readonly lists?: ListTypes;
}

export interface WgslOptions<Inputs, Outputs> extends Notes {
  /** The function in `code` that is the node. */
  readonly name: string;
  readonly code: string;
  /** The function's parameters. */
  readonly inputs?: Inputs;
  /** Its result, or the members of the struct that it returns. */
  readonly outputs: Outputs;
}

/** The sockets that `options` holds in the field `${kind}s`. A lone type is short for an object that has it. */
function declare(options: Fields, kind: string, place: Place): Record<string, InputJson> {
  const read = (socket: unknown, at: Place) => {
    const declared = typeof socket === 'string' ? { type: socket } : socket;
    if (typeof declared !== 'object' || !declared) at.expected('an object, or the name of a type', socket);
    return declared as InputJson;
  };
  return Object.fromEntries(readEach(options, kind, place, read));
}

function checked<Inputs, Outputs>(json: GraphJson): Graph<Inputs, Outputs> {
  readGraph(json, json.name);
  checkedGraphs.add(json);
  return json as Graph<Inputs, Outputs>;
}

/**
 * Runs `build` once, to connect the nodes. It returns the outputs by name, or a lone one, which is named `value`.
 * The result is the graph's JSON, checked: compile it, store it, or use it as a node in another graph.
 */
export function graph<
  const Returned extends Feed | Readonly<Record<string, Feed>>,
  const Inputs extends InputDeclarations = None,
  const ListTypes extends SocketTypes = None,
>(
  options: GraphOptions<Inputs, ListTypes>,
  build: (nodes: Nodes, inputs: Sockets<Inputs>, lists: Lists<ListTypes>) => Returned,
): Graph<Inputs, OutputTypes<Returned>> {
  if (!isRecord(options) || typeof build !== 'function')
    new Place('graph').fail('it takes an object of options and a function', 'invalid-argument');
  const { inputs = {}, lists = {}, ...heading }: GraphOptions<InputDeclarations, SocketTypes> = options;
  const place = new Place(heading.name ?? 'graph');
  const recorder = new Recorder(place);
  const declaredInputs = declare({ inputs }, 'input', place);
  for (const [name, list] of Object.entries(declare({ lists }, 'list', place)))
    recorder.gathered.addList(name, list, place);
  const returned: unknown = build(
    recorder.functions(),
    mapValues(inputs, (_, input): unknown => new Handle(recorder, { input })) as Sockets<Inputs>,
    mapValues(lists, (_, list): unknown => new Handle(recorder, list)) as Lists<ListTypes>,
  );
  const outputs = isRecord(returned) && !(returned instanceof Handle) ? returned : { value: returned };
  return checked({
    version: VERSION,
    ...heading,
    inputs: declaredInputs,
    ...unlessEmpty('lists', recorder.gathered.lists),
    nodes: Object.fromEntries(recorder.nodes),
    outputs: mapValues(outputs, (feed, name) => ({
      value: recorder.jsonOf(feed, place.at('output', name)) as FeedJson,
    })),
    ...unlessEmpty('definitions', recorder.gathered.definitions),
  });
}

/** A graph of one node, which is a WGSL function. Other graphs use it with `call` or `repeat`. */
export function wgsl<const Outputs extends SocketTypes, const Inputs extends InputDeclarations = None>(
  options: WgslOptions<Inputs, Outputs>,
): Graph<Inputs, Outputs> {
  const place = new Place('wgsl');
  if (!isRecord(options)) place.fail('it takes an object of options', 'invalid-argument');
  const { name, code, inputs = {}, outputs = {}, ...notes }: WgslOptions<InputDeclarations, SocketTypes> = options;
  const definition = {
    wgsl: code,
    function: name,
    inputs: declare({ inputs }, 'input', place),
    outputs: declare({ outputs }, 'output', place),
    ...notes,
  };
  const links = mapValues(inputs, (_, input) => ({ input }));
  const wrapper = checked<Inputs, Outputs>({
    version: VERSION,
    inputs: definition.inputs,
    nodes: { [name]: { type: 'call', inputs: links, settings: { definition: name } } },
    outputs: mapValues(outputs, (_, socket) => ({ value: { node: name, socket } })),
    definitions: { [name]: definition },
  });
  wrappedNodes.set(wrapper, definition);
  return wrapper;
}

/** Checks a stored graph, given as JSON text or as an object, so that it can be a node in another. */
export function loadGraph(source: unknown): StoredGraph {
  readGraph(source);
  const stored = (typeof source === 'string' ? JSON.parse(source.trimStart()) : source) as StoredGraph;
  checkedGraphs.add(stored);
  return stored;
}
