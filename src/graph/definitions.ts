/** The lists and definitions that a graph gathers from the graphs that it uses as nodes. */
import type { BodyJson, GraphJson, NodeJson, SocketJson, WgslJson } from '../readers/graph/format.ts';
import type { Place } from '../readers/graph/place.ts';

type Definition = BodyJson | WgslJson;

/** What each gathered copy was made from, so that a graph that arrives by two ways is held once. */
const originals = new WeakMap<Definition, Definition>();

/** Those that the reader has accepted, and whose shape may thus be trusted. */
export const checkedGraphs = new WeakSet<GraphJson>();
/** For a graph that only wraps a WGSL node, that node. It is used without the wrapper. */
export const wrappedNodes = new WeakMap<GraphJson, WgslJson>();

export function mapValues<From, To>(
  record: Readonly<Record<string, From>>,
  change: (value: From, name: string) => To,
): Record<string, To> {
  return Object.fromEntries(Object.entries(record).map(([name, value]) => [name, change(value, name)]));
}

/** Hands out `stem`, `stem2`, `stem3` and so on, passing over those that are taken. */
export class Namer {
  readonly #taken = new Set<string>();
  readonly #counts = new Map<string, number>();

  has(name: string): boolean {
    return this.#taken.has(name);
  }

  take(stem: string): string {
    let name = stem;
    let count = this.#counts.get(stem) ?? 1;
    while (this.#taken.has(name)) name = `${stem}${++count}`;
    this.#counts.set(stem, count);
    this.#taken.add(name);
    return name;
  }
}

function withRenamedUses(definition: Definition, names: ReadonlyMap<unknown, string>): Definition {
  if ('wgsl' in definition || !definition.nodes) return { ...definition };
  const renamed = (node: NodeJson): NodeJson => {
    const name = names.get(node.settings?.definition);
    return name === undefined ? node : { ...node, settings: { ...node.settings, definition: name } };
  };
  return { ...definition, nodes: mapValues(definition.nodes, renamed) };
}

export class Gathered {
  readonly lists = new Map<string, SocketJson>();
  readonly definitions = new Map<string, Definition>();
  readonly #names = new Map<Definition, string>();
  readonly #namer = new Namer();

  /** Lists of one name are one list. */
  addList(name: string, list: SocketJson, place: Place): void {
    const { type } = this.lists.get(name) ?? list;
    if (type !== list.type) place.at('list', name).fail(`it is declared both as ${type} and as ${list.type}`);
    this.lists.set(name, list);
  }

  /** Gives the name of the definition that stands for `graph`. */
  add(graph: GraphJson, place: Place): string {
    const known = this.#names.get(wrappedNodes.get(graph) ?? graph);
    if (known !== undefined) return known;
    const { $schema, version, name = 'graph', lists = {}, definitions = {}, ...body } = graph;
    for (const [key, list] of Object.entries(lists)) this.addList(key, list, place);
    const names = new Map(Object.entries(definitions).map(([key, inner]) => [key, this.#nameOf(inner, key)]));
    for (const inner of Object.values(definitions)) this.#hold(inner, inner, names);
    const wrapped = wrappedNodes.get(graph);
    if (wrapped) return this.#nameOf(wrapped, name);
    const ownName = this.#nameOf(graph, name);
    this.#hold(graph, body, names);
    return ownName;
  }

  #nameOf(definition: Definition, stem: string): string {
    const original = originals.get(definition) ?? definition;
    const name = this.#names.get(original) ?? this.#namer.take(stem);
    this.#names.set(original, name);
    return name;
  }

  #hold(identity: Definition, definition: Definition, names: ReadonlyMap<unknown, string>): void {
    const original = originals.get(identity) ?? identity;
    const name = this.#names.get(original) as string;
    if (this.definitions.has(name)) return;
    const copy = withRenamedUses(definition, names);
    originals.set(copy, original);
    this.definitions.set(name, copy);
  }
}
