/** Seeds and mutations of the files that hold numbers: JSON, CSV and `.npy`. All are text with one byte a character. */
import { times } from '../../../test/random/generator/random.js';
import { placeIn, rearranged } from './bytes.js';
import { EDGE_NUMBERS } from './json.js';

export const NPY_MAGIC = '\x93NUMPY';
const NPY_TYPES = ['b1', 'i1', 'u1', 'i2', 'u2', 'i4', 'u4', 'i8', 'u8', 'f2', 'f4', 'f8', 'f16', 'c8'];
const MEMBERS = ['mass', 'tag', 'alive', 'position'];
const ODD_TOKENS = [
  ...',;\t"\'\n\r .-+e[]{}():#=\0\xa0\xff',
  ...['', '\r\n', '\xef\xbb\xbf', 'sep=;\n', '1,5', '1.000,5', '1e999', '-0', '0x10', '18446744073709551616', '1_0'],
  ...[
    'nan',
    'NaN',
    '"NaN"',
    '-inf',
    '"Infinity"',
    'true',
    'True',
    'None',
    'null',
    '__proto__',
    'constructor',
    'length',
  ],
  ...MEMBERS,
  ...NPY_TYPES,
];

const small = (random) => random.between(0, 9);

export function randomJson(random) {
  const numbers = (count) => times(count, () => small(random));
  const record = () => ({ mass: small(random) / 2, tag: small(random), position: numbers(3) });
  const element = random.pick([() => small(random), () => numbers(3), () => numbers(4), record]);
  const list = times(random.between(1, 4), element);
  return JSON.stringify(random.pick([list, list, list[0], { count: 1, items: list }]));
}

export function randomCsv(random) {
  const [separator, ending] = [random.pick([',', ';', '\t']), random.pick(['\n', '\r\n'])];
  const header = random.pick([['mass'], ['x', 'y', 'z'], ['r', 'g', 'b', 'a'], ['mass', 'tag', 'x', 'y', 'z']]);
  const fraction = random.pick(['', '', '.5', separator === ',' ? '' : ',5']);
  const rows = times(random.between(1, 4), () => header.map((_, at) => `${small(random)}${at > 0 ? '' : fraction}`));
  const above = random.pick([[], [header], [['A title'], [], header.map((name) => `"${name}"`)]]);
  return [...above, ...rows].map((row) => row.join(separator) + ending).join('');
}

export function randomNpy(random) {
  const type = random.pick(NPY_TYPES);
  const shape = random.pick([[], [4], [4, 3], [2, 4], [2, 5], [2, 2, 2]]);
  const plain = `'${random.pick(['<', '>'])}${type}'`;
  const isRecord = random.chance(0.2);
  const descr = isRecord ? `[('mass', ${plain}), ('tag', ${plain}), ('position', ${plain}, (3,))]` : plain;
  const order = random.pick(['False', 'True']);
  const header = `{'descr': ${descr}, 'fortran_order': ${order}, 'shape': (${shape.map((n) => `${n},`).join(' ')}), }\n`;
  const length = shape.reduce((a, b) => a * b, Number(type.slice(1)) * (isRecord ? 5 : 1));
  const data = times(length, () => (random.chance(0.05) ? random.between(0, 255) : 0));
  return npyOf(header, String.fromCharCode(...data));
}

const npyOf = (header, data) =>
  `${NPY_MAGIC}\x01\0${String.fromCharCode(header.length, header.length >> 8)}${header}${data}`;

export function mutateText(random, text) {
  const tokens = text.match(/[\w.]+|[^]/g) ?? [];
  const put = (token) => () => tokens.toSpliced(placeIn(random, tokens), random.between(0, 1), token);
  const number = random.pick(tokens.flatMap((token, at) => (/^\d/.test(token) ? at : []))) ?? 0;
  return random
    .choose(
      [3, () => tokens.toSpliced(number, 1, random.pick(EDGE_NUMBERS))],
      [4, put(random.pick(ODD_TOKENS))],
      [3, () => rearranged(random, tokens, tokens)],
    )
    .join('');
}

/** Keeps the header's length right. */
export function mutateNpy(random, text) {
  const start = NPY_MAGIC.length + 4;
  const end = start + text.charCodeAt(start - 2) + 256 * text.charCodeAt(start - 1);
  return npyOf(mutateText(random, text.slice(start, end)), text.slice(end));
}
