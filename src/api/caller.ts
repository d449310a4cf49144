/** Calls a function once. Arguments are packed straight into the heap, and results are read from there. */
import type { MappedFunction, Port } from '../compiler/map-function.ts';
import { packStruct } from '../compiler/map-layouts.ts';
import type { BufferShape, Field, MapShape } from '../compiler/map-pipeline.ts';
import { mapPipeline } from '../compiler/map-pipeline.ts';
import type { Layout, StructLayout } from '../ir/layout.ts';
import { roundUp } from '../ir/layout.ts';
import type { Resource, Settings } from '../runtime/index.ts';
import { heap, RunnableKernel, Scratch } from '../runtime/index.ts';
import type { Listeners, PrintListener } from '../runtime/request.ts';
import type { PlainValue } from '../values/index.ts';
import { packInto, unpackFrom } from '../values/index.ts';
import type { Bound } from './bindings.ts';
import { resourceOf } from './bindings.ts';
import { givesResultAlone } from './signature.ts';

/** Calls are synchronous, so they can all use the same memory. */
const frame = new Scratch();

export class Caller {
  readonly #kernel: RunnableKernel;
  readonly #arguments: StructLayout;
  readonly #outputs: StructLayout;
  /** What the caller gets of the outputs. */
  readonly #result: Layout | undefined;
  readonly #outputOffset: number;

  constructor(mapped: MappedFunction, settings: Settings) {
    this.#arguments = recordOf(mapped.inputs);
    this.#outputs = recordOf(mapped.outputs);
    this.#outputOffset = roundUp(this.#arguments.size, 8);
    if (mapped.outputs.length > 0)
      this.#result = givesResultAlone(mapped) ? this.#outputs.members[0].layout : this.#outputs;
    // Watching the arguments for values that repeat would cost more than a variant could save.
    const pipeline = mapPipeline(mapped, shapeOf(this.#arguments, this.#outputs));
    this.#kernel = new RunnableKernel(pipeline, { ...settings, specialize: false });
  }

  /** `values` are by port. */
  call(values: readonly unknown[], shared: readonly Bound[], listeners?: Listeners): PlainValue | undefined {
    const onPrint = listeners?.onPrint;
    if (!onPrint) return this.#call(values, shared, listeners);
    // A listener may make a call of its own, so it waits until the results have left the frame.
    const printed: Parameters<PrintListener>[] = [];
    try {
      return this.#call(values, shared, { ...listeners, onPrint: (...told) => printed.push(told) });
    } finally {
      for (const told of printed) onPrint(...told);
    }
  }

  #call(values: readonly unknown[], shared: readonly Bound[], listeners?: Listeners): PlainValue | undefined {
    const { members, size } = this.#arguments;
    const address = frame.reserve(this.#outputOffset + this.#outputs.size);
    const outputs = address + this.#outputOffset;
    const { data } = heap;
    for (let port = 0; port < members.length; port++) {
      const { offset, layout, name } = members[port];
      packInto(data, address + offset, layout, values[port], name);
    }
    const bindings: Resource[] = [];
    if (size > 0) bindings.push({ address, byteLength: size });
    if (this.#result) bindings.push({ address: outputs, byteLength: this.#outputs.size });
    for (const bound of shared) bindings.push(resourceOf(bound));
    this.#kernel.runNow(bindings, listeners);
    return this.#result && unpackFrom(data, outputs, this.#result);
  }
}

function recordOf(ports: readonly Port[]): StructLayout {
  return packStruct({ kind: 'struct', name: 'ports', members: ports });
}

/** One buffer for the arguments and one for the outputs, where there are any. */
function shapeOf(inputs: StructLayout, outputs: StructLayout): MapShape {
  const fields: Field[] = [];
  const buffers: BufferShape[] = [];
  const wire = ({ members }: StructLayout, name: string, writable: boolean): number[] => {
    const buffer = buffers.length;
    if (members.length > 0) buffers.push({ name, stride: 0, writable, hasGaps: false });
    return members.map(({ layout, offset }) => fields.push({ type: layout.type, buffer, offset }) - 1);
  };
  return {
    selection: 'once',
    inputs: wire(inputs, 'the arguments', false),
    outputs: wire(outputs, 'the outputs', true),
    fields,
    buffers,
  };
}
