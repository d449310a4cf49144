/**
 * From a reader's module to one lowered kernel. The reference interpreter runs just this, so it only expands, except
 * for what physical pointers need to find their memories.
 */
import { checkLimit } from '../../base/limits.ts';
import { Builder } from '../../ir/builder.ts';
import type { EntryPoint, Kernel, Module, Triple } from '../../ir/module.ts';
import { boundAs, ELEMENT_INDEX } from '../../ir/module.ts';
import { Func } from '../../ir/nodes.ts';
import type { Printing } from '../../ir/printing.ts';
import { slotsOf } from '../../ir/printing.ts';
import { u32 } from '../../ir/types.ts';
import type { Literal, Override, Variable } from '../../ir/values.ts';
import { constant } from '../../ir/values.ts';
import { resolveAddresses } from './addresses/index.ts';
import { AddressSpace } from './addresses/space.ts';
import { Checks } from './checks.ts';
import { Footprint } from './footprint.ts';
import type { Frame, StageHooks } from './frame.ts';
import type { BoundHandle } from './handles.ts';
import { Handles } from './handles.ts';
import type { CallPlan } from './inlining.ts';
import { planCalls } from './inlining.ts';
import type { LoweringContext } from './instance.ts';
import { FunctionInstance } from './instance.ts';
import type { Place } from './places.ts';
import { newMemory, startOf, store } from './places.ts';
import type { Identity } from './printing.ts';
import { computeIdentity, Printer } from './printing.ts';
import { RealCallees } from './real-callees.ts';

export interface LoweringInput {
  readonly module: Module;
  readonly entryPoint: EntryPoint;
  readonly overrides: ReadonlyMap<Override, Literal>;
  readonly workgroupSize: Triple;
  readonly bindings: readonly Variable[];
  readonly printing?: Printing | undefined;
  readonly frame?: Frame | undefined;
  /** Adds the sanitiser's checks, and with `all` those of numbers too. */
  readonly sanitize?: boolean | 'all' | undefined;
  readonly handles?: ReadonlyMap<Variable, readonly BoundHandle[]> | undefined;
}

/** With `aliased`, storage bindings may overlap each other. With `fusesMulAdd`, that op becomes `fma`. */
export function lower(input: LoweringInput, aliased: boolean, fusesMulAdd = false): Kernel {
  return new KernelLowering(input, aliased, fusesMulAdd).run();
}

class KernelLowering implements LoweringContext {
  readonly overrides: ReadonlyMap<Override, Literal>;
  readonly workgroupSize: Triple;
  readonly fusesMulAdd: boolean;
  readonly calls: CallPlan;
  readonly callees: RealCallees = new RealCallees(this);
  readonly footprint = new Footprint();
  readonly standIns: EntryPoint['standIns'];
  readonly variables = new Map<Variable, Place>();
  readonly tables = new Map<Literal, Place>();
  readonly handles: Handles;
  readonly checks: Checks | undefined;
  printer: Printer | undefined;
  hooks: StageHooks | undefined;
  readonly #input: LoweringInput;
  readonly #aliased: boolean;

  constructor(input: LoweringInput, aliased: boolean, fusesMulAdd: boolean) {
    this.#input = input;
    this.#aliased = aliased;
    this.overrides = input.overrides;
    this.workgroupSize = input.workgroupSize;
    this.fusesMulAdd = fusesMulAdd;
    this.standIns = input.entryPoint.standIns;
    const wrapper = this.standIns && input.entryPoint.func;
    this.checks = input.sanitize ? new Checks(input.sanitize === 'all', wrapper) : undefined;
    this.handles = new Handles(this.checks);
    this.calls = planCalls(input.module, input.entryPoint);
  }

