// Runs a graph as an evaluator without a compiler would: one `map` for each node, through arrays in between.
import { nodeTypes } from '../../dist/graph.js';
import { alloc, compile, free } from '../../dist/index.js';

const FLOAT_TYPES = { 1: 'float', 3: 'vector', 4: 'color' };

const typeOf = (array, count) => (array instanceof Uint32Array ? 'bool' : FLOAT_TYPES[array.length / count]);

/** A graph of this node alone, whose links have become inputs. */
function isolate(node, values) {
  const graph = { version: 1, inputs: {}, nodes: { only: { ...node, inputs: { ...node.inputs } } }, outputs: {} };
  const given = {};
  for (const [name, feed] of Object.entries(node.inputs ?? {})) {
    const linked = values.get(feed.input ?? `${feed.node}.${feed.socket}`);
    if (!linked) continue;
    graph.inputs[name] = { type: linked.type };
    graph.nodes.only.inputs[name] = { input: name };
    given[name] = linked.value;
  }
  for (const socket of Object.keys(nodeTypes()[node.type].outputs))
    graph.outputs[socket] = { value: { node: 'only', socket } };
  return { graph, given };
}

/** All is compiled and allocated here, so `run` only maps. The nodes must be in order, as the builder leaves them. */
export async function nodeByNode(graph, inputs, count, options) {
  const values = new Map(Object.entries(graph.inputs).map(([name, { type }]) => [name, { type, value: inputs[name] }]));
  const steps = [];
  const arrays = [];
  for (const [name, node] of Object.entries(graph.nodes)) {
    const alone = isolate(node, values);
    const step = (await compile(alone.graph, options)).function();
    const first = await step.map(alone.given, { count });
    const out = {};
    for (const socket of Object.keys(alone.graph.outputs)) {
      const result = first[socket] ?? first;
      out[socket] = alloc(result.constructor, result.length);
      values.set(`${name}.${socket}`, { type: typeOf(result, count), value: out[socket] });
      arrays.push(out[socket]);
    }
    steps.push(() => step.map(alone.given, { out: out.value ?? out }));
  }
  const outputOf = ([name, { value }]) => [name, values.get(`${value.node}.${value.socket}`).value];
  return {
    outputs: Object.fromEntries(Object.entries(graph.outputs).map(outputOf)),
    async run() {
      for (const step of steps) await step();
    },
    free: () => arrays.forEach((array) => free(array)),
  };
}
