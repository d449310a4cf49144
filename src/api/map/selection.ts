/** Which elements `map` computes. */
import { HeddleError } from '../../base/diagnostics.ts';
import { kindOf } from '../../compiler/wording.ts';
import { checkOptions, invalidArgument, isCount } from '../arguments.ts';

/** The indices from `start`, by default 0, up to but not including `end`, by default the number of elements. */
export interface IndexRange {
  readonly start?: number | undefined;
  readonly end?: number | undefined;
}

export interface Selection {
  readonly count: number;
  readonly first: number;
  /** How many elements lie from the first to the last, selected or not. */
  readonly span: number;
  /** Rising, with no repeats. Absent where the indices are neighbours. */
  readonly list?: Uint32Array;
}

export type Mask = Uint32Array | IndexRange;

export function isIndexList(mask: unknown): mask is Uint32Array {
  return kindOf(mask) === 'Uint32Array';
}

export function readMask(indices: unknown = {}): Mask {
  if (isIndexList(indices)) return indices;
  if (kindOf(indices) !== 'Object')
    throw invalidArgument("the option 'indices'", 'a Uint32Array or a range { start, end }', indices);
  checkOptions(indices, 'a range', ['start', 'end']);
  const { start, end } = indices as IndexRange;
  for (const [name, value] of Object.entries({ start, end }))
    if (value !== undefined && !isCount(value)) throw invalidArgument(`'indices.${name}'`, 'a whole number', value);
  return { start, end };
}

export function select(mask: Mask, length: number): Selection {
  return isIndexList(mask) ? selectListed(mask, length) : selectRange(mask, length);
}

function selectRange({ start = 0, end }: IndexRange, length: number): Selection {
  const stop = end ?? length;
  if (stop > length) throw outOfRange("'indices.end'", stop, length);
  if (start > stop)
    throw new HeddleError('invalid-data', `'indices.start' is ${start}, which is past the end, ${stop}`);
  return { count: stop - start, first: start, span: stop - start };
}

function outOfRange(place: string, index: number, length: number): HeddleError {
  return new HeddleError('invalid-data', `${place} is ${index}, which is out of range for ${length} elements`);
}

/** With repeats gone, each element is computed once, so none can see another's result. */
function selectListed(indices: Uint32Array, length: number): Selection {
  if (indices.length === 0) return { count: 0, first: 0, span: 0 };
  const list = rises(indices) && indices[indices.length - 1] < length ? indices : sortedSet(indices, length);
  const [count, first] = [list.length, list[0]];
  const span = list[count - 1] - first + 1;
  return span === count ? { count, first, span } : { count, first, span, list };
}

function rises(indices: Uint32Array): boolean {
  for (let position = 1; position < indices.length; position++)
    if (indices[position] <= indices[position - 1]) return false;
  return true;
}

/** A bit for each element is several times faster than sorting, unless there are very few indices. */
const MOST_ELEMENTS_FOR_EACH_INDEX = 1024;

function sortedSet(indices: Uint32Array, length: number): Uint32Array {
  for (let position = 0; position < indices.length; position++)
    if (indices[position] >= length) throw outOfRange(`'indices[${position}]'`, indices[position], length);
  if (length <= indices.length * MOST_ELEMENTS_FOR_EACH_INDEX) return sortByBits(indices, length);
  return indices.toSorted().filter((index, position, sorted) => index !== sorted[position - 1]);
}

function sortByBits(indices: Uint32Array, length: number): Uint32Array {
  const words = new Int32Array(Math.ceil(length / 32));
  for (const index of indices) words[index >>> 5] |= 1 << index;
  const list = new Uint32Array(indices.length);
  let count = 0;
  for (let word = 0; word < words.length; word++)
    for (let bits = words[word]; bits !== 0; bits &= bits - 1)
      list[count++] = word * 32 + 31 - Math.clz32(bits & -bits);
  return list.subarray(0, count);
}
