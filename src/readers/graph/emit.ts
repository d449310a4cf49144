/** A checked graph to one function. */
import { Source } from '../../base/source.ts';
import { Builder } from '../../ir/builder.ts';
import { ELEMENT_INDEX } from '../../ir/module.ts';
import type { Value } from '../../ir/nodes.ts';
import { Func, Parameter } from '../../ir/nodes.ts';
import type { Type } from '../../ir/types.ts';
import { i32 } from '../../ir/types.ts';
import type { CheckedGraph, CheckedNode, Feed, Origin } from './check.ts';
import type { Callable, Interface } from './interface.ts';
import type { Schedule, Scope } from './schedule.ts';
import { schedule } from './schedule.ts';
import { convert, IR_TYPES } from './sockets.ts';

/** A function with the signature that a `Callable` promises. `fill` gets the inputs by name and gives the outputs. */
export function defineFunction(
  name: string,
  { inputs, outputs }: Interface,
  fill: (builder: Builder, parameters: ReadonlyMap<string, Value>) => Value[],
): Func {
  const parameters = new Map([...inputs].map(([input, { type }]) => [input, new Parameter(IR_TYPES[type], input)]));
  const members = [...outputs].map(([output, type]) => ({ name: output, type: IR_TYPES[type] }));
  const resultType: Type = members.length === 1 ? members[0].type : { kind: 'struct', name: 'Outputs', members };
  const func = new Func(name, [...parameters.values()], [resultType]);
  const builder = new Builder(func.body);
  const results = fill(builder, parameters);
  builder.return(members.length === 1 ? results : [builder.emit('construct', resultType, results)]);
  return func;
}

class GraphEmitter {
  readonly #builder: Builder;
  readonly #parameters: ReadonlyMap<string, Value>;
  readonly #arms: Schedule['arms'];
  readonly #index: () => Value;
  readonly #results = new Map<CheckedNode, ReadonlyMap<string, Value>>();

  constructor(builder: Builder, parameters: ReadonlyMap<string, Value>, arms: Schedule['arms'], index: () => Value) {
    this.#builder = builder;
    this.#parameters = parameters;
    this.#arms = arms;
    this.#index = index;
  }

  emitScope(scope: Scope): void {
    for (const node of scope.nodes) this.#emitNode(node);
  }

  valueOf(feed: Feed): Value {
    const arm = this.#arms.get(feed);
    if (arm) this.emitScope(arm);
    return convert(this.#builder, this.#valueAt(feed.origin), feed.origin.type, feed.type);
  }

  #valueAt(origin: Origin): Value {
    switch (origin.kind) {
      case 'constant':
        return origin.literal;
      case 'index':
        return this.#index();
      case 'input':
        return this.#parameters.get(origin.name) as Value;
      case 'node':
        return this.#results.get(origin.node)?.get(origin.socket) as Value;
    }
  }

  #emitNode(node: CheckedNode): void {
    const { definition, settings, dataType } = node;
    const outer = this.#builder.span;
    // A node has no text, so it is a source with only a name.
    this.#builder.span = { source: new Source(node.place.label, ''), start: 0, end: 0 };
    const eager = [...node.inputs].filter(([name]) => !definition.arms?.includes(name));
    const inputs = Object.fromEntries(eager.map(([name, feed]) => [name, this.valueOf(feed)]));
    const arm = (name: string) => this.valueOf(node.inputs.get(name) as Feed);
    const values = [definition.emit(this.#builder, inputs, { settings, dataType, index: this.#index, arm })].flat();
    this.#builder.span = outer;
    this.#results.set(node, new Map(Array.from(node.outputs.keys(), (socket, at) => [socket, values[at]])));
  }
}

/** Only the main function asks for the element's index. The others are handed it, so they need not be inlined. */
export function emitGraph(name: string, graph: CheckedGraph, role: 'main' | 'definition'): Callable {
  const outputs = new Map([...graph.outputs].map(([output, { type }]) => [output, type]));
  const sockets = { inputs: graph.inputs, outputs };
  const handed: Parameter[] = [];
  const func = defineFunction(name, sockets, (builder, parameters) => {
    const index = () =>
      role === 'main'
        ? builder.bitcast(builder.emit('input', ELEMENT_INDEX.type, [], ELEMENT_INDEX), i32)
        : (handed[0] ??= new Parameter(i32, 'element index'));
    const { body, arms } = schedule(graph);
    const emitter = new GraphEmitter(builder, parameters, arms, index);
    emitter.emitScope(body);
    return Array.from(graph.outputs.values(), (feed) => emitter.valueOf(feed));
  });
  func.parameters.push(...handed);
  return { ...sockets, func, takesIndex: handed.length > 0 };
}
