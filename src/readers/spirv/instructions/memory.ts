/** Pointers, and loads and stores through them. */
import type { AccessKind } from '../../../base/findings.ts';
import { checkLimit } from '../../../base/limits.ts';
import { remark } from '../../../ir/checks.ts';
import type { Value } from '../../../ir/nodes.ts';
import { isOp } from '../../../ir/nodes.ts';
import { INTEGER } from '../../../ir/ops/definition.ts';
import type { PointerType, Type } from '../../../ir/types.ts';
import { typeName, u32, voidType } from '../../../ir/types.ts';
import { zero } from '../../../ir/values.ts';
import type { BufferChoice, Definition } from '../definitions.ts';
import { isValue } from '../definitions.ts';
import { valueType } from '../types.ts';
import { temporary } from './composites.ts';
import type { EffectReaders, Emitter, ValueReader, ValueReaders } from './emitter.ts';

export type Pointer = Value & { readonly type: PointerType };

export function asPointer(emitter: Emitter, definition: Definition): Pointer {
  if (isValue(definition) && definition.type.kind === 'pointer') return definition as Pointer;
  return emitter.fail('expected a pointer to data');
}

/** The variable or the parameter that a pointer points into, and the indices from there. */
export function trace(pointer: Value): { root: Value; path: Value[] } {
  const path: Value[] = [];
  let root = pointer;
  for (; isOp(root, 'access'); root = root.operands[0]) path.unshift(root.operands[1]);
  return { root, path };
}

export function checkWritable(emitter: Emitter, pointer: Value): void {
  const { root } = trace(pointer);
  if (root.kind === 'variable' && (!root.writable || emitter.globals.interfaces.get(root)?.isInput))
    emitter.fail(`'${root.name}' is read-only`);
}

function access(emitter: Emitter, base: Value, index: Value): Value {
  const { type } = asPointer(emitter, base).type.layout;
  const exists =
    type.kind === 'struct' ? index.kind === 'constant' && index.value < type.members.length : 'element' in type;
  return exists ? emitter.access(base, index) : emitter.fail(`an index selects no part of ${typeName(type)}`);
}

function within(emitter: Emitter, base: Value, path: readonly Value[]): Pointer {
  return asPointer(
    emitter,
    path.reduce((pointer, index) => access(emitter, pointer, index), base),
  );
}

export function pointeeOf(emitter: Emitter, operand: number): Type {
  const target = emitter.definition(operand);
  const pointer = target.kind === 'buffers' ? within(emitter, target.variables[0], target.path) : target;
  return asPointer(emitter, pointer).type.layout.type;
}

/** Has `act` use the pointer that is an operand, and gives its result, which must be of `type`. */
export function throughPointer(
  emitter: Emitter,
  operand: number,
  kind: AccessKind,
  type: Type,
  act: (pointer: Pointer) => Value,
): Value {
  const target = emitter.definition(operand);
  if (target.kind !== 'buffers') return act(asPointer(emitter, target));
  if (target.lengths.length > 0) emitter.instruction.refuse('an access to a whole array of buffers');
  const { name, variables, picks, index, path } = target;
  checkLimit('number of buffers that one access may choose from', variables.length, emitter.instruction);
  remark(index, { kind: 'buffer', access: kind, variable: name, picks });
  const results = (value: Value) => (type === voidType ? [] : [value]);
  const cases = variables.map((_, at) => ({ values: [at], isDefault: false }));
  const fills = variables.map((variable) => () => {
    const result = act(within(emitter, variable, path));
    emitter.expect(result.type, type);
    return results(result);
  });
  const [result = zero(type)] = emitter.switch(
    index,
    type === voidType ? [] : [type],
    [...cases, { values: [], isDefault: true }],
    [...fills, () => results(zero(type))],
  );
  return result;
}

export function storeThrough(emitter: Emitter, operand: number, value: Value): void {
  throughPointer(emitter, operand, 'write', voidType, (pointer) => {
    checkWritable(emitter, pointer);
    return emitter.emit('store', voidType, [pointer, value]);
  });
}

