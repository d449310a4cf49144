/** Gives buffers other types, and rewrites all that is done through pointers into them. */
import type { Builder } from '../../../ir/builder.ts';
import type { Layout } from '../../../ir/layout.ts';
import type { Module } from '../../../ir/module.ts';
import type { Operation, Value } from '../../../ir/nodes.ts';
import { isOp } from '../../../ir/nodes.ts';
import { pointer } from '../../../ir/types.ts';
import type { Variable } from '../../../ir/values.ts';
import { deriveVariable, FunctionCopier, ModuleCopier } from '../module-copier.ts';
import type { BufferView } from './accesses.ts';
import { BufferAccesses } from './accesses.ts';

type ViewOf = (variable: Variable, layout: Layout, space: 'uniform' | 'storage') => BufferView;

/** A pointer of the author's for which no pointer stands. */
interface Place {
  readonly buffer: BufferAccesses;
  readonly indices: readonly Value[];
}

export function replaceBuffers(module: Module, viewOf: ViewOf): Module {
  if (!module.variables.some(({ type, bindingPoint }) => bindingPoint && type.kind === 'pointer')) return module;
  const replacer = new BufferReplacer(viewOf);
  const copy = replacer.copy(module);
  const helpers = [...replacer.buffers.values()].flatMap((buffer) => [...buffer.helpers.values()]);
  return { ...copy, functions: [...helpers, ...copy.functions] };
}

class BufferReplacer extends ModuleCopier {
  readonly buffers = new Map<Value, BufferAccesses>();
  /** The buffers that as a whole have no pointer to stand for them. */
  readonly places = new Map<Value, Place>();
  readonly #viewOf: ViewOf;

  constructor(viewOf: ViewOf) {
    super();
    this.#viewOf = viewOf;
  }

  protected override copyVariable(old: Variable): Variable {
    const { type } = old;
    if (type.kind !== 'pointer' || (type.space !== 'uniform' && type.space !== 'storage')) return old;
    const view = this.#viewOf(old, type.layout, type.space);
    const variable = deriveVariable(old, { type: pointer(type.space, view.layout) });
    const buffer = new BufferAccesses(old, variable, view);
    this.buffers.set(old, buffer);
    if (buffer.plainPath([])?.length !== 0) this.places.set(old, { buffer, indices: [] });
    return variable;
  }

  protected override copierFor(builder: Builder): FunctionCopier {
    return new AccessRewriter(builder, this);
  }
}

class AccessRewriter extends FunctionCopier {
  declare protected readonly modules: BufferReplacer;
  readonly #places = new Map<Value, Place>();

  /** Asked for a place only where a pointer is handed on. */
  override value(old: Value): Value {
    const place = this.#placeOf(old);
    return place ? place.buffer.pointerTo(this.builder, place.indices) : super.value(old);
  }

  protected override copyOperation(operation: Operation): Value {
    const { builder } = this;
    const { op, type, operands } = operation;
    const place = this.#placeOf(operands[0]);
    // The copy of a pointer has the new layout.
    if (op === 'access' && !place) return builder.access(this.value(operands[0]), this.value(operands[1]));
    if (!place) return super.copyOperation(operation);
    if (op === 'access') return this.#access(operation, place);
    if (op === 'arrayLength') return place.buffer.lengthOf(builder, place.indices);
    if (op !== 'load' && op !== 'store' && op !== 'atomic') return super.copyOperation(operation);
    const attribute = isOp(operation, 'atomic') ? operation.attribute : undefined;
    const values = this.valuesOf(operands.slice(1));
    return place.buffer.perform(builder, place.indices, { op, type, values, attribute });
  }

  #placeOf(old: Value): Place | undefined {
    return this.#places.get(old) ?? this.modules.places.get(old);
  }

  #access(operation: Operation, { buffer, indices: outer }: Place): Value {
    const indices = [...outer, this.value(operation.operands[1])];
    const path = buffer.plainPath(indices);
    if (path) return buffer.pointerAt(this.builder, path);
    this.#places.set(operation, { buffer, indices });
    return buffer.variable;
  }
}
