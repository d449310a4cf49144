/** The module's variables: buffers, textures, samplers, and workgroup and private memory. */
import type { HandleType, PointerType, Type } from '../../ir/types.ts';
import { scalarOf } from '../../ir/types.ts';
import type { BindingPoint, Variable } from '../../ir/values.ts';
import { PUSH_CONSTANTS } from '../../ir/values.ts';
import { numberOf } from '../../readers/spirv/grammar.ts';
import type { Globals, Place } from './globals.ts';
import type { StorageClass } from './types.ts';

/** What it takes to hold 8- or 16-bit scalars there. */
const NARROW_CAPABILITIES: Partial<Record<StorageClass, (bits: number) => string>> = {
  StorageBuffer: (bits) => `StorageBuffer${bits}BitAccess`,
  Uniform: (bits) => `UniformAndStorageBuffer${bits}BitAccess`,
  PushConstant: (bits) => `StoragePushConstant${bits}`,
  Input: () => 'StorageInputOutput16',
  Output: () => 'StorageInputOutput16',
};

export function allowNarrowScalars({ assembly }: Globals, storage: StorageClass, whole: Type): void {
  const capabilityFor = NARROW_CAPABILITIES[storage];
  const types = new Set([whole]);
  for (const type of types) {
    if (type.kind === 'struct') for (const member of type.members) types.add(member.type);
    else if (type.kind === 'array') types.add(type.element);
    else if (capabilityFor && scalarOf(type).bits < 32) assembly.require(capabilityFor(scalarOf(type).bits));
  }
}

export function declareVariable(
  globals: Globals,
  storage: StorageClass,
  type: number,
  name: string,
  initializer?: number,
): number {
  const { assembly, types } = globals;
  const operands = [numberOf('StorageClass', storage), ...(initializer ? [initializer] : [])];
  const id = assembly.declare('Variable', types.pointer(storage, type), operands);
  assembly.name(id, name);
  return id;
}

function bind({ assembly }: Globals, id: number, point: BindingPoint): void {
  if (point === PUSH_CONSTANTS) return;
  assembly.decorate(id, 'DescriptorSet', point.group);
  assembly.decorate(id, 'Binding', point.binding);
}

function declareHandle(globals: Globals, { name, bindingPoint }: Variable, type: HandleType): Place {
  const { handle } = type;
  const base = declareVariable(globals, 'UniformConstant', globals.types.handle(type), name);
  bind(globals, base, bindingPoint as BindingPoint);
  if (handle.kind === 'storage-texture' && handle.access !== 'read_write')
    globals.assembly.decorate(base, handle.access === 'read' ? 'NonWritable' : 'NonReadable');
  return { storage: 'UniformConstant', base, indices: [], handle };
}

function declareUnbound(globals: Globals, { name, initializer }: Variable, { space, layout }: PointerType): Place {
  const { constants, types } = globals;
  const storage = space === 'private' ? 'Private' : 'Workgroup';
  const initial =
    space !== 'private' ? undefined : initializer ? constants.of(initializer) : constants.zero(layout.type);
  return { storage, base: declareVariable(globals, storage, types.of(layout.type), name, initial), indices: [] };
}

/** An element of an array of buffers is called `name[1]`. */
export const declaredName = ({ name, bindingPoint }: Variable) =>
  bindingPoint?.element === undefined ? name : name.split('[')[0];

/** One buffer, or all those of an array. */
function declareBuffers(globals: Globals, buffers: readonly Variable[]): void {
  const { assembly, constants, types } = globals;
  const [first] = buffers;
  const [{ space, layout }, point] = [first.type as PointerType, first.bindingPoint as BindingPoint];
  const storage = point === PUSH_CONSTANTS ? 'PushConstant' : space === 'uniform' ? 'Uniform' : 'StorageBuffer';
  const elements = buffers.flatMap(({ bindingPoint }) => bindingPoint?.element ?? []);
  const block = { type: types.block(layout, declaredName(first)), depth: Math.min(elements.length, 1) };
  const type = block.depth > 0 ? types.array(block.type, elements.reduce((a, b) => Math.max(a, b)) + 1) : block.type;
  const base = declareVariable(globals, storage, type, declaredName(first));
  bind(globals, base, point);
  allowNarrowScalars(globals, storage, layout.type);
  assembly.usesStorageBuffers ||= storage === 'StorageBuffer';
  if (storage === 'StorageBuffer' && !first.writable) assembly.decorate(base, 'NonWritable');
  buffers.forEach((buffer, index) => {
    const path = [...elements.slice(index, index + 1), ...(layout.kind === 'struct' ? [] : [0])];
    globals.variables.set(buffer, { storage, base, indices: path.map((step) => constants.word(step)), block });
  });
}

export function declareVariables(globals: Globals, variables: readonly Variable[]): void {
  const arrays = new Map<string, Variable[]>();
  for (const variable of variables) {
    const { type, bindingPoint } = variable;
    if (type.kind === 'handle') globals.variables.set(variable, declareHandle(globals, variable, type));
    else if (!bindingPoint) globals.variables.set(variable, declareUnbound(globals, variable, type));
    else if (bindingPoint.element === undefined) declareBuffers(globals, [variable]);
    else if (!arrays.get(declaredName(variable))?.push(variable)) arrays.set(declaredName(variable), [variable]);
  }
  for (const buffers of arrays.values()) declareBuffers(globals, buffers);
}

/** Once the functions are written. Under SPIR-V's first memory model, a barrier orders only what is `Coherent`. */
export function decorateCoherence(
  { assembly, ordered, variables: places }: Globals,
  variables: readonly Variable[],
): void {
  const decorated = new Set<number>();
  for (const variable of variables) {
    const { base } = places.get(variable) as Place;
    const { bindingPoint, writable, coherence, type } = variable;
    const isOrdered = bindingPoint && writable && ordered.has(type.kind === 'handle' ? 'texture' : 'storage');
    if (decorated.has(base) || !(coherence ?? isOrdered)) continue;
    decorated.add(base);
    assembly.decorate(base, 'Coherent');
    if (coherence === 'volatile') assembly.decorate(base, 'Volatile');
  }
}
