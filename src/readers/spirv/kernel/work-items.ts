/**
 * A kernel's built-in variables. Each is a private variable that the entry point fills. Ids are worked out in 32 bits
 * and then widened, so that their ranges and lane shapes stay known.
 */
import { naturalLayout } from '../../../ir/layout.ts';
import type { EntryPoint, KernelSignature, StageVariable } from '../../../ir/module.ts';
import { MOST_INVOCATIONS_ALONG_AXIS } from '../../../ir/module.ts';
import type { Value } from '../../../ir/nodes.ts';
import { isOp } from '../../../ir/nodes.ts';
import { INTEGER, isOf, lengthOf } from '../../../ir/ops/definition.ts';
import type { PointerType, ScalarType, Type } from '../../../ir/types.ts';
import { pointer, scalarOf, typeName, u32, u64, vector } from '../../../ir/types.ts';
import type { Override } from '../../../ir/values.ts';
import { constant, Variable } from '../../../ir/values.ts';
import type { Instruction } from '../binary.ts';
import { enumerant } from '../grammar.ts';
import type { Emitter } from '../instructions/emitter.ts';

/** What the built-in variables are made from. */
export interface Range extends Pick<KernelSignature, 'isOffset' | 'offset'> {
  readonly dimensions: Override;
  readonly localSize: EntryPoint['workgroupSize'];
}

interface Source extends Range {
  readonly emitter: Emitter;
  /** The type of the variable's components. */
  readonly scalar: ScalarType;
}

export interface WorkItemBuiltin {
  /** Whether it has a component for each axis. */
  readonly hasAxes: boolean;
  /** What it gives for an axis that does not exist, if not 0. */
  readonly beyond?: number;
  /** Whether it shows how invocations are grouped. */
  readonly isGrouped?: boolean;
  read(source: Source): Value;
}

const input = (builtin: string, type: Type): StageVariable => ({ name: builtin, type, builtin });
const TRIPLE = vector(u32, 3);
export const OFFSET_TYPE = vector(u64, 3);
const GLOBAL_ID = input('global_invocation_id', TRIPLE);
const LOCAL_ID = input('local_invocation_id', TRIPLE);
const GROUP_ID = input('workgroup_id', TRIPLE);
const GROUP_COUNT = input('num_workgroups', TRIPLE);
const LOCAL_INDEX = input('local_invocation_index', u32);

const of =
  (variable: StageVariable) =>
  ({ emitter }: Source) =>
    emitter.emit('input', variable.type, [], variable);

const localSize = ({ emitter, localSize }: Source) =>
  emitter.emit(
    'construct',
    TRIPLE,
    localSize.map((size) => emitter.convert(size, u32)),
  );

/** The `min` changes nothing, but shows that a step of this size cannot carry a counter past 32 bits. */
function globalSize(source: Source): Value {
  const size = source.emitter.mul(of(GROUP_COUNT)(source), localSize(source));
  return source.emitter.apply('min', size, MOST_INVOCATIONS_ALONG_AXIS);
}

function globalOffset({ emitter, scalar, isOffset, offset }: Source): Value {
  const type = vector(scalar, 3);
  const [given] = emitter.if(
    isOffset,
    [type],
    () => [emitter.convert(emitter.emit('load', OFFSET_TYPE, [offset]), scalar)],
    () => [emitter.operand(type, 0)],
  );
  return given;
}

function globalId(source: Source): Value {
  const { emitter, scalar } = source;
  return emitter.add(emitter.convert(of(GLOBAL_ID)(source), scalar), globalOffset(source));
}

function globalIndex(source: Source): Value {
  const { emitter, scalar } = source;
  const [ids, sizes] = [of(GLOBAL_ID)(source), globalSize(source)].map((each) => emitter.convert(each, scalar));
  const step = (outer: Value, axis: number) =>
    emitter.add(emitter.mul(outer, emitter.extract(sizes, axis)), emitter.extract(ids, axis));
  return [1, 0].reduce(step, emitter.extract(ids, 2));
}

