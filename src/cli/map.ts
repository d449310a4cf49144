/** `heddle map`. Each output is one packed array, so what it writes can be another command's input. */
import { keysOf } from '../api/bindings.ts';
import { ShaderFunction } from '../api/function.ts';
import type { BindingValue, TypedArray } from '../api/index.ts';
import { newArray } from '../api/map/operands.ts';
import { givesResultAlone } from '../api/signature.ts';
import { HeddleError } from '../base/diagnostics.ts';
import { FindingsLog } from '../base/findings-log.ts';
import type { MappedFunction, Port } from '../compiler/map-function.ts';
import { mapFunction } from '../compiler/map-function.ts';
import { packedLayout, stridedLayout } from '../compiler/map-layouts.ts';
import type { ImageSize } from '../formats/pixels.ts';
import type { PointerType, Type } from '../ir/types.ts';
import { u32 } from '../ir/types.ts';
import type { SettingOptions } from '../runtime/index.ts';
import { prepareRuntime } from '../runtime/index.ts';
import { packValue, typedArrayOver } from '../values/index.ts';
import type { Assignments } from './arguments.ts';
import { readSettings } from './arguments.ts';
import { bindingsOf, loadBuffers, planFiles, printBuffers, printerBeside, writtenOf } from './buffers.ts';
import type { BoundBuffer, DataFile, DataSource } from './data.ts';
import { jsonValueOf, loadBuffer, readDataFile } from './data.ts';
import type { PipelineOptions } from './shader-file.ts';
import { readShaderFile } from './shader-file.ts';
import { supervise } from './supervise.ts';

/** Without a name, it is for the first output. */
interface MapOutput {
  readonly name: string | undefined;
  readonly file: DataFile;
}

export interface MapOptions extends Omit<PipelineOptions, 'entry'>, SettingOptions {
  readonly function?: string;
  readonly bind?: Assignments<DataSource>;
  readonly indices?: DataSource;
  readonly count?: number;
  readonly out?: readonly MapOutput[];
  readonly size?: ImageSize;
}

interface Input {
  readonly name: string;
  readonly value: BindingValue;
  /** How many elements it gives. With 1, that is for all. */
  readonly length: number;
  readonly size?: ImageSize | undefined;
}

export function readMapOutput(text: string, earlier: readonly MapOutput[] = []): MapOutput[] {
  const name = /^([^=/\\]+)=./s.exec(text)?.[1];
  return [...earlier, { name, file: readDataFile(name === undefined ? text : text.slice(name.length + 1)) }];
}

export async function map(path: string, options: MapOptions): Promise<void> {
  const settings = readSettings(options);
  prepareRuntime(settings);
  const { module } = await readShaderFile(path, options);
  const mapped = mapFunction(module, options.function, Object.fromEntries(options.constant ?? []));
  const { inputs, pointed, buffers } = loadBound(mapped, options.bind ?? new Map());
  const indices = options.indices && (loadElements('indices', u32, options.indices).value as Uint32Array);
  const count = countOf(inputs, options);
  const arrays = mapped.outputs.map(({ name, type }) => newArray(name, packedLayout(type), count));
  const outputs = [
    ...mapped.outputs.map((port, index) => outputBuffer(port, arrays[index])),
    ...pointed.filter(({ writable }) => writable),
    ...writtenOf(mapped.context, buffers),
  ];
  const files = (options.out ?? []).map(({ name, file }) => ({ buffer: findOutput(outputs, name), file }));
  const writeFiles = planFiles(files, { asked: options.size, likely: inputs.flatMap(({ size }) => size ?? []) });
  const values = [...inputs, ...pointed.map(({ name, bytes }) => ({ name, value: bytes }))];
  const out = givesResultAlone(mapped)
    ? arrays[0]
    : Object.fromEntries(mapped.outputs.map(({ name }, index) => [name, arrays[index]]));
  const given = Object.fromEntries(values.map(({ name, value }) => [name, value]));
  const log = new FindingsLog();
  const request = {
    bindings: bindingsOf(buffers),
    indices,
    count: options.count,
    out,
    onFindings: log.add,
    onPrint: printerBeside(files),
  };
  await supervise(settings, (controls) => new ShaderFunction(mapped, settings).map(given, { ...request, ...controls }));
  if (files.length === 0) printBuffers(outputs);
  else writeFiles();
  log.deliver();
}

