/** The nodes that choose, repeat, call, and reach beyond the element's own inputs. */
import type { Builder } from '../../../ir/builder.ts';
import type { Value } from '../../../ir/nodes.ts';
import { i32, u32 } from '../../../ir/types.ts';
import { constant } from '../../../ir/values.ts';
import type { Callable, Interface, List } from '../interface.ts';
import type { Place } from '../place.ts';
import { choice, definition, list } from '../settings.ts';
import { checkConversion, convert, IR_TYPES, SOCKET_TYPES } from '../sockets.ts';
import { node } from './definition.ts';
import { flooredModulo } from './logic.ts';

type Values = Readonly<Record<string, Value>>;

/** The input of a repeated definition that counts its rounds. */
const ITERATION = 'iteration';

function call(builder: Builder, callee: Callable, inputs: Values, index: () => Value): Value[] {
  const operands = Array.from(callee.inputs.keys(), (name) => inputs[name]);
  const [result] = builder.call(callee.func, callee.takesIndex ? [...operands, index()] : operands);
  return callee.outputs.size === 1 ? [result] : builder.partsOf(result);
}

/** Each of the body's outputs feeds its input of the same name in the next round, and so has that input's type. */
function repeatedSockets(body: Callable, place: Place): Interface {
  if (body.inputs.has('count')) place.fail("a repeated definition cannot have an input named 'count'");
  if ((body.inputs.get(ITERATION)?.type ?? 'int') !== 'int') place.at('input', ITERATION).fail('it must be an int');
  const inputs = new Map([...body.inputs].filter(([name]) => name !== ITERATION));
  const outputs = [...body.outputs].map(([name, type]) => {
    const output = place.at('output', name);
    const input = inputs.get(name) ?? output.fail('the repeated definition needs an input of this name to feed');
    checkConversion(type, input.type, 'it', output);
    return [name, input.type] as const;
  });
  return { inputs, outputs: new Map(outputs) };
}

function repeat(builder: Builder, body: Callable, inputs: Values, index: () => Value): Value[] {
  const carried = [...body.outputs];
  const initial = carried.map(([name]) => inputs[name]);
  const types = initial.map((value) => value.type);
  return builder.loop([constant(i32, 0), ...initial], types, (loop) => {
    const [round, ...state] = loop.parameters;
    builder.exitIf(builder.compare('ge', round, inputs.count), loop, state);
    const current = Object.fromEntries(carried.map(([name], at) => [name, state[at]]));
    const results = call(builder, body, { ...inputs, ...current, [ITERATION]: round }, index);
    const next = carried.map(([name, type], at) =>
      convert(builder, results[at], type, body.inputs.get(name)?.type ?? type),
    );
    return [builder.add(round, 1), ...next];
  });
}

const lengthOf = (builder: Builder, { variable }: List) =>
  builder.bitcast(builder.emit('arrayLength', u32, [variable]), i32);

function sample(builder: Builder, from: List, index: Value, outside: string): Value {
  let at = index;
  if (outside === 'clamp') at = builder.apply('clamp', index, 0, builder.sub(lengthOf(builder, from), 1));
  if (outside === 'wrap') at = flooredModulo(builder, index, lengthOf(builder, from));
  const element = builder.access(from.variable, builder.bitcast(at, u32));
  if (from.type !== 'bool') return builder.emit('load', IR_TYPES[from.type], [element]);
  return builder.compare('ne', builder.emit('load', u32, [element]), 0);
}

export const flowNodes = () => ({
  value: node({
    summary: 'x itself: a constant to share, or with a data type, a conversion',
    dataTypes: SOCKET_TYPES,
    inputs: { x: ['T', 0] },
    outputs: { value: 'T' },
    emit: (_, { x }) => x,
  }),
  switch: node({
    summary: 'One of two values; the nodes that only the other needs are skipped',
    dataTypes: SOCKET_TYPES,
    inputs: { condition: ['bool', false], ifTrue: ['T', 0], ifFalse: ['T', 0] },
    outputs: { value: 'T' },
    arms: ['ifTrue', 'ifFalse'],
    emit: (builder, { condition }, { dataType, arm }) =>
      builder.if(
        condition,
        [IR_TYPES[dataType]],
        () => [arm('ifTrue')],
        () => [arm('ifFalse')],
      ),
  }),
  index: node({
    summary: "The element's index",
    inputs: {},
    outputs: { value: 'int' },
    emit: (_builder, _inputs, { index }) => index(),
  }),
  sample: node({
    summary: "A list's element, as the output 'value'",
    inputs: { index: ['int', 'index'] },
    outputs: {},
    settings: { list: list(), outside: choice('zero', 'clamp', 'wrap') },
    sockets: (settings) => ({ inputs: new Map(), outputs: new Map([['value', settings.list.type]]) }),
    emit: (builder, { index }, { settings }) => sample(builder, settings.list, index, settings.outside),
  }),
  listLength: node({
    summary: 'How many elements a list has',
    inputs: {},
    outputs: { value: 'int' },
    settings: { list: list() },
    emit: (builder, _, { settings }) => lengthOf(builder, settings.list),
  }),
  call: node({
    summary: 'Another graph or a WGSL function, with its inputs and outputs',
    inputs: {},
    outputs: {},
    settings: { definition: definition() },
    sockets: (settings) => settings.definition,
    emit: (builder, inputs, { settings, index }) => call(builder, settings.definition, inputs, index),
  }),
  repeat: node({
    summary: 'Calls a definition count times, each output feeding the input of its name',
    inputs: { count: ['int', 1] },
    outputs: {},
    settings: { definition: definition() },
    sockets: (settings, place) => repeatedSockets(settings.definition, place),
    emit: (builder, inputs, { settings, index }) => repeat(builder, settings.definition, inputs, index),
  }),
});
