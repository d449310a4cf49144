/**
 * Makes atomic the integers that atomics touch. SPIR-V lets any integer be used both ways, and WGSL does not, so their
 * plain loads and stores become atomic too, and a whole that holds one is copied part by part. It runs once no pointer
 * into shared memory is a parameter.
 */
import { errorAt } from '../../base/diagnostics.ts';
import type { Builder } from '../../ir/builder.ts';
import type { Layout } from '../../ir/layout.ts';
import type { Module } from '../../ir/module.ts';
import type { Operation, Value } from '../../ir/nodes.ts';
import { isOp } from '../../ir/nodes.ts';
import type { Type } from '../../ir/types.ts';
import { array, partCount, partType, pointer } from '../../ir/types.ts';
import type { Variable } from '../../ir/values.ts';
import { walkOperations } from '../../ir/walk.ts';
import { deriveVariable, FunctionCopier, ModuleCopier } from './module-copier.ts';
import { layoutAt } from './pointers.ts';

const MOST_COPIED_ELEMENTS = 1024;

/** The parts that lead to an atomic. All the elements of an array are part 0. */
type Touched = Map<number, Touched>;

function enter<Key>(within: Map<Key, Touched>, key: Key): Touched {
  const touched = within.get(key) ?? new Map<number, Touched>();
  within.set(key, touched);
  return touched;
}

export function markAtomics(module: Module): Module {
  const roots = new Map<Value, Touched>();
  const touch = (place: Value): Touched => {
    if (!isOp(place, 'access')) return enter(roots, place);
    const [base, index] = place.operands;
    const { kind } = layoutAt(base).type;
    if (kind === 'vector') throw errorAt('unsupported', "a vector's component cannot be atomic", place.span);
    return enter(touch(base), kind === 'struct' && index.kind === 'constant' ? index.value : 0);
  };
  for (const { body } of module.functions) {
    walkOperations(body, ({ op, operands: [place] }) => {
      if (op === 'atomic' && !holdsAtomics(layoutAt(place))) touch(place);
    });
  }
  return roots.size > 0 ? new Marker(roots).copy(module) : module;
}

function holdsAtomics(layout: Layout): boolean {
  if (layout.kind === 'struct') return layout.members.some((member) => holdsAtomics(member.layout));
  return layout.kind === 'scalar' ? layout.atomic : holdsAtomics(layout.element);
}

function marked(layout: Layout, touched: Touched | undefined): Layout {
  if (!touched) return layout;
  if (layout.kind === 'scalar') return { ...layout, atomic: true };
  if (layout.kind === 'sequence') {
    const element = marked(layout.element, touched.get(0));
    return { ...layout, element, type: array(element.type, layout.type.count) };
  }
  const members = layout.members.map((member, index) => ({
    ...member,
    layout: marked(member.layout, touched.get(index)),
  }));
  const type = { ...layout.type, members: members.map(({ name, layout: own }) => ({ name, type: own.type })) };
  return { ...layout, type, members };
}

class Marker extends ModuleCopier {
  readonly #roots: ReadonlyMap<Value, Touched>;

  constructor(roots: ReadonlyMap<Value, Touched>) {
    super();
    this.#roots = roots;
  }

  protected override copyVariable(old: Variable): Variable {
    const touched = this.#roots.get(old);
    if (!touched || old.type.kind !== 'pointer') return old;
    return deriveVariable(old, { type: pointer(old.type.space, marked(old.type.layout, touched)), writable: true });
  }

  protected override copierFor(builder: Builder): FunctionCopier {
    return new UseMarker(builder, this);
  }
}

class UseMarker extends FunctionCopier {
  protected override copyOperation(operation: Operation): Value {
    const [first, second] = this.valuesOf(operation.operands);
    if (operation.op === 'access') return this.builder.access(first, second);
    if (operation.op === 'load') return this.#load(first, operation.type);
    if (operation.op !== 'store') return super.copyOperation(operation);
    this.#store(first, second);
    return second;
  }

  #load(place: Value, type: Type): Value {
    const { builder } = this;
    if (!holdsAtomics(layoutAt(place))) return builder.emit('load', type, [place]);
    if (type.kind === 'scalar') return builder.emit('atomic', type, [place], 'load');
    const parts = this.#indices(type).map((index) => this.#load(builder.access(place, index), partType(type, index)));
    return builder.emit('construct', type, parts);
  }

  #store(place: Value, value: Value): void {
    const { builder } = this;
    if (!holdsAtomics(layoutAt(place))) return builder.perform('store', [place, value]);
    if (value.type.kind === 'scalar') return builder.perform('atomic', [place, value], 'store');
    for (const index of this.#indices(value.type))
      this.#store(builder.access(place, index), builder.extract(value, index));
  }

  #indices(type: Type): number[] {
    const length = partCount(type);
    if (length <= MOST_COPIED_ELEMENTS) return Array.from({ length }, (_, index) => index);
    throw errorAt('unsupported', 'a large array of atomics cannot be copied whole', this.builder.span);
  }
}
