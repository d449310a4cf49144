/** Puts the op `check` round the author's instructions, for the sanitiser. */
import type { AccessKind } from '../../base/findings.ts';
import type { TextureAccess } from '../../builtins/textures/call.ts';
import { texelIndices } from '../../builtins/textures/texel-access.ts';
import type { Builder } from '../../ir/builder.ts';
import type { BarrierCheck, Check } from '../../ir/checks.ts';
import { remarkOn } from '../../ir/checks.ts';
import type { Layout } from '../../ir/layout.ts';
import type { Block, Func, Operation, OperationOf, Value } from '../../ir/nodes.ts';
import { isOp } from '../../ir/nodes.ts';
import type { Type } from '../../ir/types.ts';
import { handleCount, partCount, u32 } from '../../ir/types.ts';
import type { Memory, Variable } from '../../ir/values.ts';
import { constant, FALSE, TRUE } from '../../ir/values.ts';
import { walkOperations } from '../../ir/walk.ts';
import { checkAddresses } from './addresses/checks.ts';
import type { StageHooks } from './frame.ts';
import { numberChecksFor } from './number-checks.ts';
import type { OperandSource } from './operations.ts';
import { indexAsWord, lengthOf, lowerOperation } from './operations.ts';
import type { Lowered, Place } from './places.ts';
import { isPlace, loadScalars } from './places.ts';

/** A member's name, or an index and the length that it must be below. */
type Step = string | readonly [Value, Value];

const ACCESSES: Partial<Record<string, AccessKind>> = {
  load: 'read',
  workgroupUniformLoad: 'read',
  store: 'write',
  atomic: 'atomic',
  textureLoad: 'read',
  textureStore: 'write',
};

const UNIFORM_LOAD: BarrierCheck = {
  kind: 'barrier',
  name: 'workgroupUniformLoad',
  scope: 'workgroup',
  orders: ['workgroup'],
};

export class Checks {
  /** The memories that the author's code reaches, with their layouts. A texture has none. */
  readonly watched = new Map<Memory, Layout | undefined>();
  readonly #layouts = new Map<Memory, Layout>();
  readonly #checksNumbers: boolean;
  /** The function that Heddle wrote round the author's. */
  readonly #wrapper: Func | undefined;
  /** How each pointer was reached from its variable. */
  readonly #trails = new WeakMap<Place, readonly Step[]>();
  readonly #surveyed = new Set<Func>();
  /** The instructions of the builtins that a reader wrote out. */
  readonly #inner = new Set<Operation>();
  #within = '';

  constructor(checksNumbers: boolean, wrapper: Func | undefined) {
    this.#checksNumbers = checksNumbers;
    this.#wrapper = wrapper;
  }

  /** Code may reach a variable that has a constant address without ever naming it. */
  declare({ address }: Variable, { memory, layout }: Place): void {
    this.#layouts.set(memory, layout);
    if (address) this.watched.set(memory, layout);
  }

  /** Says what a vertex or fragment shader is about to shade. */
  identify(builder: Builder, hooks: StageHooks): void {
    this.#emit(builder, { kind: 'invocation' }, [hooks.isLive ?? TRUE, ...hooks.position()]);
  }

  offsetIds(builder: Builder, offset: Place): void {
    this.#emit(builder, { kind: 'offset' }, loadScalars(builder, offset));
  }

