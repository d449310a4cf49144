/** For targets where a buffer is a bare pointer: `arrayLength` is worked out from an added uniform of sizes in bytes. */
import type { Builder } from '../../ir/builder.ts';
import { naturalLayout, runtimeArrayOf } from '../../ir/layout.ts';
import type { Module } from '../../ir/module.ts';
import type { Operation, Value } from '../../ir/nodes.ts';
import { pointer, u32 } from '../../ir/types.ts';
import { Variable } from '../../ir/values.ts';
import { lengthFromBytes, measuredBuffers } from './buffers/lengths.ts';
import type { ModuleCopier } from './module-copier.ts';
import { FunctionCopier, rewriteBodies } from './module-copier.ts';
import { layoutAt, rootOf } from './pointers.ts';

const measuredBy = new WeakMap<Variable, readonly Variable[]>();

/** For the added uniform: the buffer whose size each of its words holds. */
export function buffersMeasuredBy(variable: Variable): readonly Variable[] | undefined {
  return measuredBy.get(variable);
}

/** The length of an array that is a parameter stays as it is, for the writer to refuse. */
export function passBufferSizes(module: Module): Module {
  const measured = measuredBuffers(module);
  const buffers = module.variables.filter((variable) => measured.has(variable));
  if (buffers.length === 0) return module;
  const members = buffers.map(({ name }) => ({ name, type: u32 }));
  const layout = naturalLayout({ kind: 'struct', name: 'BufferSizes', members });
  const sizes = new Variable(pointer('uniform', layout), 'buffer_sizes', false);
  measuredBy.set(sizes, buffers);
  const copy = rewriteBodies(module, (builder, modules) => new Measurer(builder, modules, sizes, buffers));
  return { ...copy, variables: [...copy.variables, sizes] };
}

class Measurer extends FunctionCopier {
  readonly #sizes: Variable;
  readonly #buffers: readonly Value[];

  constructor(builder: Builder, modules: ModuleCopier, sizes: Variable, buffers: readonly Value[]) {
    super(builder, modules);
    this.#sizes = sizes;
    this.#buffers = buffers;
  }

  protected override copyOperation(operation: Operation): Value {
    if (operation.op !== 'arrayLength') return super.copyOperation(operation);
    const { builder } = this;
    const buffer = rootOf(operation.operands[0]);
    if (buffer.kind !== 'variable') return super.copyOperation(operation);
    const array = runtimeArrayOf(layoutAt(buffer));
    if (!array) throw new Error('arrayLength needs an array whose length the buffer decides');

    const size = builder.emit('load', u32, [builder.access(this.#sizes, this.#buffers.indexOf(buffer))]);
    return lengthFromBytes(builder, size, array);
  }
}
