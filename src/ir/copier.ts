import type { Builder, Fill } from './builder.ts';
import type { Block, Jump, Node, Operation, Region, Value } from './nodes.ts';
import { typesOf, UNFINISHED } from './nodes.ts';
import type { Type } from './types.ts';

/**
 * Copies code into a builder. Most passes are a copier that overrides a step or two: with a simplifying builder,
 * whatever their change makes constant or dead is then gone in the same walk.
 */
export class Copier {
  readonly builder: Builder;
  /** The copy of each old value. Any other value stands for itself. */
  protected readonly values = new Map<Value, Value>();
  /** Where the jumps to each old region go. */
  protected readonly targets = new Map<Region, Region>();

  constructor(builder: Builder) {
    this.builder = builder;
  }

  value(old: Value): Value {
    return this.values.get(old) ?? old;
  }

  valuesOf(old: readonly Value[]): Value[] {
    return old.map((value) => this.value(value));
  }

  bind(old: readonly Value[], copies: readonly Value[]): void {
    for (let index = 0; index < old.length; index++) this.values.set(old[index], copies[index]);
  }

  copyBlock(block: Block): void {
    this.copyNodes(block.nodes);
    if (this.builder.reachable && block.end !== UNFINISHED) this.copyJump(block.end);
  }

  /** Stops early if the rest cannot be reached. */
  copyNodes(nodes: readonly Node[]): void {
    const { builder } = this;
    for (const node of nodes) {
      if (!builder.reachable) return;
      builder.span = node.span;
      if (node.kind === 'operation') this.values.set(node, this.copyOperation(node));
      else this.bind(node.results, this.copyRegion(node));
    }
  }

  /** Gives the value that stands for the instruction. For one without a value, anything will do. */
  protected copyOperation(operation: Operation): Value {
    return this.builder.emit(operation.op, operation.type, this.valuesOf(operation.operands), operation.attribute);
  }

  protected copyRegion(region: Region): Value[] {
    const operands = this.valuesOf(region.operands);
    const types = this.resultTypes(region);
    const fills = region.bodies.map(
      (body): Fill =>
        (copy) =>
          this.copyBody(region, body, copy),
    );
    switch (region.form) {
      case 'block':
        return this.builder.block(types, fills[0]);
      case 'if':
        return this.builder.if(operands[0], types, fills[0], fills[1]);
      case 'switch':
        return this.builder.switch(operands[0], types, region.cases ?? [], fills);
      case 'loop':
        return this.builder.loop(operands, types, fills[0]);
    }
  }

  protected resultTypes(region: Region): Type[] {
    return typesOf(region.results);
  }

  protected copyBody(region: Region, body: Block, copy: Region): void {
    this.targets.set(region, copy);
    this.bind(region.parameters, copy.parameters);
    region.parameters.forEach((parameter, index) => (copy.parameters[index].name = parameter.name));
    this.copyBlock(body);
  }

  protected copyJump(jump: Jump): void {
    this.jump(jump, this.valuesOf(jump.operands));
  }

  /** Emits the copy of a jump, with these values. */
  protected jump({ form, target }: Jump, values: readonly Value[]): void {
    const copy = target && (this.targets.get(target) ?? target);
    if (!copy) return form === 'return' ? this.builder.return(values) : this.builder.unreachable();
    if (form === 'exit') this.builder.exit(copy, values);
    else this.builder.continue(copy, values);
  }
}
