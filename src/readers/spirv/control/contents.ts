/** Has the reader fill each vertex with its instructions, and checks how values pass between them. */
import type { Span } from '../../../base/source.ts';
import type { Builder } from '../../../ir/builder.ts';
import type { Func, Value } from '../../../ir/nodes.ts';
import { Parameter } from '../../../ir/nodes.ts';
import type { Type } from '../../../ir/types.ts';
import { bool, isInteger, sameType, typeName } from '../../../ir/types.ts';
import { zero } from '../../../ir/values.ts';
import { walk } from '../../../ir/walk.ts';
import type { BasicBlock, FlowReader, Phi } from './flow.ts';
import type { Edge, Vertex } from './graph.ts';
import { isOpaque } from './scopes.ts';
import { commonAncestor, TreeNode } from './tree.ts';

export class ContentReader {
  readonly #func: Func;
  readonly #builder: Builder;
  readonly #reader: FlowReader<BasicBlock>;
  readonly #dominators: TreeNode<Vertex>[] = [];
  readonly #homes = new Map<Value, TreeNode<Vertex>>();
  /** The values of the phis of blocks that have one predecessor, which need no parameters. */
  readonly #forwarded = new Map<Vertex, Value[]>();

  constructor(func: Func, builder: Builder, reader: FlowReader<BasicBlock>) {
    this.#func = func;
    this.#builder = builder;
    this.#reader = reader;
  }

  read(order: readonly Vertex[]): void {
    const [{ block: entry }] = order;
    if (entry.phis.length > 0) this.#reader.fail("a function's first block may not have phis", entry);
    for (const vertex of order) {
      const isChosen = vertex.incoming.length > 1 || vertex.isDispatched;
      if (isChosen && !vertex.isDispatcher) vertex.phis = vertex.block.phis.map((phi) => this.#parameter(phi, vertex));
    }
    for (const vertex of order) {
      const dominator = commonAncestor(vertex.predecessors.map(({ index }) => this.#dominators[index]));
      this.#dominators.push(new TreeNode(vertex, dominator));
      if (!vertex.isDispatcher) this.#readBlock(vertex);
    }
  }

  #parameter({ id, type }: Phi, { block }: Vertex): Parameter {
    if (isOpaque(type)) this.#reader.fail(`the phi %${id} chooses a ${typeName(type)}, which is not supported`, block);
    return new Parameter(type);
  }

  #readBlock(vertex: Vertex): void {
    const home = this.#dominators[vertex.index];
    for (const phi of vertex.phis) this.#homes.set(phi, home);
    this.#builder.current = vertex.code;
    this.#reader.emit(vertex.block, this.#forwarded.get(vertex) ?? vertex.phis);
    vertex.operand = this.#operandOf(vertex);
    for (const edge of vertex.edges) this.#assignPhis(edge);

    walk(vertex.code, (node) => {
      for (const operand of node.operands)
        this.#checkUse(operand, vertex, node.kind === 'jump' ? undefined : node.span);
      if (node.kind === 'operation') this.#homes.set(node, home);
      else if (node.kind === 'region') for (const result of node.results) this.#homes.set(result, home);
    });
  }

  #operandOf(vertex: Vertex): Value | undefined {
    const { terminator } = vertex.block;
    if (terminator.kind === 'branch') return undefined;
    if (terminator.kind === 'conditional') return this.#typedValue(terminator.condition, bool, vertex);
    if (terminator.kind === 'switch') {
      const selector = this.#value(terminator.selector, vertex);
      if (isInteger(selector.type)) return selector;
      return this.#reader.fail(`a switch needs an integer, not ${typeName(selector.type)}`, vertex.block);
    }
    const type = this.#func.resultTypes.at(0);
    if (type && isOpaque(type)) this.#reader.fail(`returning a ${typeName(type)} is not supported`, vertex.block);
    if (terminator.value === undefined) return type && zero(type);
    if (type) return this.#typedValue(terminator.value, type, vertex);
    return this.#reader.fail('a function without a result may not return a value', vertex.block);
  }

  #assignPhis({ source, destination, assignments }: Edge): void {
    if (destination.block.phis.length === 0) return;
    const { label } = source.block;
    const values = destination.block.phis.map(({ id, type, incoming }) => {
      const value = incoming.get(label);
      if (value !== undefined) return this.#typedValue(value, type, source);
      return this.#reader.fail(`the phi %${id} has no value for the block %${label}`, destination.block);
    });
    if (destination.phis.length === 0) this.#forwarded.set(destination, values);
    destination.phis.forEach((phi, index) => assignments.set(phi, values[index]));
  }

  #typedValue(id: number, type: Type, vertex: Vertex): Value {
    const value = this.#value(id, vertex);
    if (sameType(value.type, type)) return value;
    return this.#reader.fail(`%${id} must be ${typeName(type)} here, but is ${typeName(value.type)}`, vertex.block);
  }

  #value(id: number, vertex: Vertex): Value {
    const value = this.#reader.valueOf(id, vertex.block);
    this.#checkUse(value, vertex);
    return value;
  }

  #checkUse(value: Value, vertex: Vertex, span?: Span): void {
    const home = this.#homes.get(value);
    if (!home || home.item.index === 0 || home.isAncestorOf(this.#dominators[vertex.index])) return;
    const [from, to] = [home.item.block.label, vertex.block.label];
    this.#reader.fail(
      `a value from the block %${from} is used in %${to}, which it does not dominate`,
      vertex.block,
      span,
    );
  }
}
