/** The functions that stay real calls. */
import { Builder } from '../../ir/builder.ts';
import { naturalLayout } from '../../ir/layout.ts';
import { Func, Parameter } from '../../ir/nodes.ts';
import { bool, u32 } from '../../ir/types.ts';
import { countNodes } from '../../ir/walk.ts';
import type { LoweringContext, SharedMemories } from './instance.ts';
import { FunctionInstance } from './instance.ts';
import type { Lowered, Place } from './places.ts';
import { isLarge, isPlace, newMemory, scalarTypes, startOf, store } from './places.ts';

export interface RealCallee {
  readonly func: Func;
  /** Where it leaves a large result. */
  readonly result: Place | undefined;
}

const takesHandle = ({ parameters }: Func, index: number) => parameters[index].type.kind === 'handle';

/** A callee is lowered once for each set of handles, and of memories that its pointers point into. */
export class RealCallees {
  readonly #context: LoweringContext;
  readonly #versions = new Map<Func, Map<string, RealCallee>>();
  readonly #pending: (() => void)[] = [];
  /** No function is running twice at once, so all the versions of one share its variables. */
  readonly #memories: SharedMemories = new Map();
  readonly #layoutKeys = new Map<Place['layout'], number>();

  constructor(context: LoweringContext) {
    this.#context = context;
  }

  versionFor(source: Func, operands: readonly Lowered[]): RealCallee {
    const versions = this.#versions.get(source) ?? new Map<string, RealCallee>();
    this.#versions.set(source, versions);
    const keyOf = (operand: Lowered, index: number) =>
      isPlace(operand) ? this.#keyOf(operand) : takesHandle(source, index) ? this.#context.handles.keyOf(operand) : '';
    const key = operands.map(keyOf).join();
    const callee = versions.get(key) ?? this.#plan(source, operands, versions.size);
    versions.set(key, callee);
    return callee;
  }

  /** Lowers the bodies, and gives every version in the order of the module's `functions`. */
  finish(functions: readonly Func[]): Func[] {
    for (let next = this.#pending.pop(); next; next = this.#pending.pop()) next();
    return functions.flatMap((source) => [...(this.#versions.get(source)?.values() ?? [])].map(({ func }) => func));
  }

  #keyOf(place: Place): string {
    const { memory, layout } = place;
    if (!this.#layoutKeys.has(layout)) this.#layoutKeys.set(layout, this.#layoutKeys.size);
    return `${memory.id}:${this.#layoutKeys.get(layout)}${this.#context.checks?.keyOf(place) ?? ''}`;
  }

  /** The body comes later, from a work list, so that a long chain of calls does not recurse. */
  #plan(source: Func, operands: readonly Lowered[], version: number): RealCallee {
    const { checks, handles, footprint } = this.#context;
    const parameters: Parameter[] = [];
    const parameter = (type: Parameter['type']) => parameters[parameters.push(new Parameter(type)) - 1];
    const received = operands.map((operand, index) => {
      if (isPlace(operand)) {
        const place = { ...operand, offset: parameter(u32), valid: parameter(bool) };
        return checks?.receive(operand, place, parameter) ?? place;
      }
      const scalars = operand.map((scalar) => parameter(scalar.type));
      return takesHandle(source, index) ? handles.receive(operand, scalars) : scalars;
    });
    const large = source.resultTypes.find(isLarge);
    const name = version === 0 ? source.name : `${source.name}.${version}`;
    const func = new Func(name, parameters, large ? [] : source.resultTypes.flatMap(scalarTypes));
    func.span = source.span;
    const builder = new Builder(func.body);
    const layout = large && naturalLayout(large);
    const result =
      layout && startOf(newMemory(builder, 'private', `the result of ${source.name}`, layout.size), layout);
    this.#pending.push(() => {
      const returned = new FunctionInstance(this.#context, builder, source, this.#memories).inline(received);
      if (builder.reachable && result) store(builder, result, returned);
      if (builder.reachable) builder.return(isPlace(returned) ? [] : returned);
      if (version > 0)
        footprint.add('number of instructions in copies of functions', countNodes(func.body), source.span);
    });
    return { func, result };
  }
}
