/** The verifier's rules for a single instruction. Each function says what is wrong, if anything is. */
import { callType } from './builder.ts';
import type { Layout } from './layout.ts';
import type { Jump, Level, Node, Operation, OperationOf, Value } from './nodes.ts';
import { Func, typesOf } from './nodes.ts';
import { lengthOf } from './ops/definition.ts';
import type { OpName } from './ops/index.ts';
import { isWellTyped, OPS } from './ops/index.ts';
import type { Type } from './types.ts';
import { isInteger, partCount, partType, sameType, sameTypes, scalarOf, typeName, u32, voidType } from './types.ts';
import type { Composite, Memory } from './values.ts';
import { memoryOf } from './walk.ts';

type Problem = string | undefined;

const unless = (holds: boolean, problem: string): Problem => (holds ? undefined : problem);
const isAmong = (value: unknown, ...choices: unknown[]) => choices.includes(value);

/** May any value of this level have the type? */
export function isPlainType(type: Type, level: Level): boolean {
  if (level === 'high') return type.kind !== 'void' && type.kind !== 'memory';
  return type.kind === 'scalar' || (type.kind === 'vector' && level === 'machine');
}

export function operandProblem(operand: Value, index: number, user: Node | Jump, level: Level): Problem {
  const op = index === 0 && user.kind === 'operation' ? user.op : undefined;
  const { kind, type } = operand;
  if (kind === 'memory')
    return op && op !== 'call' && level !== 'high' ? memoryProblem(operand) : 'a memory cannot stand here';
  if ((kind === 'cell') !== (op === 'get' || op === 'set')) return 'a cell is the first operand of get and set alone';
  if (level !== 'high' && (kind === 'variable' || kind === 'override'))
    return `there is no ${kind} at the ${level} level`;
  if (kind === 'composite' && !isWellFormed(operand)) return `the parts of operand ${index} do not make its type`;
  if (isPlainType(type, level) || (op === 'extract' && kind === 'operation')) return undefined;
  return `operand ${index} has the type ${typeName(type)}, which it cannot have at the ${level} level`;
}

function isWellFormed({ type, parts }: Composite): boolean {
  const fits = (part: Value, index: number) => sameType(part.type, partType(type, index));
  return !parts || (parts.length === partCount(type) && parts.every(fits));
}

function memoryProblem({ space, slot, size, data }: Memory): Problem {
  if (slot >= 0 !== isAmong(space, 'uniform', 'storage')) return 'a memory has a slot if and only if it is a binding';
  return unless(
    space === 'constant' ? (data?.length ?? 0) === size : !data,
    'only a constant memory has bytes, all of them',
  );
}

export function operationProblem(operation: Operation, level: Level): Problem {
  const { op, type, operands, attribute } = operation;
  if (!OPS[op].levels.includes(level)) return `there is no '${op}' at the ${level} level`;
  const types = operands.map((operand) => operand.type);
  if (!isWellTyped(op, types, type))
    return `'${op}' cannot take (${types.map(typeName).join(', ')}) and give ${typeName(type)}`;
  if (type !== voidType && !isPlainType(type, level) && !isAmong(op, 'call', 'readRecord', 'update', 'construct'))
    return `there is no ${typeName(type)} at the ${level} level`;
  const rule = RULES[op] as Rule<OpName> | undefined;
  if (rule) return rule(operation, level);
  return unless(attribute === undefined, `'${op}' takes no attribute`);
}

type Rule<Name extends OpName> = (operation: OperationOf<Name>, level: Level) => Problem;

const WRONG_ATTRIBUTE = 'the attribute does not suit the instruction';

const attributeIs = (test: (attribute: Record<string, unknown>, operation: Operation) => boolean): Rule<OpName> => {
  return (operation) =>
    unless(test(Object(operation.attribute) as Record<string, unknown>, operation), WRONG_ATTRIBUTE);
};

const attributeAmong = (...choices: unknown[]): Rule<OpName> => {
  return ({ attribute }) => unless(choices.includes(attribute), WRONG_ATTRIBUTE);
};

const givesStageVariable = attributeIs(
  ({ type }, operation) => type !== undefined && sameType(operation.type, type as Type),
);

const laidOut = attributeIs(
  ({ layout }, { operands, type }) =>
    layout !== undefined && sameType((layout as Layout).type, operands.at(1)?.type ?? type),
);

const named: Rule<OpName> = ({ attribute }) => unless(typeof attribute === 'string', WRONG_ATTRIBUTE);

const inSpace = (operation: Operation, ...spaces: Memory['space'][]) =>
  unless(isAmong(memoryOf(operation)?.space, ...spaces), `'${operation.op}' needs ${spaces.join(' or ')} memory`);

const writable = (operation: Operation) => unless(memoryOf(operation)?.writable === true, 'the memory is read-only');

function width({ attribute, operands, type }: Operation): Problem {
  const isWord = scalarOf(operands.at(3)?.type ?? type) === u32;
  return unless(attribute === undefined || (isWord && isAmong(attribute, 1, 2)), 'only a u32 is narrowed, to 1 or 2');
}

const record: Rule<'readRecord' | 'writeRecord'> = (operation, level) =>
  attributeIs(({ stride }) => stride === 0 || (level === 'machine' && Number.isInteger(stride)))(operation, level);