function chooseBuffer(emitter: Emitter, choice: BufferChoice, indices: readonly Value[]): Definition {
  const { variables, lengths } = choice;
  const combine = (outer: Value, inner: Value, at: number) =>
    outer.kind === 'constant' && inner.kind === 'constant' && inner.value >= 0 && inner.value < lengths[at]
      ? emitter.operand(u32, outer.value * lengths[at] + inner.value)
      : emitter.add(emitter.mul(outer, lengths[at]), emitter.bitcast(inner, u32));
  const choosing = indices.slice(0, lengths.length);
  const index = choosing.reduce(combine, choice.index);
  const picks = [...choice.picks, ...choosing.map((pick, at) => ({ index: pick, length: lengths[at] }))];
  const path = [...choice.path, ...indices.slice(lengths.length)];
  if (indices.length < lengths.length) return { ...choice, lengths: lengths.slice(indices.length), picks, index };
  const fixed = index.kind === 'constant' ? variables.at(index.value) : undefined;
  // Following the path through one buffer checks it for all.
  const pointer = within(emitter, fixed ?? variables[0], path);
  return fixed ? pointer : { ...choice, lengths: [], picks, index, path };
}

function pickHandle(emitter: Emitter, handles: Value, index: Value): Value {
  const { type } = handles;
  if (type.kind !== 'handle' || !type.lengths?.length) emitter.fail(`${typeName(type)} has no parts`);
  const lengths = type.lengths.length > 1 ? type.lengths.slice(1) : undefined;
  return emitter.emit('pickHandle', { ...type, lengths }, [handles, index]);
}

export function accessChain(emitter: Emitter): Definition {
  const base = emitter.definition(0);
  const indices = emitter.wordsFrom(1).map((_, at) => emitter.index(at + 1));
  if (base.kind === 'buffers') return chooseBuffer(emitter, base, indices);
  if (!isValue(base) || base.type.kind !== 'handle') return within(emitter, asPointer(emitter, base), indices);
  return indices.reduce((handles, index) => pickHandle(emitter, handles, index), base);
}

export function localVariable(emitter: Emitter): Value {
  const { instruction, globals } = emitter;
  const { storage, pointee } = globals.types.at(instruction, 0, 'pointer');
  if (storage !== 'Function') emitter.fail(`a function cannot declare a variable in ${storage}`);
  if (pointee.kind === 'handle') instruction.refuse('a local variable that holds an image or a sampler');
  return temporary(emitter, valueType(pointee, instruction), emitter.operandCount > 1 ? emitter.value(1) : undefined);
}

/** A pointer to an image or a sampler is the handle itself. */
const load: ValueReader = (emitter, type) =>
  type.kind === 'handle'
    ? emitter.handle(0)
    : throughPointer(emitter, 0, 'read', type, (pointer) => emitter.emit('load', type, [pointer]));

const isRuntimeArray = (type: Type) => type.kind === 'array' && type.count === undefined;

const arrayLength: ValueReader = (emitter, type) => {
  const length = throughPointer(emitter, 0, 'read', u32, (block) => {
    const member = within(emitter, block, [emitter.operand(u32, emitter.word(1))]);
    if (!isRuntimeArray(member.type.layout.type)) emitter.fail('the member is not a runtime array');
    return emitter.emit('arrayLength', u32, [member]);
  });
  return emitter.bitcast(length, emitter.scalarIn(type, INTEGER));
};

function copyMemory(emitter: Emitter): void {
  const type = pointeeOf(emitter, 1);
  const last = type.kind === 'struct' ? type.members.at(-1)?.type : type;
  if (last && isRuntimeArray(last)) emitter.fail('a runtime array cannot be copied');
  const value = throughPointer(emitter, 1, 'read', type, (pointer) => emitter.emit('load', type, [pointer]));
  storeThrough(emitter, 0, value);
}

export const memoryReaders = (): ValueReaders => ({ Load: load, ArrayLength: arrayLength });

export const memoryEffects = (): EffectReaders => ({
  Store: (emitter) => storeThrough(emitter, 0, emitter.value(1)),
  CopyMemory: copyMemory,
});
