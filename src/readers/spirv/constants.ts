/** Constants, and specialisation constants as overrides. */
import { checkLimit } from '../../base/limits.ts';
import { wrap } from '../../ir/bits.ts';
import { naturalLayout } from '../../ir/layout.ts';
import type { Value } from '../../ir/nodes.ts';
import { Block, Func, Jump } from '../../ir/nodes.ts';
import { SAMPLER_BITS } from '../../ir/opencl-images.ts';
import type { Type } from '../../ir/types.ts';
import { bool, isInteger, typeName, u32 } from '../../ir/types.ts';
import type { Constant, Literal } from '../../ir/values.ts';
import { constant, constantFromBits, Override, zero } from '../../ir/values.ts';
import type { Instruction } from './binary.ts';
import type { Globals } from './definitions.ts';
import { evaluateBlock } from './evaluation.ts';
import { Emitter } from './instructions/emitter.ts';
import { readSpecialisedOperation } from './instructions/index.ts';

/** Values for specialisation constants, by `SpecId`. */
export type Specialisation = ReadonlyMap<number, Constant>;

type Resolved = Map<Override, Literal>;

export class Constants {
  /** By `SpecId`. */
  readonly declared = new Map<number, Override>();
  /** The value that each override had when it gave an array its length. */
  readonly lengths = new Map<Override, Constant>();
  /** Those that share a `SpecId`. */
  readonly shared: Override[] = [];
  /** Each one's default, or how it is derived. */
  readonly definitions = new Map<Override, Func>();
  /** The constant that is the builtin `WorkgroupSize`, taken apart. */
  workgroupSize: (Constant | Override)[] | undefined;
  readonly #globals: Globals;
  readonly #given: Specialisation;
  /** How to work out each override, in an order that has its operands first. */
  readonly #rules = new Map<Override, (given: Specialisation, resolved: Resolved) => Literal>();
  readonly #current: Resolved = new Map();

  /** Types are made with the values in `given`. */
  constructor(globals: Globals, given: Specialisation) {
    this.#globals = globals;
    this.#given = given;
  }

  declare(instruction: Instruction): void {
    const { annotations, scope, types } = this.#globals;
    const id = instruction.word(1);
    const value = this.#read(instruction, types.valueAt(instruction, 0));
    scope.define(instruction, id, value);
    if (!annotations.of(id).has('BuiltIn')) return;
    if (value.type.kind !== 'vector' || value.type.count !== 3) instruction.fail('a workgroup size has three parts');
    // Where the parts are named, they stay what they are, so that a writer can keep them specialisable.
    const parts = instruction.name.endsWith('Composite') ? instruction.wordsFrom(2) : undefined;
    const part = (axis: number) =>
      parts
        ? scope.data(instruction, parts[axis])
        : this.#derive(instruction, (emitter) => emitter.extract(value, axis));
    this.workgroupSize = [0, 1, 2].map((axis) => asSize(instruction, part(axis)));
  }