const BUILTINS: Readonly<Record<string, WorkItemBuiltin | undefined>> = {
  GlobalInvocationId: { hasAxes: true, read: globalId },
  GlobalOffset: { hasAxes: true, read: globalOffset },
  GlobalSize: { hasAxes: true, beyond: 1, read: globalSize },
  LocalInvocationId: { hasAxes: true, isGrouped: true, read: of(LOCAL_ID) },
  WorkgroupId: { hasAxes: true, isGrouped: true, read: of(GROUP_ID) },
  NumWorkgroups: { hasAxes: true, beyond: 1, isGrouped: true, read: of(GROUP_COUNT) },
  WorkgroupSize: { hasAxes: true, beyond: 1, isGrouped: true, read: localSize },
  EnqueuedWorkgroupSize: { hasAxes: true, beyond: 1, isGrouped: true, read: localSize },
  GlobalLinearId: { hasAxes: false, read: globalIndex },
  LocalInvocationIndex: { hasAxes: false, isGrouped: true, read: of(LOCAL_INDEX) },
  WorkDim: { hasAxes: false, read: ({ dimensions }) => dimensions },
};

export class WorkItems {
  readonly #builtins = new Map<Variable, WorkItemBuiltin>();
  readonly #implied = new Map<string, Variable>();

  /** Makes the variable of an `OpVariable` in `Input`. */
  declare(instruction: Instruction, number: number | undefined, type: Type): Variable {
    const { name } = enumerant('BuiltIn', number ?? instruction.fail("a kernel's input must be a builtin"));
    const builtin = BUILTINS[name] ?? instruction.refuse(`the builtin ${name}`);
    if (!isOf(type, INTEGER) || lengthOf(type) !== (builtin.hasAxes ? 3 : 1))
      instruction.fail(`${name} cannot be a ${typeName(type)}`);
    return this.#add(name, type);
  }

  among(uses: ReadonlySet<unknown>): Variable[] {
    return [...this.#builtins.keys()].filter((variable) => uses.has(variable));
  }

  builtinOf(variable: Value): WorkItemBuiltin | undefined {
    return variable.kind === 'variable' ? this.#builtins.get(variable) : undefined;
  }

  /** In `u32`s, for an instruction that needs a builtin which the module may not declare. */
  load(emitter: Emitter, name: 'LocalInvocationIndex' | 'WorkgroupSize'): Value {
    const type = BUILTINS[name]?.hasAxes ? TRIPLE : u32;
    const variable = this.#implied.get(name) ?? this.#add(name, type);
    this.#implied.set(name, variable);
    return emitter.emit('load', type, [variable]);
  }

  /** A component of a vector. OpenCL allows any axis of a builtin, and says what those beyond the third give. */
  alongAxis(emitter: Emitter, loaded: Value, axis: Value): Value | undefined {
    const builtin = isOp(loaded, 'load') ? this.builtinOf(loaded.operands[0]) : undefined;
    if (!builtin?.hasAxes) return undefined;
    const beyond = constant(scalarOf(loaded.type), builtin.beyond ?? 0);
    if (axis.kind === 'constant') return axis.value < 3 ? emitter.extract(loaded, axis) : beyond;
    return emitter.select(emitter.compare('lt', axis, 3), emitter.extract(loaded, axis), beyond);
  }

  fill(emitter: Emitter, variable: Variable, range: Range): void {
    const builtin = this.builtinOf(variable);
    if (!builtin) return;
    const scalar = scalarOf((variable.type as PointerType).layout.type);
    emitter.perform('store', [variable, emitter.convert(builtin.read({ ...range, emitter, scalar }), scalar)]);
  }

  #add(name: string, type: Type): Variable {
    const variable = new Variable(pointer('private', naturalLayout(type)), name, true);
    this.#builtins.set(variable, BUILTINS[name] as WorkItemBuiltin);
    return variable;
  }
}
