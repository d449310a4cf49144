/** A kernel's parameters as the variables that a dispatch binds. */
import type { Layout } from '../../../ir/layout.ts';
import { naturalLayout, sequenceLayout } from '../../../ir/layout.ts';
import type { KernelArgument } from '../../../ir/module.ts';
import type { Value } from '../../../ir/nodes.ts';
import { isOf, lengthOf, NUMBER } from '../../../ir/ops/definition.ts';
import type { HandleType, PointerType, Type } from '../../../ir/types.ts';
import { array, bool, pointer, scalarOf, u32, u8 } from '../../../ir/types.ts';
import type { Override } from '../../../ir/values.ts';
import { Variable } from '../../../ir/values.ts';
import type { Instruction } from '../binary.ts';
import type { Globals } from '../definitions.ts';
import { addressOf, loadAt, privateCopy } from '../instructions/addresses.ts';
import type { Emitter } from '../instructions/emitter.ts';
import { runOverride } from './run-overrides.ts';
import type { SourceType } from './source-types.ts';
import { cName } from './source-types.ts';

/** By the storage class that a parameter points into. A struct is passed as a pointer to a private copy. */
const KINDS: Readonly<Record<string, KernelArgument['kind'] | undefined>> = {
  CrossWorkgroup: 'global',
  UniformConstant: 'constant',
  Workgroup: 'local',
  Function: 'value',
};

interface Declared {
  readonly parameter: Instruction;
  readonly name: string;
  readonly position: number;
  readonly source: SourceType | undefined;
}

function hasIntegers(type: Type): boolean {
  if (type.kind === 'struct') return type.members.some((member) => hasIntegers(member.type));
  return 'element' in type ? hasIntegers(type.element) : scalarOf(type).family !== 'float';
}

function arrayOf(element: Layout, count?: Override): Layout {
  return sequenceLayout(array(element.type, count), element);
}

const PLAIN = { isConst: false, isVague: false, words: undefined, isNull: undefined, ragged: undefined };

function binding(type: PointerType | HandleType, { name, position }: Declared, writable: boolean): Variable {
  const variable = new Variable(type, name, writable);
  variable.bindingPoint = { group: 0, binding: position };
  return variable;
}

function declareImage(type: HandleType, declared: Declared): KernelArgument {
  const { parameter, name } = declared;
  const { handle } = type;
  if (!('dimension' in handle) || type.lengths || (handle.kind === 'texture' && handle.combined))
    return parameter.refuse('an argument of this type');
  const access = handle.kind === 'texture' ? 'read' : handle.access;
  const shape = handle.dimension === 'buffer' ? '1d_buffer' : handle.dimension.replace('-', '_');
  const variable = binding(type, declared, access !== 'read');
  const typeName = `${access === 'read_write' ? access : `${access}_only`} image${shape}_t`;
  return { ...PLAIN, name, kind: 'image', typeName, variable };
}

export function declareArgument(globals: Globals, declared: Declared): KernelArgument {
  const { parameter } = declared;
  const own = globals.types.at(parameter, 0, 'data', 'handle');
  if (own.kind === 'handle') return declareImage(own.type, declared);
  if (!globals.types.isSampler(parameter.word(0))) return declareData(globals, declared);
  return {
    ...declareData(globals, { ...declared, source: undefined }),
    ...PLAIN,
    kind: 'sampler',
    typeName: 'sampler_t',
  };
}

function declareData({ types }: Globals, declared: Declared): KernelArgument {
  const { parameter, name, source } = declared;
  const target = types.isPointer(parameter.word(0)) ? types.targetOf(parameter, parameter.word(0)) : undefined;
  const kind = target ? (KINDS[target.storage] ?? parameter.refuse(`an argument in ${target.storage}`)) : 'value';
  const { layout: own } = target?.pointee ?? types.at(parameter, 0, 'data');
  // A value must fill its parameter, whatever else is said about it.
  const told = kind === 'value' && source?.layout?.size !== own.size ? undefined : source?.layout;
  const layout = told ?? (own.size > 0 ? own : naturalLayout(u32));
  const typeName = source?.name ?? `${cName(layout.type)}${kind === 'value' ? '' : '*'}`;
  const isConst = kind === 'constant' || source?.isConst === true;
  const described = { ...PLAIN, name, kind, typeName, isConst, isVague: !told && hasIntegers(layout.type) };
  if (kind === 'local') {
    const words = runOverride(u32, `the length of ${name}`);
    const variable = new Variable(pointer('workgroup', arrayOf(naturalLayout(u32), words)), name, true);
    return { ...described, variable, words };
  }
  const isGlobal = kind === 'global';
  const holding = (held: Layout) => binding(pointer(isGlobal ? 'storage' : 'uniform', held), declared, isGlobal);
  if (kind === 'value') return { ...described, variable: holding(layout) };
  const ragged =
    layout.kind === 'scalar'
      ? undefined
      : { flag: runOverride(bool, `${name} is ragged`), bytes: holding(arrayOf(naturalLayout(u8))) };
  return { ...described, variable: holding(arrayOf(layout)), isNull: runOverride(bool, `${name} is null`), ragged };
}

/** What the kernel's function receives. */
export function passArgument(
  emitter: Emitter,
  { kind, variable, isNull }: KernelArgument,
  parameter: Instruction,
): Value {
  const { types, annotations } = emitter.globals;
  if (kind === 'image') return variable;
  if (kind !== 'value' && kind !== 'sampler') return addressOf(emitter, variable, isNull);
  if (types.isPointer(parameter.word(0))) {
    const [address, isCopied] = [addressOf(emitter, variable), annotations.of(parameter.word(1)).has('ByVal')];
    return isCopied ? address : privateCopy(emitter, address, (variable.type as PointerType).layout, variable.name);
  }
  const [{ type, layout }, held] = [types.at(parameter, 0, 'data'), (variable.type as PointerType).layout.type];
  const differsBySign = isOf(type, NUMBER) && isOf(held, NUMBER) && lengthOf(type) === lengthOf(held);
  return differsBySign
    ? emitter.bitcast(emitter.emit('load', held, [variable]), scalarOf(type))
    : loadAt(emitter, addressOf(emitter, variable), layout);
}