  /** An integer constant that the instruction names. */
  sizeAt(instruction: Instruction, index: number): Constant | Override {
    return asSize(instruction, this.#globals.scope.data(instruction, instruction.word(index)));
  }

  lengthAt(instruction: Instruction, index: number): number {
    const size = this.sizeAt(instruction, index);
    const length = size.kind === 'override' ? (this.#current.get(size) as Constant) : size;
    if (size.kind === 'override') this.lengths.set(size, length);
    const code = size.kind === 'override' && this.#given.size > 0 ? 'invalid-constant' : 'invalid-shader';
    return length.value >= 1 ? length.value : instruction.fail(`an array cannot have ${length.value} elements`, code);
  }

  resolve(given: Specialisation): Resolved {
    const resolved: Resolved = new Map();
    this.#rules.forEach((rule, override) => resolved.set(override, rule(given, resolved)));
    return resolved;
  }

  #read(instruction: Instruction, type: Type): Literal | Override {
    switch (instruction.name) {
      case 'Undef':
      case 'ConstantNull':
        return zero(type);
      case 'Constant':
      case 'ConstantTrue':
      case 'ConstantFalse':
        return scalarConstant(instruction, type);
      case 'ConstantSampler':
        return samplerConstant(instruction, type);
      case 'SpecConstant':
      case 'SpecConstantTrue':
      case 'SpecConstantFalse':
        return this.#specialisable(instruction, scalarConstant(instruction, type));
      case 'ConstantComposite':
      case 'SpecConstantComposite':
        checkLimit('size of a constant in bytes', naturalLayout(type).size, instruction);
        return this.#derive(instruction, (emitter) => emitter.emit('construct', type, emitter.values(undefined, 2)));
      case 'SpecConstantOp':
        return this.#derive(instruction, (emitter) => readSpecialisedOperation(emitter, type));
      default:
        return instruction.refuse('this kind of constant');
    }
  }

  /** Constants that share a `SpecId` take the same given value, and each has its own default. */
  #specialisable(instruction: Instruction, fallback: Constant): Constant | Override {
    const annotation = this.#globals.annotations.of(instruction.word(1));
    const id = annotation.get('SpecId');
    if (id === undefined) return fallback;
    const { type } = fallback;
    const first = this.declared.get(id);
    const override = new Override(type, annotation.name ?? `${id}`, first ? undefined : { id, hasDefault: true });
    if (!first) this.declared.set(id, override);
    else if (naturalLayout(first.type).size !== type.bits / 8) instruction.fail(`the SpecId ${id} has two sizes`);
    else this.shared.push(first, override);
    this.#define(override, new Block(), fallback);
    return this.#add(override, (given) => {
      const bits = given.get(id)?.bits;
      if (bits === undefined) return fallback;
      return type === bool ? constant(bool, bits) : constantFromBits(type, wrap(type, bits));
    });
  }

  /** The result of some instructions on constants: a literal, unless an override is among them. */
  #derive(instruction: Instruction, emit: (emitter: Emitter) => Value): Literal | Override {
    const block = new Block();
    const result = emit(new Emitter(block, this.#globals, this.#globals.scope, instruction));
    const rule = (_: Specialisation, resolved: Resolved) => evaluateBlock(instruction, block, result, resolved);
    const operands = [result, ...block.nodes.flatMap((node) => node.operands)];
    if (!operands.some((operand) => operand.kind === 'override')) return rule(this.#given, this.#current);
    const name = this.#globals.annotations.of(instruction.word(1)).name ?? `derived${this.#rules.size}`;
    const override = new Override(result.type, name);
    this.#define(override, block, result);
    return this.#add(override, rule);
  }

  #define(override: Override, body: Block, result: Value): void {
    body.end = new Jump('return', undefined, [result]);
    this.definitions.set(override, Object.assign(new Func(override.name, [], [override.type]), { body }));
  }

  #add(override: Override, rule: (given: Specialisation, resolved: Resolved) => Literal): Override {
    this.#rules.set(override, rule);
    this.#current.set(override, rule(this.#given, this.#current));
    return override;
  }
}

function asSize(instruction: Instruction, value: Value): Constant | Override {
  if (isInteger(value.type) && (value.kind === 'constant' || value.kind === 'override')) return value;
  return instruction.fail('a size must be a constant integer');
}

/** SPIR-V numbers the address modes in the order of OpenCL's bits. */
function samplerConstant(instruction: Instruction, type: Type): Constant {
  const [mode, isNormalized, isLinear] = instruction.wordsFrom(2);
  const address = Object.values(SAMPLER_BITS.addressModes).at(mode);
  if (type !== u32 || address === undefined) instruction.fail('this is not a sampler');
  const filter = isLinear ? SAMPLER_BITS.linear : SAMPLER_BITS.nearest;
  return constant(u32, address | filter | (isNormalized ? SAMPLER_BITS.normalized : 0));
}

function scalarConstant(instruction: Instruction, type: Type): Constant {
  const isTruth = !instruction.name.endsWith('Constant');
  if (type.kind !== 'scalar' || isTruth !== (type === bool)) instruction.fail(`this cannot be a ${typeName(type)}`);
  if (isTruth) return constant(bool, instruction.name.endsWith('True'));
  instruction.expectLength(type.bits === 64 ? 2 : 1, 2);
  return constantFromBits(type, wrap(type, instruction.number(2, type.bits)));
}