  /** `lowerOperation`, for an instruction of `func`. */
  lowerChecked(source: OperandSource, func: Func, operation: Operation): Lowered {
    if (func === this.#wrapper) return lowerOperation(source, operation);
    const { builder } = source;
    this.#survey(func);
    this.#within = func.name;
    this.#before(source, operation);
    const lowered = lowerOperation(source, operation);
    if (operation.op === 'access') this.#extendTrail(source, operation, lowered as Place);
    if (operation.op === 'workgroupUniformLoad') this.#emit(builder, UNIFORM_LOAD);
    if (!this.#checksNumbers || isPlace(lowered)) return lowered;
    for (const { check, operands } of numberChecksFor(source, operation, lowered, this.#inner.has(operation)))
      this.#emit(builder, check, operands);
    return lowered;
  }

  checkTexel(builder: Builder, call: OperationOf<'texture'>, access: TextureAccess): void {
    const { builtin } = call.attribute;
    const { texels } = access.texture;
    const kind = builtin.startsWith('textureAtomic') ? 'atomic' : ACCESSES[builtin];
    if (!kind) return;
    this.watched.set(texels, undefined);
    if (this.#inner.has(call)) return;
    const indices = texelIndices(builder, access);
    const check = {
      kind: 'texel',
      access: kind,
      variable: texels.name,
      roles: indices.map(({ role }) => role),
    } as const;
    const pairs = indices.map(({ index, extent }) => [index, extent] as const);
    this.#emit(builder, check, [allBelow(builder, pairs), ...pairs.flat()]);
  }

  /** Differs for pointers that need different versions of a callee. */
  keyOf(place: Place): string {
    return this.#trailOf(place)
      .map((step) =>
        typeof step === 'string' ? `.${step}` : `[${step[0].type.kind === 'scalar' && step[0].type.name}]`,
      )
      .join('');
  }

  /** What a real call passes beside a pointer's offset and validity. */
  scalarsOf(place: Place): Value[] {
    return this.#trailOf(place).flatMap((step) => (typeof step === 'string' ? [] : step));
  }

  receive(passed: Place, received: Place, parameter: (type: Type) => Value): Place {
    const receiveStep = (step: Step): Step =>
      typeof step === 'string' ? step : [parameter(step[0].type), parameter(u32)];
    this.#trails.set(received, this.#trailOf(passed).map(receiveStep));
    return received;
  }

  #emit(builder: Builder, check: Check, operands: Value[] = []): void {
    builder.perform('check', operands, { ...check, within: this.#within });
  }

  #survey(func: Func): void {
    if (this.#surveyed.has(func)) return;
    this.#surveyed.add(func);
    this.#findBuiltins(func.body);
  }

  /** From the end backwards, since a builtin is known by its result. */
  #findBuiltins({ nodes }: Block): void {
    let after = Infinity;
    for (const node of nodes.toReversed()) {
      const result = node.kind === 'region' ? node.results.at(0) : node;
      const said = result && remarkOn(result);
      if (said?.kind === 'builtin') ({ after } = said);
      const isInner = node.id > after;
      if (!isInner) after = Infinity;
      if (node.kind === 'operation' && isInner) this.#inner.add(node);
      for (const body of node.kind === 'region' ? node.bodies : []) {
        if (isInner) walkOperations(body, (operation) => this.#inner.add(operation));
        else this.#findBuiltins(body);
      }
    }
  }

  #before(source: OperandSource, operation: Operation): void {
    const { builder } = source;
    const { op, operands } = operation;
    const access = ACCESSES[op];
    if (op === 'workgroupUniformLoad') this.#emit(builder, UNIFORM_LOAD);
    if (access) this.#checkAccess(source, operands[0], access);
    else if (op === 'addressOf') this.#watch(source, operands[0]);
    else if (op === 'extract' || op === 'pickHandle') this.#checkPart(source, operation);
    else if (op === 'add') this.#checkBufferPicks(source, operation);
    else if (op === 'discard') this.#emit(builder, { kind: 'invocation' }, [FALSE]);
    else if (isOp(operation, 'fence')) this.#emit(builder, { kind: 'fence', orders: operation.attribute });
    else if (isOp(operation, 'barrier')) this.#emit(builder, barrierOf(operation));
    else checkAddresses(source, operation, this.#within);
  }

  #trailOf(place: Place): readonly Step[] {
    return this.#trails.get(place) ?? [];
  }

  #extendTrail(source: OperandSource, { operands }: Operation, part: Place): void {
    const whole = source.lower(operands[0]) as Place;
    const [index] = source.lower(operands[1]) as readonly Value[];
    const step: Step =
      whole.layout.kind === 'struct' && index.kind === 'constant'
        ? whole.layout.members[index.value].name
        : [indexAsWord(source.builder, index), lengthOf(source, whole)];
    this.#trails.set(part, [...this.#trailOf(whole), step]);
  }

  #watch(source: OperandSource, pointer: Value): Place {
    const place = source.lower(pointer) as Place;
    const layout = this.#layouts.get(place.memory);
    if (layout) this.watched.set(place.memory, layout);
    return place;
  }

  #checkAccess(source: OperandSource, pointer: Value, access: AccessKind): void {
    const place = this.#watch(source, pointer);
    if (place.valid !== TRUE) this.#checkTrail(source.builder, place.memory.name, this.#trailOf(place), access);
  }

  /** A part of a value, which has no memory to name it. */
  #checkPart(source: OperandSource, { operands: [whole, chosen], type }: Operation): void {
    const count = whole.type.kind === 'handle' ? handleCount(whole.type) / handleCount(type) : partCount(whole.type);
    const [index] = source.lower(chosen) as readonly Value[];
    if (index.kind === 'constant' && index.value >= 0 && index.value < count) return;
    const step = [indexAsWord(source.builder, index), constant(u32, count)] as const;
    this.#checkTrail(source.builder, nameOf(whole), [step], 'read');
  }

  #checkBufferPicks(source: OperandSource, position: Operation): void {
    const said = remarkOn(position);
    if (said?.kind !== 'buffer') return;
    const trail = said.picks.map(({ index, length }): Step => {
      const [word] = source.lower(index) as readonly Value[];
      return [indexAsWord(source.builder, word), constant(u32, length)];
    });
    this.#checkTrail(source.builder, said.variable, trail, said.access);
  }

  #checkTrail(builder: Builder, variable: string, trail: readonly Step[], access: AccessKind): void {
    const pairs = trail.filter((step) => typeof step !== 'string');
    const path = trail.map((step) => (typeof step === 'string' ? step : undefined));
    this.#emit(builder, { kind: 'indices', access, variable, path }, [allBelow(builder, pairs), ...pairs.flat()]);
  }
}

function allBelow(builder: Builder, pairs: readonly (readonly [Value, Value])[]): Value {
  const tests = pairs.map(([index, length]) => builder.compare('lt', builder.bitcast(index, u32), length));
  return tests.length === 0 ? TRUE : tests.reduce((all, test) => builder.and(all, test));
}

function barrierOf(barrier: OperationOf<'barrier'>): BarrierCheck {
  const [said, memory] = [remarkOn(barrier), barrier.attribute];
  return said?.kind === 'barrier'
    ? said
    : { kind: 'barrier', name: `${memory}Barrier`, scope: 'workgroup', orders: [memory] };
}

/** Its own name, or that of what it was taken from. */
function nameOf(value: Value): string {
  let part = value;
  while (part.kind === 'operation' && !part.name && ['extract', 'access', 'load', 'pickHandle'].includes(part.op))
    [part] = part.operands;
  return ('name' in part ? part.name : undefined) ?? (part.kind === 'composite' ? 'a constant' : 'a value');
}
