/** A function's control flow and calls, and the choice of a printer for every other instruction. */
import type { Block, Func, Jump, Operation, OperationOf, Parameter, Region, Value } from '../../ir/nodes.ts';
import type { Memory } from '../../ir/values.ts';
import type { Placement } from '../abi.ts';
import { ARGUMENTS } from '../abi.ts';
import { describeAccess } from '../machine.ts';
import { double } from './doubles.ts';
import type { CodeStyle } from './frame.ts';
import { ARGUMENT_BLOCK, Frame, SCRATCH } from './frame.ts';
import { across, construct, extract, splat } from './lanes.ts';
import { primitive } from './primitives.ts';
import { read } from './reads.ts';
import type { Shape } from './terms.ts';
import { operandList, Term, typeText, WORD, zeros } from './terms.ts';
import { loadAtomically, update } from './updates.ts';
import type { Join, Writer } from './writer.ts';
import { fillWithZeros, write } from './writes.ts';

/** What the functions of one module share. */
export interface ModuleContext {
  readonly style: CodeStyle;
  readonly placement: Placement;
  readonly declarations: Set<string>;
  readonly callees: ReadonlyMap<Func, number>;
  readonly polling: ReadonlySet<Func>;
}

/** A callee is named by its number, so no text of the author's reaches LLVM. Its results are one struct. */
export function printFunction(func: Func, context: ModuleContext): string {
  const frame = new Frame(context.style, context.placement, context.declarations);
  const parameters = func.parameters.map((parameter) => {
    const term = new Term(frame.shapeOf(parameter.type), frame.code.newName());
    frame.define(parameter, [term]);
    return term;
  });
  const results = func.resultTypes.map((type) => frame.shapeOf(type));
  new BodyPrinter(frame, context, results).printBlock(func.body);
  const index = context.callees.get(func);
  const head = index === undefined ? 'void @run' : `internal fastcc ${resultType(results)} @callee${index}`;
  return `define ${head}(${operandList([ARGUMENT_BLOCK, SCRATCH, ...parameters])}) #0 {\n${frame.code.finish()}\n}`;
}

function resultType(results: readonly Shape[]): string {
  return results.length === 0 ? 'void' : `{ ${results.map(typeText).join(', ')} }`;
}

class BodyPrinter {
  private readonly frame: Frame;
  private readonly code: Writer;
  private readonly context: ModuleContext;
  private readonly results: readonly Shape[];
  private readonly exits = new Map<Region | undefined, Join>();
  private readonly continues = new Map<Region | undefined, Join>();
  private readonly cells = new Map<Value, Term>();

  constructor(frame: Frame, context: ModuleContext, results: readonly Shape[]) {
    this.frame = frame;
    this.code = frame.code;
    this.context = context;
    this.results = results;
  }

  printBlock(block: Block): void {
    for (const node of block.nodes) {
      if (node.kind === 'region') this.printRegion(node);
      else this.printOperation(node);
    }
    this.printJump(block.end);
  }

  private printRegion(region: Region): void {
    const { code } = this;
    const [first, second] = region.bodies;
    const end = this.joinFor(region.results);
    this.exits.set(region, end);
    if (region.form === 'loop') {
      const header = this.joinFor(region.parameters);
      this.continues.set(region, header);
      code.jump(header, this.termsOf(region.operands));
      code.enter(header);
    }
    if (region.form !== 'if') this.printBlock(first);
    else
      code.branch(
        this.frame.term(region.operands[0]),
        () => this.printBlock(first),
        () => this.printBlock(second),
      );
    code.enter(end.arrivals.length > 0 ? end : code.newJoin());
  }

  private printJump({ form, target, operands }: Jump): void {
    if (form === 'return') return this.return(this.termsOf(operands));
    const join = (form === 'exit' ? this.exits : this.continues).get(target);
    if (join) this.code.jump(join, this.termsOf(operands));
    else this.code.line('unreachable');
  }