/** `addressing` operands come before the values. */
function atomic({ attribute, operands, type }: Operation, addressing: number): Problem {
  const binary = isAmong(attribute, 'store', 'add', 'sub', 'min', 'max', 'and', 'or', 'xor', 'exchange');
  const wanted = binary ? 1 : attribute === 'load' ? 0 : attribute === 'compareExchange' ? 2 : undefined;
  const values = operands.slice(addressing);
  if (type.kind === 'array') {
    const suits = values.length / 2 === wanted && !isAmong(attribute, 'store', 'min', 'max');
    return unless(suits && values.every((value) => value.type === type.element), WRONG_ATTRIBUTE);
  }
  if (values.length !== wanted) return WRONG_ATTRIBUTE;
  const valueType = values.at(0)?.type ?? type;
  const typed = values.every((value) => value.type === valueType);
  return unless(typed && type === (attribute === 'store' ? voidType : valueType), 'the atomic has the wrong types');
}

function part(whole: Type, index: Value, result: Type): Problem {
  if (whole.kind !== 'struct') return unless('element' in whole && sameType(whole.element, result), 'no such part');
  const member = index.kind === 'constant' && index.value >= 0 ? whole.members.at(index.value) : undefined;
  return unless(member !== undefined && sameType(member.type, result), 'the index must name a member of this type');
}

function call({ attribute: callee, operands, type }: Operation): Problem {
  if (!(callee instanceof Func)) return WRONG_ATTRIBUTE;
  if (!sameTypes(typesOf(operands), typesOf(callee.parameters))) return "the operands do not have the callee's types";
  const several = callee.resultTypes.length > 1 && type.kind === 'struct';
  const returns = several ? sameTypes(typesOf(type.members), callee.resultTypes) : sameType(type, callType(callee));
  return unless(returns, "the result does not have the callee's type");
}

/** What the signatures in the op table cannot see: attributes, and which values the operands are. */
const RULES: { readonly [Name in OpName]?: Rule<Name> } = {
  call,
  extract: ({ operands: [whole, index], type }, level) => {
    if (level === 'high') return part(whole.type, index, type);
    const isFixed = index.kind === 'constant' && index.value < partCount(whole.type);
    return isFixed ? part(whole.type, index, type) : 'the index must be a constant in range';
  },
  access: ({ operands: [{ type: base }, index], type }) =>
    base.kind === 'pointer' && type.kind === 'pointer' && base.space === type.space
      ? part(base.layout.type, index, type.layout.type)
      : 'a part lies in the address space of the whole',
  shuffle: ({ attribute, operands, type }) => {
    const count = operands.length * lengthOf(operands[0].type);
    const inRange = (index: number) => Number.isInteger(index) && index >= 0 && index < count;
    const fits = Array.isArray(attribute) && attribute.length === lengthOf(type) && attribute.every(inRange);
    return unless(fits, WRONG_ATTRIBUTE);
  },
  quadShuffle: ({ attribute }) => {
    const fits = Array.isArray(attribute) && attribute.length === 4;
    return unless(fits && attribute.every((lane) => isAmong(lane, 0, 1, 2, 3)), WRONG_ATTRIBUTE);
  },
  atomic: (operation) => atomic(operation, 1),
  advance: ({ attribute }) => unless(Number.isInteger(attribute) && attribute >= 0, WRONG_ATTRIBUTE),
  loadAt: laidOut,
  storeAt: laidOut,
  atomicAt: (operation) => atomic(operation, 1),
  copyAt: ({ attribute }) => unless(Number.isInteger(attribute) && attribute > 0, WRONG_ATTRIBUTE),
  update: (operation) => atomic(operation, 3) ?? (operation.attribute === 'load' ? undefined : writable(operation)),
  byteLength: (operation) => inSpace(operation, 'uniform', 'storage'),
  declare: (operation, level) =>
    inSpace(operation, 'private', 'workgroup') ?? attributeAmong(true, level === 'machine')(operation, level),
  read: width,
  readUniformly: (operation) => inSpace(operation, 'workgroup') ?? width(operation),
  write: (operation) => writable(operation) ?? width(operation),
  readRecord: record,
  writeRecord: (operation, level) => writable(operation) ?? record(operation, level),
  input: givesStageVariable,
  interpolate: givesStageVariable,
  output: attributeIs(({ type }, { operands }) => type !== undefined && sameType(operands[0].type, type as Type)),
  derivative: named,
  subgroup: named,
  print: attributeIs(({ format, strings }) => typeof format === 'string' && Array.isArray(strings)),
  texture: attributeIs(({ roles }, { operands }) => Array.isArray(roles) && roles.length === operands.length),
  id: attributeIs(({ of, axis }) =>
    of === 'index' ? axis === 0 : isAmong(of, 'global', 'local', 'workgroup') && isAmong(axis, 0, 1, 2),
  ),
  double: attributeIs(({ op, gives }) => typeof op === 'string' && op in OPS && isAmong(gives, 'low', 'high', 'all')),
  workgroupCount: attributeAmong(0, 1, 2),
  barrier: attributeAmong('workgroup', 'storage', 'texture'),
  fence: attributeAmong('workgroup', 'storage', 'texture'),
  check: attributeIs(({ kind }) => typeof kind === 'string'),
  discard: attributeAmong('terminate', undefined),
  subgroupScan: attributeIs(
    ({ op, covers }, { type }) =>
      isAmong(covers, 'all', 'inclusive', 'exclusive') &&
      (isAmong(op, 'add', 'mul', 'min', 'max') || (isAmong(op, 'and', 'or', 'xor') && isInteger(scalarOf(type)))),
  ),
};