/** A name is a parameter's before it is a binding's. */
function loadBound(mapped: MappedFunction, bind: Assignments<DataSource>) {
  const rest = new Map(bind);
  const take = <Loaded>(name: string, load: (source: DataSource) => Loaded): Loaded[] => {
    const source = rest.get(name);
    rest.delete(name);
    return source ? [load(source)] : [];
  };
  const inputs = mapped.inputs.flatMap(({ name, type }) => take(name, (source) => loadInput(name, type, source)));
  const pointed = [...mapped.buffers.values()].flatMap(({ name, type, writable }) =>
    take(name, (source) => ({ ...loadBuffer(name, (type as PointerType).layout, source), writable })),
  );
  const declared = mapped.context.module.variables.flatMap(keysOf);
  const unknown = [...rest.keys()].find((key) => !declared.includes(key));
  if (unknown === undefined) return { inputs, pointed, buffers: loadBuffers(mapped.context, rest) };
  const names = [...mapped.inputs, ...mapped.buffers.values(), ...mapped.context.bindings].map(({ name }) => name);
  const problem = `'${mapped.func.name}' has no parameter or binding '${unknown}'; it has ${names.join(', ') || 'none'}`;
  throw new HeddleError('invalid-argument', problem);
}

function loadInput(name: string, type: Type, source: DataSource): Input {
  const value = jsonValueOf(source, name);
  if (value === undefined || listsElements(type, value)) return loadElements(name, type, source, value);
  return { name, value: value as BindingValue, length: 1 };
}

/** Whether the list is deeper than the type. Vectors and matrices may also come as one flat list. */
function listsElements(type: Type, value: unknown): boolean {
  const isFlat = Array.isArray(value) && !Array.isArray(value[0]);
  return (isFlat && type.kind !== 'array') || isDeeper(type, value);
}

function isDeeper(type: Type, value: unknown): boolean {
  return Array.isArray(value) && (!('element' in type) || isDeeper(type.element, value[0]));
}

function loadElements(name: string, type: Type, source: DataSource, json = jsonValueOf(source, name)): Input {
  const element = packedLayout(type);
  const layout = stridedLayout(element);
  const isEmpty = Array.isArray(json) && json.length === 0;
  const { bytes, size }: Pick<BoundBuffer, 'bytes' | 'size'> =
    json === undefined
      ? loadBuffer(name, layout, source)
      : { bytes: isEmpty ? new Uint8Array() : packValue(layout, json, name) };
  const length = bytes.length / element.size;
  if (!Number.isInteger(length))
    throw new HeddleError(
      'invalid-data',
      `'${name}' has ${bytes.length} bytes, and each element takes ${element.size}`,
    );
  return { name, value: typedArrayOver(element, new Uint8Array(bytes).buffer), length, size };
}

function countOf(inputs: readonly Input[], { count, size }: MapOptions): number {
  return count ?? inputs.find(({ length }) => length !== 1)?.length ?? (size ? size.width * size.height : 1);
}

function outputBuffer({ name, type }: Port, { buffer }: TypedArray): BoundBuffer {
  return { name, layout: stridedLayout(packedLayout(type)), bytes: new Uint8Array(buffer) };
}

function findOutput(outputs: readonly BoundBuffer[], name: string | undefined): BoundBuffer {
  const found = outputs.find((output) => name === undefined || output.name === name);
  if (found) return found;
  const names = outputs.map((output) => output.name).join(', ') || 'none';
  const problem = name
    ? `no output '${name}'; it has ${names}. If '${name}=' is part of the path, put ./ before it`
    : 'no output';
  throw new HeddleError('invalid-argument', `the function has ${problem}`);
}
