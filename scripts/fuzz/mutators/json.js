/** Mutations of a JSON value, which leave the original as it was. */
import { rearranged } from './bytes.js';

export const EDGE_NUMBERS = [
  0,
  1,
  -1,
  2,
  0.5,
  16,
  255,
  256,
  65520,
  2 ** 31,
  -(2 ** 31),
  2 ** 32,
  2 ** 53,
  1e38,
  1e39,
  1e-46,
];
const ODD_STRINGS = [
  '',
  ' ',
  '0',
  'NaN',
  'Infinity',
  '__proto__',
  'constructor',
  'length',
  'a/b',
  'é😀',
  '\ud800',
  '\n',
  'fn',
];

const isContainer = (value) => typeof value === 'object' && value !== null;

/** The value, and all that it holds. */
export const partsOf = (value) => [value, ...(isContainer(value) ? Object.values(value).flatMap(partsOf) : [])];

/** The keys that lead to each of `partsOf`. */
export function pathsIn(value) {
  const entries = isContainer(value) ? Object.entries(value) : [];
  return [[], ...entries.flatMap(([key, part]) => pathsIn(part).map((path) => [key, ...path]))];
}

/** If `change` gives nothing, the part is left out. What is missing on the way is made. */
export function changedAt(value, [key, ...rest], change) {
  if (key === undefined) return change(value);
  const entries = new Map(isContainer(value) ? Object.entries(value) : []);
  const part = changedAt(entries.get(key), rest, change);
  if (part === undefined) entries.delete(key);
  else entries.set(key, part);
  return Array.isArray(value) ? [...entries.values()] : Object.fromEntries(entries);
}

function oddValue(random) {
  return random.pick(random.pick([EDGE_NUMBERS, ODD_STRINGS, [null, true, false, [], {}, [[]], [null]]]));
}

function varied(random, value, others) {
  const like = () => random.pick(others.filter((other) => typeof other === typeof value)) ?? null;
  if (typeof value === 'number') return random.pick(EDGE_NUMBERS);
  if (Array.isArray(value)) return rearranged(random, value, value);
  if (!isContainer(value) || random.chance(0.5)) return like();
  const key = random.pick(random.chance(0.5) ? ODD_STRINGS : Object.keys(like() ?? {})) ?? '';
  return { ...value, [key]: random.pick(random.chance(0.5) ? Object.values(value) : others) ?? 0 };
}

/** Gives a string another spelling wherever it stands, as a key too, so that references still meet. */
function renamed(json, old, name) {
  return JSON.parse(JSON.stringify(json).replaceAll(JSON.stringify(old), () => JSON.stringify(name)));
}

export function mutateJson(random, json, donor) {
  const path = random.pick(pathsIn(json));
  const others = partsOf(random.chance(0.8) ? json : donor);
  const change = (make) => () => changedAt(json, path, make) ?? null;
  return random.choose(
    [6, change((value) => varied(random, value, others))],
    [3, change(() => oddValue(random))],
    [1, change(() => random.pick(others))],
    [1, change((value) => [value])],
    [2, change(() => undefined)],
    [1, () => renamed(json, random.pick(path) ?? '', random.pick(ODD_STRINGS))],
  );
}
