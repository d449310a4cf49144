/** A function graph to the high-level IR: each graph is checked, scheduled and emitted after those that it uses. */
import type { Diagnostic } from '../../base/diagnostics.ts';
import { checkLimit } from '../../base/limits.ts';
import { naturalLayout, sequenceLayout } from '../../ir/layout.ts';
import type { Module } from '../../ir/module.ts';
import type { Func } from '../../ir/nodes.ts';
import { array, pointer, u32 } from '../../ir/types.ts';
import { Variable } from '../../ir/values.ts';
import { checkGraph } from './check.ts';
import { emitGraph } from './emit.ts';
import { VERSION } from './format.ts';
import type { Callable, List } from './interface.ts';
import { readEach, readType } from './interface.ts';
import { orderNames } from './order.ts';
import type { Fields } from './place.ts';
import { isRecord, Place, quoted } from './place.ts';
import { IR_TYPES } from './sockets.ts';
import { readWgslNode } from './wgsl.ts';

const BODY_FIELDS = ['inputs', 'nodes', 'outputs'];

/** `name` is what diagnostics call the source. Throws a `HeddleError` for the first fault. */
export function readGraph(source: unknown, name = 'graph'): { module: Module; warnings: Diagnostic[] } {
  const place = new Place(name);
  const document = readDocument(source, place);
  const mainName = document.name === undefined ? 'main' : place.text(document, 'name');
  const library = { lists: readLists(document, place), definitions: new Map<string, Callable>() };
  const functions: Func[] = [];
  const warnings: Diagnostic[] = [];

  function define(functionName: string, json: unknown, at: Place): Callable {
    if (!isRecord(json) || !('wgsl' in json))
      return emitGraph(functionName, checkGraph(at.annotated(json, BODY_FIELDS), at, library), 'definition');
    const node = readWgslNode(functionName, json, at);
    for (const func of node.functions) functions.push(func);
    for (const warning of node.warnings) warnings.push(warning);
    return node.callable;
  }

  const definitions = place.named(document, 'definitions');
  checkLimit('number of nodes in a graph', countNodes([document, ...definitions.values()]), place);
  for (const key of orderDefinitions(definitions, place)) {
    const callable = define(`${mainName}/${key}`, definitions.get(key), place.at('definition', key));
    library.definitions.set(key, callable);
    functions.push(callable.func);
  }
  const main = emitGraph(mainName, checkGraph(document, place, library), 'main');
  return { module: assemble(main, functions, library.lists), warnings };
}

function assemble({ func, inputs }: Callable, callees: readonly Func[], lists: ReadonlyMap<string, List>): Module {
  const defaults = [...inputs.values()].flatMap((input, at) =>
    input.default ? [[func.parameters[at], input.default] as const] : [],
  );
  return {
    functions: [...callees, func],
    variables: Array.from(lists.values(), ({ variable }) => variable),
    overrides: [],
    entryPoints: [],
    readsZeroOutOfBounds: true,
    prints: callees.some(({ probe }) => probe),
    defaultFunction: func,
    parameterDefaults: new Map(defaults),
    resolveOverrides: () => new Map(),
  };
}

/** A definition counts as a node too. Whatever is malformed is left for the checker. */
function countNodes(bodies: readonly unknown[]): number {
  const nodesIn = (body: unknown) => (isRecord(body) && isRecord(body.nodes) ? Object.keys(body.nodes).length : 0);
  return bodies.reduce((sum: number, body) => sum + nodesIn(body), bodies.length - 1);
}

function parse(text: string, place: Place): unknown {
  checkLimit('length of a source in characters', text.length, place);
  try {
    return JSON.parse(text.trimStart());
  } catch (error) {
    return place.fail(`the text is not JSON: ${(error as Error).message}`);
  }
}

/** The version comes first, since a later one may have fields that this does not know. */
function readDocument(source: unknown, place: Place): Fields {
  const json = typeof source === 'string' ? parse(source, place) : source;
  if (!isRecord(json)) return place.expected('a graph, as an object or as JSON text', json);
  const { version } = json;
  if (typeof version !== 'number') return place.at('field', 'version').expected(`the number ${VERSION}`, version);
  if (version !== VERSION)
    place.fail(`the graph has version ${version}, and this release of Heddle reads version ${VERSION}`, 'unsupported');
  if (json.$schema !== undefined) place.text(json, '$schema');
  return place.annotated(json, ['$schema', 'version', 'name', 'lists', 'definitions', ...BODY_FIELDS]);
}

/** A list is tightly packed, like an input of `map`, so one array can serve as both. */
function readLists(document: Fields, place: Place): Map<string, List> {
  let binding = 0;
  return readEach(document, 'list', place, (json, at, name) => {
    const type = readType(at.annotated(json, ['type']), at);
    const element = { ...naturalLayout(type === 'bool' ? u32 : IR_TYPES[type]), align: 4 };
    const layout = sequenceLayout(array(element.type, undefined), element);
    const variable = new Variable(pointer('storage', layout), name, false);
    variable.bindingPoint = { group: 0, binding: binding++ };
    return { type, variable };
  });
}

/** The nodes of a graph that name a definition. Whatever is malformed is left for the checker. */
function usesIn(body: unknown): { node: string; definition: string }[] {
  if (!isRecord(body) || !isRecord(body.nodes)) return [];
  return Object.entries(body.nodes).flatMap(([node, json]) => {
    const definition = isRecord(json) && isRecord(json.settings) && json.settings.definition;
    return typeof definition === 'string' ? [{ node, definition }] : [];
  });
}

function orderDefinitions(definitions: ReadonlyMap<string, unknown>, place: Place): string[] {
  const needs = new Map([...definitions].map(([name, body]) => [name, usesIn(body).map((use) => use.definition)]));
  return orderNames(needs, (cycle) => {
    const [use] = usesIn(definitions.get(cycle[0])).filter(({ definition }) => definition === cycle[1 % cycle.length]);
    const node = place.at('definition', cycle[0]).at('node', use.node);
    return node.fail(`it closes a cycle of definitions through ${quoted(cycle)}`);
  });
}
