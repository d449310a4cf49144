/**
 * Loads and stores the arrays and structs in buffers part by part. In SPIR-V a type with a layout is not the type of
 * any other value, so only scalars, vectors and matrices can pass between the two.
 */
import type { Module } from '../../ir/module.ts';
import type { Node, Operation, Value } from '../../ir/nodes.ts';
import { naturalLayout } from '../../ir/layout.ts';
import type { PointerType, Type } from '../../ir/types.ts';
import { partCount, pointer } from '../../ir/types.ts';
import { someNode } from '../../ir/walk.ts';
import { FunctionCopier, rewriteBodies } from './module-copier.ts';

/** A longer array, or one of arrays or structs, is copied by a loop. */
const MOST_UNROLLED = 8;

export function splitBufferCopies(module: Module): Module {
  if (!module.functions.some(({ body }) => someNode(body, isBufferCopy))) return module;
  return rewriteBodies(module, (builder, modules) => new CopySplitter(builder, modules));
}

const isAggregate = ({ kind }: Type) => kind === 'array' || kind === 'struct';
const pointeeOf = ({ type }: Value) => (type as PointerType).layout.type;
const needsLoop = (type: Type) =>
  type.kind === 'array' && (isAggregate(type.element) || partCount(type) > MOST_UNROLLED);

function isBufferCopy(node: Node): boolean {
  if (node.kind !== 'operation' || (node.op !== 'load' && node.op !== 'store')) return false;
  const { space, layout } = node.operands[0].type as PointerType;
  return (space === 'storage' || space === 'uniform') && isAggregate(layout.type);
}

class CopySplitter extends FunctionCopier {
  protected override copyOperation(operation: Operation): Value {
    if (!isBufferCopy(operation)) return super.copyOperation(operation);
    const [place, value] = this.valuesOf(operation.operands);
    if (operation.op === 'load') return this.#load(place);
    this.#store(place, value);
    return value;
  }

  #load(source: Value): Value {
    const { builder } = this;
    const type = pointeeOf(source);
    if (!isAggregate(type)) return builder.emit('load', type, [source]);
    if (!needsLoop(type)) {
      const parts = Array.from({ length: partCount(type) }, (_, index) => this.#load(builder.access(source, index)));
      return builder.emit('construct', type, parts);
    }
    const copy = builder.emit('variable', pointer('function', naturalLayout(type)), []);
    builder.count(0, partCount(type), 1, (index) =>
      builder.perform('store', [builder.access(copy, index), this.#load(builder.access(source, index))]),
    );
    return builder.emit('load', type, [copy]);
  }

  #store(target: Value, value: Value): void {
    const { builder } = this;
    const { type } = value;
    if (!isAggregate(type)) return builder.perform('store', [target, value]);
    if (!needsLoop(type)) {
      for (let index = 0; index < partCount(type); index++)
        this.#store(builder.access(target, index), builder.extract(value, index));
      return;
    }
    const copy = builder.emit('variable', pointer('function', naturalLayout(type)), [value]);
    builder.count(0, partCount(type), 1, (index) => {
      const element = builder.access(copy, index);
      this.#store(builder.access(target, index), builder.emit('load', pointeeOf(element), [element]));
    });
  }
}
