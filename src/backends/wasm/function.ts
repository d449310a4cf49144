/** A function's control flow and calls, and the choice of a printer for every other instruction. */
import { HeddleError } from '../../base/diagnostics.ts';
import type { Block, Func, Jump, Operation, OperationOf, Parameter, Region, Value } from '../../ir/nodes.ts';
import { isOp } from '../../ir/nodes.ts';
import type { Cell, Memory } from '../../ir/values.ts';
import { ARGUMENTS } from '../abi.ts';
import { describeAccess } from '../machine.ts';
import type { Assembler, Input, Label } from './assembler.ts';
import type { EncodedFunction } from './binary.ts';
import type { DataLayout } from './data.ts';
import { ANCHOR_OFFSET } from './data.ts';
import { double } from './doubles.ts';
import { Frame, localTypes } from './frame.ts';
import type { ValueType } from './instructions.ts';
import { ATOMIC, OPCODE, TYPE, unsigned } from './instructions.ts';
import { across, construct, extract, shuffle, splat } from './lanes.ts';
import type { Local } from './locals.ts';
import { broadcastSources, read } from './reads.ts';
import { scalarPrimitive } from './scalars.ts';
import { update } from './updates.ts';
import { vectorPrimitive } from './vectors.ts';
import { fillWithZeros, write } from './writes.ts';

/** What the functions of one module share. */
export interface ModuleContext {
  readonly data: DataLayout;
  readonly relaxedSimd: boolean;
  readonly indices: ReadonlyMap<Func, number>;
  readonly polling: ReadonlySet<Func>;
}

/** For parameters, and for results, in every engine. */
const LONGEST_SIGNATURE = 1000;

/** Where a jump goes, and the locals that take its values. */
interface Destination {
  readonly label: Label;
  readonly locals: readonly Local[];
}

export function encodeFunction(func: Func, context: ModuleContext): EncodedFunction {
  const parameters = [TYPE.i32, TYPE.i32, ...func.parameters.flatMap(({ type }) => localTypes(type))];
  const results = func.resultTypes.flatMap(localTypes);
  if (Math.max(parameters.length, results.length) > LONGEST_SIGNATURE) {
    throw new HeddleError('limit-exceeded', `the function '${func.name}' passes too many values for WebAssembly`);
  }
  const frame = new Frame(parameters, context.data, context.relaxedSimd);
  let next = 2;
  for (const parameter of func.parameters) {
    frame.define(parameter, frame.code.parameters.slice(next, (next += localTypes(parameter.type).length)));
  }
  new BodyEncoder(frame, context, results, broadcastSources(func.body)).encodeBlock(func.body);
  return { parameters, results, body: frame.code.finish({ base: frame.scratch, offset: ANCHOR_OFFSET }) };
}

class BodyEncoder {
  private readonly frame: Frame;
  private readonly code: Assembler;
  private readonly context: ModuleContext;
  private readonly resultTypes: readonly ValueType[];
  private readonly broadcastSources: ReadonlySet<Value>;
  private readonly exits = new Map<Region | undefined, Destination>();
  private readonly continues = new Map<Region | undefined, Destination>();
  private readonly openBlocks: Block[] = [];
  private readonly cells = new Map<Cell, { locals: Local[]; depth: number; block: Block }>();

  constructor(frame: Frame, context: ModuleContext, resultTypes: ValueType[], sources: ReadonlySet<Value>) {
    this.frame = frame;
    this.code = frame.code;
    this.context = context;
    this.resultTypes = resultTypes;
    this.broadcastSources = sources;
  }

  /** Running off the end of the block leaves `fallsOutOf`. */
  encodeBlock(block: Block, fallsOutOf?: Region): void {
    this.openBlocks.push(block);
    for (const node of block.nodes) {
      if (node.kind === 'region') this.encodeRegion(node);
      else this.encodeOperation(node);
    }
    this.encodeJump(block.end, fallsOutOf);
    this.openBlocks.pop();
  }

  private encodeRegion(region: Region): void {
    const { code } = this;
    const locals = this.declare(region.results);
    const body = (index: number) => (label: Label) => {
      this.exits.set(region, { label, locals });
      this.encodeBlock(region.bodies[index], region);
    };
    if (region.form === 'if') return code.if(this.frame.scalar(region.operands[0]), body(0), body(1));
    if (region.form === 'block') return code.block(body(0));
    const parameters = this.declare(region.parameters);
    code.assign(parameters, this.partsOf(region.operands));
    code.block((end) =>
      code.loop((start) => {
        this.continues.set(region, { label: start, locals: parameters });
        body(0)(end);
      }),
    );
  }

