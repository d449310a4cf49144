/** A module's variables: buffers, images, shared and private memory, inputs and outputs. */
import { checkLimit } from '../../base/limits.ts';
import { UniqueNames } from '../../base/unique-names.ts';
import { firstAddress, nextAddress } from '../../ir/ops/addresses.ts';
import type { AddressSpace, HandleType } from '../../ir/types.ts';
import { handleCount, pointer, sameType, typeName, u32 } from '../../ir/types.ts';
import type { BindingPoint } from '../../ir/values.ts';
import { constant, PUSH_CONSTANTS, Variable } from '../../ir/values.ts';
import type { Annotation } from './annotations.ts';
import type { Instruction } from './binary.ts';
import type { Definition, Globals } from './definitions.ts';
import { ExplicitLayouts } from './layouts.ts';
import { stageVariables } from './stage-variables.ts';
import type { DataType } from './types.ts';
import { valueType } from './types.ts';

/** clang keeps the first values of private arrays in `Function` variables of the module. */
const KERNEL_SPACES: Readonly<Record<string, AddressSpace | undefined>> = {
  UniformConstant: 'private',
  Function: 'private',
  Workgroup: 'workgroup',
};

function bindingPointOf(annotation: Annotation): BindingPoint {
  return { group: annotation.get('DescriptorSet') ?? 0, binding: annotation.get('Binding') ?? 0 };
}

function coherenceOf(annotations: readonly Annotation[]): Variable['coherence'] {
  const has = (decoration: string) => annotations.some((annotation) => annotation.has(decoration));
  return has('Volatile') ? 'volatile' : has('Coherent') ? 'coherent' : undefined;
}

const keyOf = ({ group, binding }: BindingPoint) => `${group}:${binding}`;

export class Variables {
  readonly all: Variable[] = [];
  readonly #globals: Globals;
  readonly #layouts: ExplicitLayouts;
  readonly #bindingNames = new UniqueNames();
  #freeAddress: bigint | undefined;
  #handles = 0;

  constructor(globals: Globals) {
    this.#globals = globals;
    this.#layouts = new ExplicitLayouts(globals.annotations);
  }

  declare(instruction: Instruction): void {
    const id = instruction.word(1);
    this.#globals.scope.define(instruction, id, this.#read(instruction, this.#globals.annotations.of(id)));
  }

  #read(instruction: Instruction, annotation: Annotation): Definition {
    const { types } = this.#globals;
    const { storage, pointee } = types.address
      ? types.targetOf(instruction, instruction.word(0))
      : types.at(instruction, 0, 'pointer');
    if (instruction.enumerant('StorageClass', 2) !== storage) instruction.fail(`the type is a pointer to ${storage}`);
    if (types.address && storage === 'Input')
      return this.#globals.workItems.declare(instruction, annotation.get('BuiltIn'), pointee.type);
    if (types.address && pointee.kind === 'data') return this.#addressed(instruction, annotation, pointee, storage);
    if ((pointee.kind === 'handle') !== (storage === 'UniformConstant'))
      instruction.fail(`${typeName(pointee.type)} cannot lie in ${storage}`);
    if (pointee.kind === 'handle') return this.#handle(instruction, annotation, pointee.type);
    switch (storage) {
      case 'Uniform':
      case 'StorageBuffer':
      case 'PushConstant':
        return this.#buffers(instruction, annotation, pointee, storage);
      case 'Workgroup':
        return this.#unbound(instruction, annotation, pointee, 'workgroup');
      case 'Private':
        return this.#unbound(instruction, annotation, pointee, 'private');
      case 'Input':
      case 'Output': {
        const variable = this.#unbound(instruction, annotation, pointee, 'private');
        const parts = stageVariables(instruction, pointee, this.#globals.annotations);
        this.#globals.interfaces.set(variable, { isInput: storage === 'Input', parts });
        return variable;
      }
      default:
        return instruction.refuse(`a module's variable in ${storage}`);
    }
  }