  private printOperation(operation: Operation): void {
    const { frame } = this;
    const { operands } = operation;
    switch (operation.op) {
      case 'read':
      case 'readRecord':
        return frame.define(operation, read(frame, describeAccess(operation)));
      case 'write':
      case 'writeRecord':
        return write(frame, describeAccess(operation));
      case 'update':
        return frame.define(
          operation,
          update(frame, describeAccess(operation), (operation as OperationOf<'update'>).attribute),
        );
      case 'declare':
        return operation.attribute ? fillWithZeros(frame, operands[0] as Memory) : undefined;
      case 'set':
        return this.code.store(frame.term(operands[1]), this.cell(operands[0]));
      case 'poll':
        return this.poll();
      case 'call':
        return frame.define(operation, this.call(operation as OperationOf<'call'>));
      default:
        return frame.define(operation, [this.compute(operation)]);
    }
  }

  private compute(operation: Operation): Term {
    const { frame, code } = this;
    const { op, operands } = operation;
    switch (op) {
      case 'splat':
        return splat(frame, operation);
      case 'construct':
        return construct(frame, operation);
      case 'extract':
        return extract(frame, operation);
      case 'shuffle':
        return code.shuffle(
          frame.term(operands[0]),
          frame.term(operands[operands.length - 1]),
          (operation as OperationOf<'shuffle'>).attribute,
        );
      case 'any':
      case 'all':
        return across(frame, op, operands[0]);
      case 'double':
        return double(frame, operation as OperationOf<'double'>);
      case 'byteLength':
        return frame.byteLength(operands[0] as Memory);
      case 'workgroupCount':
        return frame.argument(ARGUMENTS.workgroupCounts + 4 * (operation.attribute as number), WORD);
      case 'get':
        return code.load(frame.shapeOf(operation.type), this.cell(operands[0]));
      default:
        return primitive(frame, operation);
    }
  }

  private call({ attribute: callee, operands }: OperationOf<'call'>): Term[] {
    const { frame, code, context } = this;
    const index = context.callees.get(callee);
    if (index === undefined) throw new Error(`${callee.name} is not among the kernel's callees`);
    const results = callee.resultTypes.map((type) => frame.shapeOf(type));
    const [type, name] = [resultType(results), code.newName()];
    const call = `call fastcc ${type} @callee${index}(${operandList([ARGUMENT_BLOCK, SCRATCH, ...this.termsOf(operands)])})`;
    code.line(results.length === 0 ? call : `${name} = ${call}`);
    if (context.polling.has(callee)) this.poll();
    return results.map((shape, member) => code.value(shape, `extractvalue ${type} ${name}, ${member}`));
  }

  private poll(): void {
    const { code } = this;
    const flag = loadAtomically(code, code.displace(ARGUMENT_BLOCK, ARGUMENTS.cancelled));
    const carryOn = () => undefined;
    code.branch(code.compare('icmp ne', flag, 0), () => this.return(this.results.map(zeros)), carryOn, 'not-taken');
  }

  private return(values: readonly Term[]): void {
    const { code } = this;
    const type = resultType(this.results);
    let struct = 'zeroinitializer';
    values.forEach((value, member) => {
      const next = code.newName();
      code.line(`${next} = insertvalue ${type} ${struct}, ${value.typed}, ${member}`);
      struct = next;
    });
    code.line(values.length === 0 ? 'ret void' : `ret ${type} ${struct}`);
  }

  private cell(cell: Value): Term {
    let slot = this.cells.get(cell);
    if (!slot) this.cells.set(cell, (slot = this.code.allocate(this.frame.shapeOf(cell.type))));
    return slot;
  }

  private joinFor(parameters: readonly Parameter[]): Join {
    const join = this.code.newJoin(parameters.map(({ type }) => this.frame.shapeOf(type)));
    parameters.forEach((parameter, index) => this.frame.define(parameter, [join.values[index]]));
    return join;
  }

  private termsOf(values: readonly Value[]): Term[] {
    return values.map((value) => this.frame.term(value));
  }
}