  private encodeJump({ form, target, operands }: Jump, fallsOutOf: Region | undefined): void {
    const { code } = this;
    if (form === 'return') return this.return(this.partsOf(operands));
    const destination = (form === 'exit' ? this.exits : this.continues).get(target);
    if (!destination) return code.raw(OPCODE.unreachable);
    code.assign(destination.locals, this.partsOf(operands));
    if (form === 'continue' || target !== fallsOutOf) code.branch(destination.label);
  }

  private encodeOperation(operation: Operation): void {
    const { frame } = this;
    const { operands } = operation;
    switch (operation.op) {
      case 'write':
      case 'writeRecord':
        return write(frame, describeAccess(operation));
      case 'declare':
        return operation.attribute ? fillWithZeros(frame, operands[0] as Memory) : undefined;
      case 'set':
        return this.code.assign(this.cell(operands[0] as Cell, 'set'), frame.parts(operands[1]));
      case 'poll':
        return this.poll();
      default:
        return frame.define(operation, this.compute(operation));
    }
  }

  private compute(operation: Operation): readonly Input[] {
    const { frame } = this;
    const { op, type, operands } = operation;
    switch (op) {
      case 'splat':
        return splat(frame, operation);
      case 'construct':
        return construct(frame, operation);
      case 'extract':
        return extract(frame, operation);
      case 'shuffle':
        return shuffle(frame, operation, (operation as OperationOf<'shuffle'>).attribute);
      case 'any':
      case 'all':
        return [across(frame, op, operands[0])];
      case 'read':
      case 'readRecord':
        return read(frame, describeAccess(operation), this.broadcastSources.has(operation));
      case 'update':
        return update(frame, describeAccess(operation), (operation as OperationOf<'update'>).attribute);
      case 'double':
        return double(frame, operation as OperationOf<'double'>);
      case 'byteLength':
        return [frame.byteLength(operands[0] as Memory)];
      case 'workgroupCount':
        return [frame.argument(ARGUMENTS.workgroupCounts + 4 * (operation.attribute as number))];
      case 'get': {
        const copy = frame.locals(type);
        this.code.assign(copy, this.cell(operands[0] as Cell, 'get'));
        return copy;
      }
      default:
        if (isOp(operation, 'call')) return this.call(operation);
        return type.kind === 'vector' ? vectorPrimitive(frame, operation) : [scalarPrimitive(frame, operation)];
    }
  }

  private call({ attribute: callee, operands }: OperationOf<'call'>): Local[] {
    const { frame, code, context } = this;
    const index = context.indices.get(callee);
    if (index === undefined) throw new Error(`${callee.name} is not among the kernel's callees`);
    for (const input of [frame.arguments, frame.scratch, ...this.partsOf(operands)]) code.push(input);
    code.raw(OPCODE.call, ...unsigned(index));
    const results = callee.resultTypes.flatMap((type) => frame.locals(type));
    code.popInto(results);
    if (context.polling.has(callee)) this.poll();
    return results;
  }

  private poll(): void {
    const { frame, code } = this;
    const cancelled = code.load(ATOMIC.load, { base: frame.arguments, offset: ARGUMENTS.cancelled });
    code.if(cancelled, () => this.return(this.resultTypes.map((type) => frame.zero(type))));
  }

  private return(results: readonly Input[]): void {
    for (const result of results) this.code.push(result);
    this.code.raw(OPCODE.return);
  }

  /** A cell shares its locals like any value only if its first `set` comes before all else on every path. */
  private cell(cell: Cell, op: 'get' | 'set'): Local[] {
    const { openBlocks } = this;
    const known = this.cells.get(cell);
    const depth = openBlocks.length - 1;
    const home = known ?? { locals: this.frame.locals(cell.type), depth, block: openBlocks[depth] };
    this.cells.set(cell, home);
    const isDominated = known ? openBlocks[known.depth] === known.block : op === 'set';
    if (!isDominated) for (const local of home.locals) local.pinned = true;
    return home.locals;
  }

  private declare(parameters: readonly Parameter[]): Local[] {
    return parameters.flatMap((parameter) => {
      const locals = this.frame.locals(parameter.type);
      this.frame.define(parameter, locals);
      return locals;
    });
  }

  private partsOf(values: readonly Value[]): Input[] {
    return values.flatMap((value) => this.frame.parts(value));
  }
}