  /** A kernel's `__constant` or `__local` variable. Code has only its address, so that constants can hold that too. */
  #addressed(instruction: Instruction, annotation: Annotation, pointee: DataType, storage: string): Definition {
    const space = KERNEL_SPACES[storage] ?? instruction.refuse(`a program's variable in ${storage}`);
    if (storage === 'UniformConstant' && annotation.linkName !== undefined && instruction.length <= 3)
      instruction.fail(`the constant '${annotation.linkName}' is not defined`);
    const variable = this.#unbound(instruction, annotation, pointee, space);
    const type = this.#globals.types.addressType(instruction);
    const address = this.#freeAddress ?? firstAddress(type);
    this.#freeAddress = nextAddress(type, address, pointee.layout.size);
    variable.address = constant(type, address);
    this.#globals.addressed.set(variable.address, variable);
    this.#globals.variableIds.set(variable, instruction.word(1));
    return variable.address;
  }

  #add(instruction: Instruction, variable: Variable, bindingPoint?: BindingPoint): Variable {
    if (bindingPoint && instruction.length > 3) instruction.fail('a binding cannot have an initialiser');
    variable.bindingPoint = bindingPoint;
    variable.span = instruction.span;
    this.all.push(variable);
    return variable;
  }

  #unbound(instruction: Instruction, annotation: Annotation, pointee: DataType, space: AddressSpace): Variable {
    const type = valueType(pointee, instruction);
    const name = annotation.name ?? `variable${instruction.word(1)}`;
    const variable = this.#add(instruction, new Variable(pointer(space, pointee.layout), name, true));
    if (instruction.length <= 3) return variable;
    const initial = this.#globals.scope.data(instruction, instruction.word(3));
    if (!sameType(initial.type, type)) instruction.fail(`the initialiser is not a ${typeName(type)}`);
    const isZero = initial.kind === 'composite' ? !initial.parts : initial.kind === 'constant' && !initial.bits;
    if (space === 'workgroup' && !isZero) instruction.fail('shared memory can only start as zero');
    if (!isZero) variable.initializer = initial as Variable['initializer'];
    return variable;
  }

  #handle(instruction: Instruction, annotation: Annotation, type: HandleType): Definition {
    checkLimit('number of SPIR-V textures and samplers', (this.#handles += handleCount(type)), instruction);
    const point = bindingPointOf(annotation);
    const name = this.#bindingNames.take(annotation.name ?? keyOf(point));
    const { handle } = type;
    if (handle.kind !== 'storage-texture') return this.#add(instruction, new Variable(type, name, false), point);
    const access = annotation.has('NonWritable') ? 'read' : annotation.has('NonReadable') ? 'write' : 'read_write';
    const variable = new Variable({ ...type, handle: { ...handle, access } }, name, access !== 'read');
    variable.coherence = coherenceOf([annotation]);
    this.#add(instruction, variable, point);
    return access === handle.access ? variable : { kind: 'restricted', variable, type };
  }

  /** One buffer, or an array of them. */
  #buffers(instruction: Instruction, annotation: Annotation, pointee: DataType, storage: string): Definition {
    const { annotations } = this.#globals;
    const { block, lengths } = blockWithin(instruction, pointee);
    const isStorage =
      storage === 'StorageBuffer' || (storage === 'Uniform' && annotations.of(block.id).has('BufferBlock'));
    if (!isStorage) valueType(block, instruction);
    const type = pointer(isStorage ? 'storage' : 'uniform', this.#layouts.ofBlock(block, instruction));
    const members = block.parts.map((_, at) => annotations.of(block.id, at));
    const isReadOnly = annotation.has('NonWritable') || members.every((member) => member.has('NonWritable'));
    const coherence = coherenceOf([annotation, ...members]);
    const point = storage === 'PushConstant' ? PUSH_CONSTANTS : bindingPointOf(annotation);
    const unnamed = point === PUSH_CONSTANTS ? 'pushConstants' : keyOf(point);
    const blockName = annotations.of(block.id).name;
    const name = this.#bindingNames.take(annotation.name ?? blockName ?? unnamed);
    const buffer = (suffix: string, at: BindingPoint) =>
      this.#add(
        instruction,
        Object.assign(new Variable(type, name + suffix, isStorage && !isReadOnly), { coherence }),
        at,
      );
    if (lengths.length === 0)
      return Object.assign(buffer('', point), { blockName: blockName === name ? undefined : blockName });
    const count = lengths.reduce((product, length) => product * length);
    checkLimit('number of SPIR-V buffers and variables', this.all.length + count, instruction);
    if (point === PUSH_CONSTANTS) instruction.fail('push constants cannot be an array');
    const variables = subscripts(lengths).map((suffix, element) => buffer(suffix, { ...point, element }));
    return { kind: 'buffers', name, variables, lengths, picks: [], index: constant(u32, 0), path: [] };
  }
}

function blockWithin(instruction: Instruction, pointee: DataType): { block: DataType; lengths: number[] } {
  const lengths: number[] = [];
  let block = pointee;
  for (; block.type.kind === 'array'; [block] = block.parts) {
    const { count } = block.type;
    lengths.push(typeof count === 'number' ? count : instruction.refuse('the capability RuntimeDescriptorArray'));
  }
  if (block.type.kind !== 'struct') instruction.fail('a buffer must be a struct');
  return { block, lengths };
}

/** `[0][0]`, `[0][1]` and so on. */
function subscripts(lengths: readonly number[]): string[] {
  return lengths.reduce(
    (outer, length) => outer.flatMap((prefix) => Array.from({ length }, (_, index) => `${prefix}[${index}]`)),
    [''],
  );
}
