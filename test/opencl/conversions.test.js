import { expect, test } from 'vitest';
import { assembly, outputsOf, withTools } from '../spirv/support.js';
import { describeOpenCl, runOpenCl } from './support.js';
import { expectExactly, FLOATS, INTEGERS, TYPES, vectorName } from './tabulate.js';

const MODES = ['rte', 'rtz', 'rtp', 'rtn'];
/** Every number here is a whole multiple of 2^-SCALE. */
const SCALE = 1074;

function scaled(x) {
  if (typeof x === 'bigint') return x << BigInt(SCALE);
  let [whole, shift] = [x, SCALE];
  for (; !Number.isInteger(whole); shift--) whole *= 2;
  return BigInt(whole) << BigInt(shift);
}

/** How many times 2^exponent goes into `x`, rounded. */
function multiples(x, exponent, mode) {
  const [value, shift] = [scaled(x), BigInt(SCALE + exponent)];
  const floor = value >> shift;
  const [twiceRest, unit] = [2n * (value - (floor << shift)), 1n << shift];
  const nearestIsAbove = twiceRest > unit || (twiceRest === unit && floor % 2n !== 0n);
  return twiceRest > 0n && { rte: nearestIsAbove, rtz: value < 0n, rtp: true, rtn: false }[mode] ? floor + 1n : floor;
}

function toFloat(x, { precision, greatestExponent }, mode) {
  if (!Number.isFinite(Number(x)) || Number(x) === 0) return Number(x);
  const exponent = scaled(x).toString(2).replace('-', '').length - 1 - SCALE;
  const lastPlace = Math.max(exponent, 1 - greatestExponent) - precision + 1;
  const magnitude = Math.abs(Number(multiples(x, lastPlace, mode))) * 2 ** lastPlace;
  const greatest = (2 - 2 ** (1 - precision)) * 2 ** greatestExponent;
  const overflow = mode === 'rte' || mode === (x < 0 ? 'rtn' : 'rtp') ? Infinity : greatest;
  return (x < 0 ? -1 : 1) * (magnitude > greatest ? overflow : magnitude);
}

function toInteger(x, type, mode) {
  if (Number.isNaN(x)) return 0n;
  return Number.isFinite(x) ? type.saturate(multiples(x, 0, mode)) : x < 0 ? type.least : type.greatest;
}

/** Powers of two, and what lies beside them, beside their neighbours and beside the ties between those. */
function valuesOf(type) {
  const exponents = [0, 1, 7, 8, 11, 15, 16, 24, 25, 31, 32, 53, 54, 63, 64];
  const places = [1, 10, 11, 12, 23, 24, 25, 52, 53, 54];
  const sides = (centre, step) => [centre - step, centre, centre + step];
  const near = (power, part, least) =>
    places.flatMap((place) => sides(power, part(place))).flatMap((x) => sides(x, least));
  const values = type.precision
    ? [...exponents, -1, -14, -24, -25, -126, -149, -150, 127, 128, -1070]
        .flatMap((e) => near(2 ** e, (place) => 2 ** (e - place), 2 ** (e + 1 - type.precision)))
        .concat(0, 2.5, Infinity, NaN)
    : exponents.flatMap((e) => near(1n << BigInt(e), (place) => 1n << BigInt(e - place), 1n));
  const distinct = [...new Set(values.map(type.wrap))];
  return distinct.flatMap((x) => [[x], [type.wrap(-x)]]);
}

function casesOf(from, width) {
  const convert = (type, suffix, reference) => ({
    type,
    code: `convert_${vectorName(type, width)}${suffix}(x)`,
    reference,
  });
  const toIntegers = (type) =>
    from.precision
      ? MODES.map((mode) => convert(type, `_sat_${mode}`, (x) => toInteger(x, type, mode)))
      : [convert(type, '', type.wrap), convert(type, '_sat', type.saturate)];
  const toFloats = (type) => MODES.map((mode) => convert(type, `_${mode}`, (x) => toFloat(x, type, mode)));
  return [...INTEGERS.flatMap(toIntegers), ...FLOATS.flatMap(toFloats)];
}

describeOpenCl('conversions', () => {
  test.each([...INTEGERS, ...FLOATS])('from $name, with each rounding mode and saturation', (type) => {
    const width = type.bits === 16 ? 3 : 1;
    return expectExactly({ type, width, rows: valuesOf(type), cases: casesOf(type, width) });
  });

  test('a double is stored as a half with one rounding, and an aligned vector of three takes the room of four', async () => {
    const halves = new Uint16Array(20).fill(7);
    const loaded = new Float32Array(6);
    const source = `kernel void store(global double* source, global half* halves, global float* loaded) {
      double3 x = vload3(0, source);
      vstore_half(x.x, 0, halves);
      vstore_half_rtz(x.x, 1, halves);
      vstore_half3_rtp(x, 1, halves);
      vstorea_half3_rtn(x, 2, halves);
      vstorea_half3(x, 3, halves);
      vstore3(vload_half3(1, halves), 0, loaded);
      vstore3(vloada_half3(2, halves), 1, loaded);
    }`;
    const values = [1 + 2 ** -11 + 2 ** -40, -1e-30, 1e30];
    await runOpenCl(source, [Float64Array.from(values), new Uint8Array(halves.buffer), loaded]);
    const [up, down, nearest] = ['rtp', 'rtn', 'rte'].map((mode) => values.map((x) => toFloat(x, TYPES.half, mode)));
    const bits = (list) => list.map((x) => TYPES.half.encode(x));
    expect([...halves.subarray(0, 16)]).toEqual([
      0x3c01,
      0x3c00,
      7,
      ...bits(up),
      7,
      7,
      ...bits(down),
      7,
      ...bits(nearest),
      7,
    ]);
    expect([...loaded]).toEqual([...up, ...down]);
  });
});

withTools('a conversion in a shader', () => {
  test('rounds as its decoration says', async () => {
    const each = (line) => MODES.map((mode, index) => line(mode, index)).join('\n');
    const text = assembly({
      capabilities: 'OpCapability Float16',
      decorations: each((mode) => `OpDecorate %${mode} FPRoundingMode ${mode.toUpperCase()}`),
      declarations: '%half = OpTypeFloat 16',
      body: each(
        (mode, index) => `%bits${index} = OpLoad %uint %p${index}
          %x${index} = OpBitcast %float %bits${index}
          %${mode} = OpFConvert %half %x${index}
          %wide${index} = OpFConvert %float %${mode}
          %result${index} = OpBitcast %uint %wide${index}
          OpStore %p${index} %result${index}`,
      ),
    });
    const data = new Uint32Array(Float32Array.of(2051, 2051.5, 2048.5, -2048.5).buffer);
    for (const outputs of await outputsOf(text, { data }))
      expect([...new Float32Array(outputs.data.buffer)]).toEqual([2052, 2050, 2050, -2050]);
  });
});
