/**
 * Makes several buffers the members of one storage buffer, at offsets that may overlap. That is how WebGPU can be given
 * one array under two names, or more buffers than it has bindings. The lengths of their arrays become fixed.
 */
import type { Builder } from '../../ir/builder.ts';
import type { Layout, MemberLayout, StructLayout } from '../../ir/layout.ts';
import { runtimeArrayOf } from '../../ir/layout.ts';
import type { Module } from '../../ir/module.ts';
import type { Operation, Value } from '../../ir/nodes.ts';
import { array, partCount, pointer, u32 } from '../../ir/types.ts';
import { constant, Variable } from '../../ir/values.ts';
import { uncountedBytes } from './buffers/lengths.ts';
import { FunctionCopier, ModuleCopier } from './module-copier.ts';
import { layoutAt } from './pointers.ts';

interface Tenant {
  readonly variable: Variable;
  readonly offset: number;
  readonly byteLength: number;
}

type Homes = ReadonlyMap<Value, { readonly buffer: Variable; readonly member: number }>;

/** No function may take a pointer into a buffer. Each new buffer has its first tenant's binding point. */
export function shareBuffers(module: Module, groups: readonly (readonly Tenant[])[]): Module {
  const homes = groups.flatMap((tenants) => {
    const buffer = declareBuffer(tenants);
    return tenants.map(({ variable }, member) => [variable, { buffer, member }] as const);
  });
  return new BufferSharer(new Map(homes)).copy(module);
}

function declareBuffer(tenants: readonly Tenant[]): Variable {
  const members = tenants.map(({ variable, offset, byteLength }) => ({
    name: variable.name,
    offset,
    layout: withLength(layoutAt(variable), byteLength),
  }));
  const isWritable = tenants.some(({ variable }) => variable.writable);
  const buffer = new Variable(pointer('storage', structOf('Buffers', members)), 'buffers', isWritable);
  buffer.bindingPoint = tenants[0].variable.bindingPoint;
  return buffer;
}

function structOf(name: string, members: readonly MemberLayout[]): StructLayout {
  const types = members.map((member) => ({ name: member.name, type: member.layout.type }));
  const size = Math.max(...members.map(({ offset, layout }) => offset + layout.size));
  const align = Math.max(...members.map(({ layout }) => layout.align));
  return { kind: 'struct', type: { kind: 'struct', name, members: types }, members, size, align };
}

function withLength(layout: Layout, byteLength: number): Layout {
  const found = runtimeArrayOf(layout);
  if (!found) return layout;
  const { element, stride, align } = found.layout;
  const count = Math.floor((byteLength - uncountedBytes(found)) / stride);
  const fixed: Layout = {
    kind: 'sequence',
    type: array(element.type, count),
    element,
    stride,
    size: count * stride,
    align,
  };
  if (layout.kind !== 'struct') return fixed;
  return structOf(
    layout.type.name,
    layout.members.with(-1, { ...layout.members[layout.members.length - 1], layout: fixed }),
  );
}

class BufferSharer extends ModuleCopier {
  readonly #homes: Homes;

  constructor(homes: Homes) {
    super();
    this.#homes = homes;
  }

  protected override variablesFor(old: readonly Variable[]): Variable[] {
    return [...new Set(old.map((variable) => this.#homes.get(variable)?.buffer ?? variable))];
  }

  protected override copierFor(builder: Builder): FunctionCopier {
    return new TenantMover(builder, this, this.#homes);
  }
}

class TenantMover extends FunctionCopier {
  readonly #homes: Homes;

  constructor(builder: Builder, modules: ModuleCopier, homes: Homes) {
    super(builder, modules);
    this.#homes = homes;
  }

  override value(old: Value): Value {
    const home = this.#homes.get(old);
    return home ? this.builder.access(home.buffer, home.member) : super.value(old);
  }

  protected override copyOperation(operation: Operation): Value {
    const { op, type } = operation;
    if (op !== 'access' && op !== 'arrayLength') return super.copyOperation(operation);
    const [base, index] = this.valuesOf(operation.operands);
    if (op === 'access') return this.builder.access(base, index);
    const held = layoutAt(base).type;
    const isFixed = held.kind === 'array' && held.count !== undefined;
    return isFixed ? constant(u32, partCount(held)) : this.builder.emit(op, type, [base]);
  }
}
