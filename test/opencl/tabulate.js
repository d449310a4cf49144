/** Works out many expressions of OpenCL C in one kernel. Integers are bigints here, and floats are numbers. */
import { expect } from 'vitest';
import { float16FromBits, float16ToBits } from '../../src/base/float16.ts';
import { runOpenCl } from './support.js';

const same = (value) => value;

function integer(name, bits, signed, Storage) {
  const least = signed ? -(1n << BigInt(bits - 1)) : 0n;
  const greatest = least + (1n << BigInt(bits)) - 1n;
  return {
    ...{ name, bits, signed, least, greatest, Storage },
    wrap: (value) => (signed ? BigInt.asIntN(bits, value) : BigInt.asUintN(bits, value)),
    saturate: (value) => (value < least ? least : value > greatest ? greatest : value),
    encode: bits === 64 ? same : Number,
    decode: BigInt,
  };
}

function float(name, precision, greatestExponent, Storage, encode = same, decode = same) {
  return { name, precision, greatestExponent, Storage, encode, decode, wrap: (x) => decode(Storage.of(encode(x))[0]) };
}

export const INTEGERS = [
  integer('char', 8, true, Int8Array),
  integer('uchar', 8, false, Uint8Array),
  integer('short', 16, true, Int16Array),
  integer('ushort', 16, false, Uint16Array),
  integer('int', 32, true, Int32Array),
  integer('uint', 32, false, Uint32Array),
  integer('long', 64, true, BigInt64Array),
  integer('ulong', 64, false, BigUint64Array),
];
export const FLOATS = [
  float('half', 11, 15, Uint16Array, float16ToBits, float16FromBits),
  float('float', 24, 127, Float32Array),
  float('double', 53, 1023, Float64Array),
];
export const TYPES = Object.fromEntries([...INTEGERS, ...FLOATS].map((type) => [type.name, type]));

export const vectorName = ({ name }, width) => (width > 1 ? name + width : name);

/**
 * Each row holds the arguments `x`, `y` and `z`, or the first of them; `width` rows make one vector of each.
 * A case has `code` and the `type` of its result. Gives each case's result for each row.
 */
export async function tabulate({ type, width = 1, rows, cases, ...options }) {
  const count = Math.ceil(rows.length / width) * width;
  const names = ['x', 'y', 'z'].slice(0, rows[0].length);
  const load = (name) => (width > 1 ? `vload${width}(i, ${name}s)` : `${name}s[i]`);
  const store = ({ code, type: result = type }, index) => {
    const place = `((global ${result.name}*) (out + ${8 * count * index}))`;
    return width > 1 ? `vstore${width}(${code}, i, ${place});` : `${place}[i] = ${code};`;
  };
  const source = `#pragma OPENCL EXTENSION cl_khr_fp16 : enable
    kernel void table(global uchar* out, ${names.map((name) => `global ${type.name}* ${name}s`)}) {
      size_t i = get_global_id(0);
      ${vectorName(type, width)} ${names.map((name) => `${name} = ${load(name)}`)};
      ${cases.map(store).join('\n')}
    }`;
  const column = (at) => type.Storage.from({ length: count }, (_, row) => type.encode(rows[row % rows.length][at]));
  const out = new Uint8Array(8 * count * cases.length);
  const inputs = names.map((_, at) => new Uint8Array(column(at).buffer));
  await runOpenCl(source, [out, ...inputs], { global: count / width, ...options });
  return cases.map(({ type: result = type }, index) =>
    Array.from(new result.Storage(out.buffer, 8 * count * index, rows.length), (bits) => result.decode(bits)),
  );
}

/** Each case also has a `reference`, which gives just the right result for a row, or nothing if any will do. */
export async function expectExactly(table) {
  const results = await tabulate(table);
  const faults = table.cases.flatMap(({ code, reference }, index) =>
    table.rows
      .map((row, at) => ({ code, row, found: results[index][at], wanted: reference(...row) }))
      .filter(({ found, wanted }) => wanted !== undefined && !Object.is(found, wanted))
      .slice(0, 1),
  );
  expect(faults).toEqual([]);
}
