/**
 * Rewrites a lowered kernel's 8-, 16- and 64-bit values in 32-bit words, with the same results.
 *
 * So nothing after this pass knows another size: every lane is one word, in registers, masks, spills and records.
 */
import { valuesDefinedBy } from '../../analysis/definitions.ts';
import type { Fill } from '../../ir/builder.ts';
import { Copier } from '../../ir/copier.ts';
import type { Kernel } from '../../ir/module.ts';
import type { Jump, Operation, OperationOf, Region, Value } from '../../ir/nodes.ts';
import { Func, isOp, Parameter, typesOf } from '../../ir/nodes.ts';
import type { Type } from '../../ir/types.ts';
import { functionsOf, someNode } from '../../ir/walk.ts';
import { WordBuilder } from './builder.ts';
import { isOddSized, wordTypes } from './holder.ts';

const holdsOddSized = (value: Value) => isOddSized(value.type);

export function holdInWords(kernel: Kernel): Kernel {
  const functions = functionsOf(kernel);
  if (!functions.some(hasOddSizedValue)) return kernel;
  const copies = new Map<Func, Func>();
  for (const func of functions) copies.set(func, copyInWords(func, copies));
  const copied = [...copies.values()];
  return { ...kernel, entry: copied[copied.length - 1], callees: copied.slice(0, -1) };
}

function hasOddSizedValue(func: Func): boolean {
  if (func.parameters.some(holdsOddSized) || func.resultTypes.some(isOddSized)) return true;
  return someNode(func.body, (node) => node.operands.some(holdsOddSized) || valuesDefinedBy(node).some(holdsOddSized));
}

function copyInWords(func: Func, callees: ReadonlyMap<Func, Func>): Func {
  const parameters = func.parameters.flatMap(({ type, name }) =>
    wordTypes(type).map((word) => new Parameter(word, name)),
  );
  const copy = new Func(func.name, parameters, func.resultTypes.flatMap(wordTypes));
  copy.span = func.span;
  const copier = new WordCopier(new WordBuilder(copy.body), callees);
  copier.bind(func.parameters, copier.regroup(typesOf(func.parameters), parameters));
  copier.copyBlock(func.body);
  return copy;
}

/** Passes words into and out of regions and calls. The builder sees to the instructions. */
class WordCopier extends Copier {
  readonly #builder: WordBuilder;
  readonly #callees: ReadonlyMap<Func, Func>;
  readonly #callResults = new Map<Value, Value[]>();

  constructor(builder: WordBuilder, callees: ReadonlyMap<Func, Func>) {
    super(builder);
    this.#builder = builder;
    this.#callees = callees;
  }

  /** Values of these types, from all their words in order. */
  regroup(types: readonly Type[], words: readonly Value[]): Value[] {
    let next = 0;
    return types.map((type) => this.#builder.held(type, ...words.slice(next, (next += wordTypes(type).length))));
  }

  #wordsOf(old: readonly Value[]): Value[] {
    return old.flatMap((value) => this.#builder.wordsOf(this.value(value)));
  }

  protected override copyRegion(region: Region): Value[] {
    const { builder } = this;
    const operands = this.#wordsOf(region.operands);
    const resultTypes = typesOf(region.results);
    const types = resultTypes.flatMap(wordTypes);
    const [first, second] = region.bodies.map((body): Fill => (copy) => {
      const names = region.parameters.flatMap(({ type, name }) => wordTypes(type).map(() => name));
      copy.parameters.forEach((parameter, index) => (parameter.name = names[index]));
      this.targets.set(region, copy);
      this.bind(region.parameters, this.regroup(typesOf(region.parameters), copy.parameters));
      this.copyBlock(body);
    });
    if (region.form === 'if') return this.regroup(resultTypes, builder.if(operands[0], types, first, second));
    const words = region.form === 'loop' ? builder.loop(operands, types, first) : builder.block(types, first);
    return this.regroup(resultTypes, words);
  }

  protected override copyJump(jump: Jump): void {
    this.jump(jump, this.#wordsOf(jump.operands));
  }

  protected override copyOperation(operation: Operation): Value {
    if (isOp(operation, 'call')) return this.#copyCall(operation);
    const [whole, index] = operation.operands;
    const results = operation.op === 'extract' ? this.#callResults.get(whole) : undefined;
    return results && index.kind === 'constant' ? results[index.value] : super.copyOperation(operation);
  }

  #copyCall(call: OperationOf<'call'>): Value {
    const callee = this.#callees.get(call.attribute) ?? call.attribute;
    const results = this.regroup(call.attribute.resultTypes, this.builder.call(callee, this.#wordsOf(call.operands)));
    this.#callResults.set(call, results);
    return results[0] ?? call;
  }
}
