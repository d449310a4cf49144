/**
 * Textures and samplers. Every one that is bound has a number, and a handle lowers to two words: that of its texture
 * and that of its sampler. They are constants, and the builtin is expanded once, unless the shader computed an index
 * into an array of handles. Then it is expanded for each element that the index could choose.
 */
import { errorAt } from '../../base/diagnostics.ts';
import { checkLimit } from '../../base/limits.ts';
import type { Scalars } from '../../builtins/expansion.ts';
import type { BoundTexture, TextureOperands } from '../../builtins/textures/index.ts';
import { expandTexture } from '../../builtins/textures/index.ts';
import type { Builder } from '../../ir/builder.ts';
import type { Operation, OperationOf, Value } from '../../ir/nodes.ts';
import { isOp } from '../../ir/nodes.ts';
import type { SamplerState, TextureState } from '../../ir/textures.ts';
import type { Type } from '../../ir/types.ts';
import { handleCount, scalarOf, u32 } from '../../ir/types.ts';
import type { Memory, Variable } from '../../ir/values.ts';
import { constant } from '../../ir/values.ts';
import type { Checks } from './checks.ts';
import { scalarTypes } from './places.ts';

/** What is bound to one handle. A texture's two variables are among the pipeline's bindings. */
export interface BoundHandle {
  readonly texture?: { readonly state: TextureState; readonly texels: Variable; readonly view: Variable } | undefined;
  readonly sampler?: SamplerState | undefined;
}

interface Entry {
  readonly texture: BoundTexture | undefined;
  readonly sampler: SamplerState | undefined;
}

/** The numbers that a word may hold. */
interface Choices {
  readonly first: number;
  readonly count: number;
}

export class Handles {
  readonly #entries: Entry[] = [];
  readonly #firstEntries = new Map<Variable, Value>();
  readonly #choices = new Map<Value, Choices>();
  readonly #checks: Checks | undefined;

  constructor(checks: Checks | undefined) {
    this.#checks = checks;
  }

  /** An array's elements are in order. */
  declare(variable: Variable, elements: readonly BoundHandle[], memoryOf: (variable: Variable) => Memory): void {
    const { type } = variable;
    const dimension = type.kind === 'handle' && 'dimension' in type.handle ? type.handle.dimension : '2d';
    this.#firstEntries.set(variable, constant(u32, this.#entries.length));
    for (const { texture, sampler } of elements) {
      const memories = texture && { texels: memoryOf(texture.texels), view: memoryOf(texture.view) };
      this.#entries.push({ texture: memories && { state: texture.state, dimension, ...memories }, sampler });
    }
  }

  lowerVariable(builder: Builder, variable: Variable): Scalars {
    const first = this.#firstEntries.get(variable);
    if (first) return [first, first];
    throw errorAt(
      'unsupported',
      `the code depends on what is bound to '${variable.name}', and nothing is`,
      builder.span,
    );
  }

  /** Differs for handles that need different versions of a callee. */
  keyOf(handle: Scalars): string {
    return JSON.stringify(handle.map((word) => this.#choicesOf(word)));
  }

  /** What a callee knows a handle by. */
  receive(handle: Scalars, parameters: Scalars): Scalars {
    return handle.map((word, index) => {
      const choices = this.#choicesOf(word);
      if (choices) this.#choices.set(parameters[index], choices);
      return word.kind === 'constant' ? word : parameters[index];
    });
  }

  /** For the op `texture`, and those that give a handle. */
  lowerOperation(builder: Builder, operation: Operation, operands: readonly Scalars[]): Scalars {
    const [first, second] = operands;
    if (isOp(operation, 'texture')) return this.#lowerBuiltin(builder, operation, operands);
    if (operation.op === 'combineHandles') return [first[0], second[1]];
    if (operation.op === 'viewHandle') return first;
    if (operation.op !== 'pickHandle')
      throw errorAt('unsupported', `'${operation.op}' cannot give a texture or sampler`, builder.span);
    const element = this.#pick(builder, first[0], second[0], operation.operands[0].type, operation.type);
    return [element, element];
  }

  #choicesOf(word: Value): Choices | undefined {
    return word.kind === 'constant' ? { first: word.value, count: 1 } : this.#choices.get(word);
  }

  #knownChoices(builder: Builder, word: Value): Choices {
    const choices = this.#choicesOf(word);
    if (choices) return choices;
    throw errorAt('unsupported', 'a texture or sampler cannot be the result of a branch or a function', builder.span);
  }

  /** An index that is out of range chooses the last element. */
  #pick(builder: Builder, start: Value, index: Value, arrayType: Type, elementType: Type): Value {
    const stride = handleCount(elementType);
    const last = handleCount(arrayType) / stride - 1;
    if (start.kind === 'constant' && index.kind === 'constant')
      return constant(u32, start.value + stride * (index.value < 0 ? last : Math.min(index.value, last)));
    const { first, count } = this.#knownChoices(builder, start);
    const element = builder.add(builder.mul(builder.apply('min', builder.convert(index, u32), last), stride), start);
    this.#choices.set(element, { first, count: count + last * stride });
    return element;
  }

  #lowerBuiltin(builder: Builder, call: OperationOf<'texture'>, scalars: readonly Scalars[]): Scalars {
    const { attribute, type } = call;
    const byRole = Object.fromEntries(attribute.roles.map((role, index) => [role, scalars[index]]));
    const operands = { coords: [], ...byRole } satisfies TextureOperands;
    const textureWord = byRole.t[0];
    const samplerWord = (attribute.roles.includes('s') ? byRole.s : byRole.t)[1];
    const types = scalarTypes(type);
    const [textures, samplers] = [textureWord, samplerWord].map((word) => this.#knownChoices(builder, word).count);
    const choices = samplerWord === textureWord ? textures : textures * samplers;
    checkLimit('number of textures that one call may choose from', choices, builder.span);
    const expand = ({ texture }: Entry, { sampler }: Entry) => {
      if (!texture) throw new Error(`${attribute.builtin} needs a texture`);
      this.#checks?.checkTexel(builder, call, { texture, operands });
      const results = expandTexture(builder, attribute.builtin, { texture, operands }, sampler);
      // OpenCL may read an image as whichever type it likes.
      return types.map((scalar, index) => builder.bitcast(results[index], scalarOf(scalar)));
    };
    return this.#forChosen(builder, textureWord, types, (texture) =>
      samplerWord === textureWord
        ? expand(texture, texture)
        : this.#forChosen(builder, samplerWord, types, (sampler) => expand(texture, sampler)),
    );
  }

  #forChosen(builder: Builder, word: Value, types: readonly Type[], expand: (entry: Entry) => Scalars): Scalars {
    const { first, count } = this.#knownChoices(builder, word);
    if (count === 1) return expand(this.#entries[first]);
    const last = first + count - 1;
    return builder.block(types, (block) => {
      for (let number = first; number < last; number++)
        builder.if(builder.compare('eq', word, number), [], () => builder.exit(block, expand(this.#entries[number])));
      return expand(this.#entries[last]);
    });
  }
}
