/** The JSON Schema of a graph, from the table of nodes. Links, types and cycles are beyond a schema: the reader checks them. */
import { DATA_TYPE } from './check.ts';
import { VERSION } from './format.ts';
import type { InputRow, NodeDefinition } from './nodes/definition.ts';
import { nodeTable } from './nodes/index.ts';
import type { Schema } from './settings.ts';
import { numbersSchema } from './settings.ts';
import { ARRAY_LENGTHS, SOCKET_TYPES } from './sockets.ts';

type Properties = Readonly<Record<string, Schema>>;

const text = { type: 'string' };
const reference = (name: string): Schema => ({ $ref: `#/definitions/${name}` });
const named = (item: Schema, minProperties = 0): Schema => ({
  type: 'object',
  additionalProperties: item,
  ...(minProperties > 0 && { minProperties }),
});

function exactly(properties: Properties, required: readonly string[]): Schema {
  return { type: 'object', properties, ...(required.length > 0 && { required }), additionalProperties: false };
}

function annotated(properties: Properties, required: readonly string[]): Schema {
  const editor = { description: "An editor's own data, which Heddle ignores" };
  return exactly({ ...properties, description: text, editor }, required);
}

function inputSchema([kind, value]: InputRow): Schema {
  const allOf = [reference('feed')];
  if (value === 'index') return { description: `${kind}; by default the element's index`, allOf };
  // A tool that filled in this default would change the data type that is inferred.
  if (kind === 'T') return { description: `The node's data type; by default ${JSON.stringify(value)}`, allOf };
  return { description: kind, default: value, allOf };
}

function inputsSchema(definition: NodeDefinition): Schema {
  const inputs = Object.entries(definition.inputs).map(([name, row]) => [name, inputSchema(row)] as const);
  const further = definition.settings?.definition ? reference('feed') : false;
  return { type: 'object', properties: Object.fromEntries(inputs), additionalProperties: further };
}

function nodeSchema(type: string, definition: NodeDefinition): Schema {
  const { summary, dataTypes } = definition;
  const rows = Object.entries(definition.settings ?? {});
  const required = rows.flatMap(([name, setting]) => (setting.default === undefined ? [name] : []));
  const properties = Object.fromEntries(
    rows.map(([name, { schema, default: value }]) => [
      name,
      value === undefined ? schema : { ...schema, default: value },
    ]),
  );
  const settings = exactly({ ...properties, ...(dataTypes && { [DATA_TYPE]: { enum: dataTypes } }) }, required);
  const then = { description: summary, properties: { inputs: inputsSchema(definition), settings } };
  return {
    if: { properties: { type: { const: type } }, required: ['type'] },
    then: required.length > 0 ? { ...then, required: ['settings'] } : then,
  };
}

export function graphSchema(): Schema {
  const type = { enum: SOCKET_TYPES };
  const inputs = named(annotated({ type, default: reference('constant') }, ['type']));
  const socket = annotated({ type }, ['type']);
  const outputs = named(annotated({ type, value: reference('feed') }, ['value']), 1);
  const body = { inputs, nodes: named(reference('node')), outputs };
  const wgsl = { wgsl: text, function: text, inputs, outputs: named(socket, 1) };
  const definitions = named({
    oneOf: [annotated(body, ['outputs']), annotated(wgsl, ['wgsl', 'function', 'outputs'])],
  });
  const document = {
    $schema: text,
    version: { const: VERSION },
    name: text,
    ...body,
    lists: named(socket),
    definitions,
  };
  const links = [exactly({ input: text }, ['input']), exactly({ node: text, socket: text }, ['node', 'socket'])];
  const node = { type: { enum: [...nodeTable().keys()] }, inputs: { type: 'object' }, settings: { type: 'object' } };
  return {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: `A Heddle function graph, version ${VERSION}`,
    ...annotated(document, ['version', 'outputs']),
    definitions: {
      constant: {
        anyOf: [{ type: 'boolean' }, { type: 'number' }, ...Object.values(ARRAY_LENGTHS).map(numbersSchema)],
      },
      feed: { anyOf: [reference('constant'), ...links] },
      node: { ...annotated(node, ['type']), allOf: [...nodeTable()].map((row) => nodeSchema(...row)) },
    },
  };
}