  run(): Kernel {
    const { module, entryPoint, workgroupSize, frame } = this.#input;
    const [x, y, z] = workgroupSize;
    checkLimit('number of invocations in a workgroup', x * y * z, entryPoint.span);
    const entry = new Func(entryPoint.name, [], []);
    entry.span = entryPoint.span;
    const builder = new Builder(entry.body);
    for (const [variable, elements] of this.#input.handles ?? [])
      this.handles.declare(variable, elements, (buffer) => (this.#declare(builder, buffer) as Place).memory);
    if (frame) this.#buildFrame(builder, frame);
    else this.#inlineEntryPoint(builder, entryPoint.variables);
    if (builder.reachable) builder.return();

    const kernel: Kernel = { level: 'lowered', entry, callees: this.callees.finish(module.functions), workgroupSize };
    if (module.addressType)
      resolveAddresses(kernel, new AddressSpace(module.addressType, module.variables, this.variables));
    const finished = frame?.finish?.(kernel) ?? kernel;
    return this.checks ? { ...finished, watched: this.checks.watched } : finished;
  }

  #inlineEntryPoint(builder: Builder, variables: readonly Variable[]): void {
    const instance = new FunctionInstance(this, builder, this.#input.entryPoint.func, undefined);
    const isWorkgroup = ({ type }: Variable) => Number(type.kind === 'pointer' && type.space === 'workgroup');
    for (const variable of variables.toSorted((a, b) => isWorkgroup(b) - isWorkgroup(a))) {
      const place = this.#declare(builder, variable);
      if (place && variable.initializer) store(builder, place, instance.lower(variable.initializer));
    }
    this.printer = this.#startPrinting(builder);
    const { signature } = this.#input.entryPoint;
    const offset = signature && this.variables.get(signature.offset);
    if (offset) this.checks?.offsetIds(builder, offset);
    instance.inline([]);
  }

  #buildFrame(builder: Builder, frame: Frame): void {
    const { variables } = this.#input.entryPoint;
    const unbound = variables.filter((variable) => !variable.bindingPoint);
    for (const variable of variables) if (variable.bindingPoint) this.#declare(builder, variable);
    frame.build({
      builder,
      memoryOf: (variable) => (this.variables.get(variable) as Place).memory,
      shade: (hooks) => {
        this.hooks = hooks;
        this.checks?.identify(builder, hooks);
        this.#inlineEntryPoint(builder, unbound);
      },
    });
  }

  #startPrinting(builder: Builder): Printer | undefined {
    const { printing } = this.#input;
    const buffer = printing && this.#declare(builder, printing.buffer);
    return buffer && new Printer(builder, printing, buffer.memory, this.#identify(builder));
  }

  #identify(builder: Builder): Identity {
    const origin = constant(u32, 0);
    if (this.hooks) return { id: [...this.hooks.position(), origin] };
    const index = this.standIns?.get(ELEMENT_INDEX);
    if (index) return { id: [origin, origin, origin], element: this.variables.get(index)?.memory };
    return computeIdentity(builder, this.workgroupSize);
  }

  #declare(builder: Builder, variable: Variable): Place | undefined {
    const bound = boundAs(variable, this.#input.entryPoint, this.overrides);
    const { type, name } = bound;
    if (type.kind === 'handle') return undefined;
    builder.span = variable.span;
    const count = type.layout.type.kind === 'array' ? type.layout.type.count : undefined;
    const length = typeof count === 'object' ? this.overrides.get(count) : undefined;
    const size = type.layout.size * (length?.kind === 'constant' ? length.value : 1);
    const space = type.space === 'function' ? 'private' : this.#mayChange(variable) ? 'storage' : type.space;
    const memory = newMemory(builder, space, name, size);
    this.footprint.addMemory(memory, variable.span);
    if (variable.bindingPoint) {
      memory.slot = slotsOf(this.#input).indexOf(bound);
      memory.isRagged = bound !== variable;
      memory.overlaps = this.#aliased && space === 'storage';
      memory.writable = variable.writable || memory.overlaps;
    } else builder.perform('declare', [memory], true);
    const place = startOf(memory, type.layout);
    this.variables.set(variable, place);
    this.checks?.declare(variable, place);
    return place;
  }

  /** OpenCL's `constant` buffers are uniforms only while nothing that is written can share their bytes. */
  #mayChange(variable: Variable): boolean {
    const declared = this.#aliased ? this.#input.entryPoint.signature?.arguments : undefined;
    return declared?.some((argument) => argument.variable === variable && argument.kind === 'constant') ?? false;
  }
}
