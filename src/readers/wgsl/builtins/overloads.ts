/**
 * Overload resolution from signatures written as text, such as `float: vecN<T>, T -> vecN<T>`.
 *
 * Before the colon are the scalar types that `T` ranges over. `gen<T>` is `T` or `vecN<T>`, a capital letter in a size
 * stands for the same size throughout, and `int` is `i32` or `u32` for each parameter on its own.
 */

import {
  ABSTRACT_FLOAT,
  ABSTRACT_INT,
  commonLeaf,
  converts,
  I32,
  isFloat,
  isInteger,
  leafOf,
  matrix,
  SCALARS,
  scalarOrVector,
  type ScalarType,
  type Type,
  U32,
} from '../types.ts';

export interface Signature {
  readonly parameters: readonly Type[];
  readonly result: Type;
  readonly leaf: ScalarType;
}

/** No sizes for a scalar, one for a vector, two for a matrix. */
interface Pattern {
  readonly sizes: readonly string[];
  readonly element: string;
  readonly mayBeScalar: boolean;
}

export interface Overload {
  readonly leaves: readonly ScalarType[];
  readonly concreteLeaves: readonly ScalarType[];
  readonly parameters: readonly Pattern[];
  readonly result: Pattern;
}

function inClass(scalar: ScalarType, name: string): boolean {
  if (name === 'float') return isFloat(scalar);
  if (name === 'integer') return isInteger(scalar);
  return name === scalar.name;
}

function parsePattern(text: string): Pattern {
  const open = text.indexOf('<');
  if (open < 0) return { sizes: [], element: text, mayBeScalar: false };
  const mayBeScalar = text.startsWith('gen');
  return {
    sizes: mayBeScalar ? ['N'] : text.slice(3, open).split('x'),
    element: text.slice(open + 1, -1),
    mayBeScalar,
  };
}

export function parseOverload(text: string): Overload {
  const [head, result] = text.split(' -> ');
  const [classes, parameters] = head.includes(':') ? head.split(': ') : ['u32', head];
  const leaves = SCALARS.filter((scalar) => classes.split(' ').some((name) => inClass(scalar, name)));
  return {
    leaves,
    concreteLeaves: leaves.filter((leaf) => leaf !== ABSTRACT_INT && leaf !== ABSTRACT_FLOAT),
    parameters: parameters === '()' ? [] : parameters.split(', ').map(parsePattern),
    result: parsePattern(result),
  };
}

/** The type that a parameter of either integer type takes for this argument. */
export function integerFor(argument: Type | undefined): ScalarType {
  return argument && leafOf(argument) === U32 ? U32 : I32;
}

type Sizes = Record<string, number>;

/** Takes each size from the first argument that has it. Whether the others agree shows when they are converted. */
function bindSizes({ sizes: [first, second], mayBeScalar }: Pattern, argument: Type, sizes: Sizes): boolean {
  if (first === undefined) return argument.kind === 'scalar';
  if (second !== undefined) {
    if (argument.kind !== 'matrix') return false;
    sizes[first] ??= argument.count;
    sizes[second] ??= argument.element.count;
    return true;
  }
  sizes[first] ??= argument.kind === 'vector' ? argument.count : 1;
  return mayBeScalar || argument.kind === 'vector';
}

function instantiate(pattern: Pattern, leaf: ScalarType, sizes: Sizes, argument?: Type): Type {
  const { element, sizes: letters } = pattern;
  const scalar =
    element === 'T' ? leaf : (SCALARS.find((candidate) => candidate.name === element) ?? integerFor(argument));
  if (letters.length === 0) return scalar;
  if (letters.length === 2) return matrix(scalar, sizes[letters[0]], sizes[letters[1]]);
  return scalarOrVector(scalar, Number(letters[0]) || sizes[letters[0]]);
}

export function accepts(parameters: readonly Type[], args: readonly Type[]): boolean {
  return parameters.length === args.length && args.every((argument, i) => converts(argument, parameters[i]));
}

/** Abstract overloads take part only if the call is a const-expression. */
export function matchOverload(overload: Overload, args: readonly Type[], isConst: boolean): Signature | undefined {
  const patterns = overload.parameters;
  const sizes: Sizes = {};
  if (patterns.length !== args.length || !patterns.every((pattern, i) => bindSizes(pattern, args[i], sizes))) {
    return undefined;
  }
  const generic = args.filter((_, i) => patterns[i].element === 'T');
  const leaf = commonLeaf(generic, isConst ? overload.leaves : overload.concreteLeaves);
  if (!leaf) return undefined;
  const parameters = patterns.map((pattern, i) => instantiate(pattern, leaf, sizes, args[i]));
  if (!accepts(parameters, args)) return undefined;
  return { parameters, result: instantiate(overload.result, leaf, sizes), leaf };
}
