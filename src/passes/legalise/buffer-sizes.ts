/** For targets where a buffer is a bare pointer: `arrayLength` is worked out from an added uniform of sizes in bytes. */
import type { Builder } from '../../ir/builder.ts';
import { naturalLayout, runtimeArrayOf } from '../../ir/layout.ts';
import type { Module } from '../../ir/module.ts';
import type { Operation, Value } from '../../ir/nodes.ts';
import type { PointerType } from '../../ir/types.ts';
import { pointer, u32 } from '../../ir/types.ts';
import { Variable } from '../../ir/values.ts';
import { walkOperations } from '../../ir/walk.ts';
import type { ModuleCopier } from './module-copier.ts';
import { FunctionCopier, rewriteBodies } from './module-copier.ts';
import { rootOf } from './pointer-parameters.ts';

const measuredBy = new WeakMap<Variable, readonly Variable[]>();

/** For the added uniform: the buffer whose size each of its words holds. */
export function buffersMeasuredBy(variable: Variable): readonly Variable[] | undefined {
  return measuredBy.get(variable);
}

/** No pointer into a buffer may be a parameter. */
export function passBufferSizes(module: Module): Module {
  const roots = new Set<Value>();
  for (const { body } of module.functions) {
    walkOperations(body, ({ op, operands }) => {
      if (op === 'arrayLength') roots.add(rootOf(operands[0]));
    });
  }
  const buffers = module.variables.filter((variable) => roots.has(variable));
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
    const array = runtimeArrayOf((buffer.type as PointerType).layout);
    if (!array) throw new Error('arrayLength needs an array whose length the buffer decides');
    const { stride, element, endsUnpadded } = array.layout;
    const skipped = array.offset - (endsUnpadded ? stride - element.size : 0);
    const size = builder.emit('load', u32, [builder.access(this.#sizes, this.#buffers.indexOf(buffer))]);
    const rest = skipped === 0 ? size : skipped > 0 ? builder.sub(size, skipped) : builder.add(size, -skipped);
    return builder.div(rest, stride);
  }
}
