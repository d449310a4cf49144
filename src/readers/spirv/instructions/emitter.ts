/** What the readers of single instructions work with. */
import { checkLimit } from '../../../base/limits.ts';
import { Builder } from '../../../ir/builder.ts';
import type { Block, Value } from '../../../ir/nodes.ts';
import { Operation } from '../../../ir/nodes.ts';
import type { Families } from '../../../ir/ops/definition.ts';
import { INTEGER, isOf } from '../../../ir/ops/definition.ts';
import type { Attribute, OpName } from '../../../ir/ops/index.ts';
import type { ScalarType, Type } from '../../../ir/types.ts';
import { isInteger, sameType, scalarOf, SCALARS, typeName, u32, u64 } from '../../../ir/types.ts';
import { constant } from '../../../ir/values.ts';
import { operationProblem } from '../../../ir/verifier-operations.ts';
import type { Instruction } from '../binary.ts';
import type { Definition, Globals, Scope } from '../definitions.ts';
import { isValue } from '../definitions.ts';

const NO_INDEX = 2 ** 32 - 1;

/** Reads an instruction whose result has this type. */
export type ValueReader = (emitter: Emitter, type: Type) => Value;
export type ValueReaders = Readonly<Record<string, ValueReader | undefined>>;
export type EffectReaders = Readonly<Record<string, ((emitter: Emitter) => void) | undefined>>;

/**
 * A builder that stands at one SPIR-V instruction and fetches its operands. Later stages trust the IR, so it puts
 * every op through the verifier's rules, and blames the instruction for a fault.
 */
export class Emitter extends Builder {
  readonly globals: Globals;
  readonly scope: Scope;
  instruction: Instruction;
  /** The word that holds operand 0, after the result and whatever selects the operation. */
  #start = 0;

  constructor(block: Block, globals: Globals, scope: Scope, instruction: Instruction) {
    super(block);
    this.globals = globals;
    this.scope = scope;
    this.instruction = instruction;
  }

  standAt(instruction: Instruction, start: number): void {
    this.instruction = instruction;
    this.span = instruction.span;
    this.#start = start;
  }

  override emit(op: OpName, type: Type, operands: Value[], attribute?: Attribute): Value {
    const operation = new Operation(op, type, operands, attribute, this.span);
    const problem = operationProblem(operation, 'high');
    if (problem) this.fail(`the types are wrong: ${problem}`);
    // One instruction can stand for thousands.
    checkLimit('number of SPIR-V instructions', ++this.globals.emitted, this.instruction);
    this.current.nodes.push(operation);
    return operation;
  }

  fail(problem: string): never {
    return this.instruction.fail(problem);
  }

  /** Notes that this instruction is read in a way that a GPU would not agree with. */
  relyOnCpu(what: string): void {
    this.globals.cpuOnly ??= { what, span: this.span };
  }

  expect(found: Type, wanted: Type): void {
    if (!sameType(found, wanted)) this.fail(`expected ${typeName(wanted)}, found ${typeName(found)}`);
  }

  /** The scalar of a type that must be a scalar or a vector of one of the families. */
  scalarIn(type: Type, families: Families): ScalarType {
    return isOf(type, families) ? scalarOf(type) : this.fail(`${typeName(type)} is not ${families.join(' or ')}`);
  }

  get operandCount(): number {
    return this.instruction.length - this.#start;
  }

  word(index: number): number {
    return this.instruction.word(this.#start + index);
  }

  wordsFrom(index: number): number[] {
    return this.instruction.wordsFrom(this.#start + index);
  }

  definition(index: number): Definition {
    const found = this.scope.find(this.instruction, this.word(index));
    return found.kind === 'restricted' ? this.emit('viewHandle', found.type, [found.variable]) : found;
  }

  /** An operand that is data, and if families are given, a scalar or a vector of one of them. */
  value(index: number, families?: Families): Value {
    const value = this.scope.data(this.instruction, this.word(index));
    if (families) this.scalarIn(value.type, families);
    return value;
  }

  values(families?: Families, from = 0): Value[] {
    return this.wordsFrom(from).map((_, index) => this.value(from + index, families));
  }

  typed(index: number, type: Type): Value {
    const value = this.value(index);
    this.expect(value.type, type);
    return value;
  }

  handle(index: number): Value {
    const found = this.definition(index);
    return isValue(found) && found.type.kind === 'handle' ? found : this.fail('expected an image or a sampler');
  }

  /** An operand that must be a constant integer. */
  fixed(index: number): number {
    const value = this.value(index, INTEGER);
    return value.kind === 'constant' ? value.value : this.fail(`%${this.word(index)} must be a constant`);
  }

  /** The bits of a number, or of each in a vector, as a signed integer. */
  asSigned(value: Value): Value {
    return this.bitcast(value, SCALARS[`i${scalarOf(value.type).bits}`]);
  }

  /** An integer of any size as a 32-bit index. One that does not fit stays out of range. */
  index(index: number): Value {
    const value = this.value(index);
    if (!isInteger(value.type)) this.fail(`an index cannot be ${typeName(value.type)}`);
    if (value.kind === 'constant') return constant(u32, value.value < 0 ? NO_INDEX : Math.min(value.value, NO_INDEX));
    const { bits } = scalarOf(value.type);
    if (bits === 32) return value;
    return this.convert(bits === 64 ? this.apply('min', this.bitcast(value, u64), NO_INDEX) : value, u32);
  }
}
