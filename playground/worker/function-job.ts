/** Maps a function or a graph over arrays. */
import type { BindingValue, MapResult } from '../../src/api/index.ts';
import { compile } from '../../src/api/index.ts';
import { givesResultAlone } from '../../src/api/signature.ts';
import type { Port } from '../../src/compiler/map-function.ts';
import { mapFunction } from '../../src/compiler/map-function.ts';
import { packedLayout, stridedLayout } from '../../src/compiler/map-layouts.ts';
import { parseJson } from '../../src/formats/json.ts';
import type { Type } from '../../src/ir/types.ts';
import { typeName } from '../../src/ir/types.ts';
import { packValue, typedArrayOver } from '../../src/values/index.ts';
import type { Output } from '../protocol.ts';
import { bindingInputs } from './bindings.ts';
import { hasArray, likelyValue } from './defaults.ts';
import type { Extent, Input, Job, JobContext } from './job.ts';
import { countOf, outputsOf, valuesOf } from './job.ts';
import { readOutputs } from './outputs.ts';
import { fill, readPattern } from './patterns.ts';
import { LINE_SIZE, PICTURE_SIZE, sizeOf } from './sizes.ts';

const isPoint = ({ name, type }: Port) => type.kind === 'vector' && /^(p|uv|xy|st)$|pos|point|coord/i.test(name);

export async function functionJob(context: JobContext): Promise<Job> {
  const { source, module, name, options } = context;
  const mapped = mapFunction(module, name, options.constants ?? {});
  const point = mapped.inputs.find(isPoint);
  const varied = point ?? mapped.inputs.find(({ fallback }) => !fallback);
  const fallback = point ? PICTURE_SIZE : LINE_SIZE;
  const size = sizeOf(context, { key: 'size', label: 'Elements', hint: 'WxH makes a picture', fallback });
  const parameters = [
    ...mapped.inputs.map((port) => parameterInput(port, port === varied, size.likely)),
    ...bindingInputs([...mapped.buffers.values()], size.likely),
  ];
  const pointers = new Set(mapped.buffers.values());
  const variables = mapped.context.bindings.filter((variable) => !pointers.has(variable));
  const func = (await compile(source, options)).function(name);
  return {
    sizes: [size.field],
    inputs: [...parameters, ...bindingInputs(variables, size.likely)],
    async run(given, listeners) {
      const extent = size.read();
      const [inputs, bindings] = [given.slice(0, parameters.length), given.slice(parameters.length)].map(valuesOf);
      const hasColumn = given.slice(0, mapped.inputs.length).some(({ value }) => ArrayBuffer.isView(value));
      const result = await func.map(inputs, { ...listeners, bindings, ...(!hasColumn && { count: countOf(extent) }) });
      const results = () =>
        givesResultAlone(mapped)
          ? readResult(name, mapped.outputs[0].type, result, extent)
          : readMembers(mapped.outputs, result, extent);
      return () => [...results(), ...outputsOf(given)];
    },
  };
}

function parameterInput({ name, type, fallback }: Port, isVaried: boolean, extent: Extent): Input {
  const layout = packedLayout(type);
  const rows = stridedLayout(layout);
  const pattern = type.kind === 'scalar' && type.family !== 'float' ? 'ramp' : 'grid';
  const readValue = (text: string): BindingValue => {
    const named = readPattern(text, name, extent);
    if (named) return typedArrayOver(layout, fill(name, rows, named).buffer);
    const value = parseJson(text, `'${name}'`) as BindingValue;
    if (depthOf(value) <= rankOf(type)) return value;
    return typedArrayOver(layout, packValue(rows, value, name).buffer);
  };
  return {
    key: `parameter ${name}`,
    label: name,
    hint: typeName(type),
    fallback: isVaried || hasArray(layout) ? pattern : fallback ? '' : likelyValue(name, layout, extent),
    read: (text) => ({ name, value: text === '' ? undefined : readValue(text) }),
  };
}

/** A list that is nested deeper than its type has a value for each element. */
const depthOf = (value: unknown): number => (Array.isArray(value) ? 1 + depthOf(value[0]) : 0);
const rankOf = (type: Type): number => ('element' in type ? 1 + rankOf(type.element) : 0);

function readResult(name: string, type: Type, result: MapResult | undefined, extent: Extent): Output[] {
  if (!ArrayBuffer.isView(result)) return type.kind === 'struct' ? readMembers(type.members, result, extent) : [];
  const bytes = new Uint8Array(result.buffer, result.byteOffset, result.byteLength);
  return readOutputs(name, stridedLayout(packedLayout(type)), bytes, extent);
}

function readMembers(members: readonly Port[], result: MapResult | undefined, extent: Extent): Output[] {
  const parts = result as Record<string, MapResult>;
  return members.flatMap(({ name, type }) => readResult(name, type, parts[name], extent));
}
