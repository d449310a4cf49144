import { expect, test } from 'vitest';
import { compile } from '../../src/api/index.ts';
import { errorOf, withTools } from '../spirv/support.js';
import { spirvOf } from '../support/spirv.js';
import { describeOpenCl, runOpenCl, spirvOfOpenCl } from './support.js';
import { expectExactly, TYPES } from './tabulate.js';

const ROOM = 16;
const BITS = { char: 8, short: 16, int: 32, long: 64, half: 16, float: 32, double: 64 };

/** A call is its function's link name, its signature, its arguments and its result. An array is a vector of two. */
function moduleCalling(calls) {
  const each = (lines) =>
    calls
      .map(([name, signature, values], id) => {
        const [result, ...parameters] = signature.split(' ');
        return lines({ name, result, parameters, values, id });
      })
      .join('\n');
  const declareType = ([name, bits]) => `%${name} = OpType${TYPES[name].precision ? `Float ${bits}` : `Int ${bits} 0`}
    %${name}2 = OpTypeVector %${name} 2
    %to_${name} = OpTypePointer CrossWorkgroup %${name}
    %to_${name}2 = OpTypePointer CrossWorkgroup %${name}2`;
  const declareValue = (id, type, value) => {
    if (!Array.isArray(value)) {
      const number = TYPES[type].precision ? value : BigInt.asUintN(BITS[type], BigInt(value));
      return `${id} = OpConstant %${type} ${Object.is(value, -0) ? '-0.0' : number}`;
    }
    const parts = value.map((part, at) => declareValue(`${id}_${at}`, type.slice(0, -1), part));
    return `${parts.join('\n')}\n${id} = OpConstantComposite %${type} ${id}_0 ${id}_1`;
  };
  const text = `
    ${'Addresses Linkage Kernel Int8 Int16 Int64 Float16 Float64'.replace(/\w+/g, 'OpCapability $&\n')}
    OpMemoryModel Physical64 OpenCL
    OpEntryPoint Kernel %main "main"
    ${each(({ name, id }) => `OpDecorate %f${id} LinkageAttributes "${name}" Import`)}
    %void = OpTypeVoid
    ${Object.entries(BITS).map(declareType).join('\n')}
    %Main = OpTypeFunction %void %to_char
    ${each(
      ({ result, parameters, values, id }) => `%F${id} = OpTypeFunction %${result} %${parameters.join(' %')}
        %offset${id} = OpConstant %long ${ROOM * id}
        ${values.map((value, at) => declareValue(`%a${id}_${at}`, parameters[at], value)).join('\n')}`,
    )}
    ${each(
      ({ result, parameters, id }) => `%f${id} = OpFunction %${result} None %F${id}
        ${parameters.map((type, at) => `%p${id}_${at} = OpFunctionParameter %${type}`).join('\n')}
        OpFunctionEnd`,
    )}
    %main = OpFunction %void None %Main
    %out = OpFunctionParameter %to_char
    %entry = OpLabel
    ${each(
      ({ result, values, id }) => `
        %r${id} = OpFunctionCall %${result} %f${id} ${values.map((_, at) => `%a${id}_${at}`).join(' ')}
        %byte${id} = OpPtrAccessChain %to_char %out %offset${id}
        %place${id} = OpBitcast %to_${result} %byte${id}
        OpStore %place${id} %r${id}`,
    )}
    OpReturn
    OpFunctionEnd`;
  return new Uint8Array(spirvOf(text, 'spv1.2').buffer);
}

async function expectResults(calls) {
  const out = new Uint8Array(ROOM * calls.length);
  await (await compile(moduleCalling(calls))).kernel().run([out], { global: 1 });
  const found = calls.map(([name, signature], id) => {
    const [, type, pair] = /^([a-z]+)(2)?/.exec(signature);
    const values = Array.from(new TYPES[type].Storage(out.buffer, ROOM * id, 2), (x) => Number(TYPES[type].decode(x)));
    return [name, pair ? values : values[0]];
  });
  expect(found).toEqual(calls.map(([name, , , result]) => [name, result]));
}

withTools('a function that the module only declares', () => {
  test("may be C's", () =>
    expectResults([
      ['copysignf', 'float float float', [3, -0], -3],
      ['sqrt', 'double double', [2], Math.SQRT2],
      ['sqrtf', 'float float', [2], Math.fround(Math.SQRT2)],
      ['truncf', 'float float', [2 ** 40], 2 ** 40],
      ['erf', 'double double', [10], 1],
      ['erff', 'float float', [-10], -1],
      ['fmod', 'double double double', [2 ** 60, 7], 1],
      ['nearbyintf', 'float float', [2.5], 2],
      ['lround', 'long double', [-2.5], -3],
      ['scalbnf', 'float float int', [3, -2], 0.75],
      ['labs', 'long long', [-5], 5],
    ]));

  test("may be one of LLVM's intrinsics", () =>
    expectResults([
      ['llvm.ceil.v2f32', 'float2 float2', [[-0.5, 1.25]], [-0, 2]],
      ['llvm.fabs.f16', 'half half', [-1.5], 1.5],
      ['llvm.fma.f64', 'double double double double', [1 + 2 ** -30, 1 - 2 ** -30, -1], -(2 ** -60)],
      [
        'llvm.minimum.v2f32',
        'float2 float2 float2',
        [
          [0, 2],
          [-0, 1],
        ],
        [-0, 1],
      ],
      ['llvm.maximum.f32', 'float float float', [-0, 0], 0],
      ['llvm.powi.v2f32.i32', 'float2 float2 int', [[2, -4], -3], [0.125, -1 / 64]],
      ['llvm.ctlz.v2i16', 'short2 short2 char', [[0, 1], 0], [16, 15]],
      ['llvm.cttz.i64', 'long long char', [2 ** 40, 0], 40],
      ['llvm.abs.i8', 'char char char', [-7, 0], 7],
      ['llvm.bswap.v2i32', 'int2 int2', [[0x01020304, 0x80]], [0x04030201, -(2 ** 31)]],
      [
        'llvm.fshl.v2i8',
        'char2 char2 char2 char2',
        [
          [0x12, 0x12],
          [0x34, 0x34],
          [8, 12],
        ],
        [0x12, 0x23],
      ],
      [
        'llvm.fshr.v2i16',
        'short2 short2 short2 short2',
        [
          [0x12, 0x12],
          [0x34, 0x34],
          [0, 4],
        ],
        [0x34, 0x2003],
      ],
      ['llvm.sadd.sat.i8', 'char char char', [100, 100], 127],
      ['llvm.vector.reduce.smax.v2i16', 'short short2', [[-1, 4]], 4],
      ['llvm.vector.reduce.fmul.v2f32', 'float float float2', [2, [3, 5]], 30],
      ['llvm.umin.i32', 'int int int', [-1, 4], 4],
      ['llvm.fptosi.sat.i8.f32', 'char float', [-1000], -128],
    ]));

  test('may be a builtin of OpenCL C under its mangled name', () =>
    expectResults([
      ['_Z3maxDv2_ii', 'int2 int2 int', [[-1, 9], 4], [4, 9]],
      ['_Z3maxjj', 'int int int', [-1, 4], -1],
      ['_Z3maxff', 'float float float', [-1, 4], 4],
      ['_Z4stepfDv2_f', 'float2 float float2', [1, [0, 2]], [0, 1]],
      ['_Z3ctzs', 'short short', [0], 16],
      [
        '_Z3dotDv2_fS_',
        'float float2 float2',
        [
          [1, 2],
          [3, 4],
        ],
        11,
      ],
      [
        '_Z6islessDv2_dS_',
        'long2 double2 double2',
        [
          [1, 2],
          [2, 1],
        ],
        [-1, 0],
      ],
      ['_Z7signbitf', 'int float', [-0], 1],
      ['_Z3anyDv2_c', 'int char2', [[1, -1]], 1],
      ['_Z21convert_char2_sat_rtpDv2_f', 'char2 float2', [[1.25, 300]], [2, 127]],
      ['_Z17convert_float_rtzj', 'float int', [-1], 2 ** 32 - 256],
      ['_Z17__spirv_ocl_u_minii', 'int int int', [-1, 4], 4],
    ]));

  test.each([
    ['sqrtf', 'double double', [1], 'its first argument cannot be f64'],
    ['sqrtf', 'int float', [1], 'expected u32, found f32'],
    ['copysignf', 'float float', [1], 'expected 2 arguments, found 1'],
    ['ldexp', 'double double double', [1, 1], 'f64 is not signed or unsigned'],
    ['llvm.sqrt.v2f32', 'float float', [1], 'its first argument cannot be f32'],
  ])('is an error as %s with the signature %s', (name, signature, values, problem) => {
    const { message } = errorOf(moduleCalling([[name, signature, values]]));
    expect(message).toContain(`'${name}' is declared with a wrong signature: ${problem}`);
  });

  test.each(['constructor', 'sqrtl', 'llvm.toString.f32', '_Z7valueOff'])('is undefined if it is %s', (name) => {
    expect(errorOf(moduleCalling([[name, 'float float', [1]]])).message).toContain(`'${name}' is not defined`);
  });
});

describeOpenCl('calls from OpenCL C', () => {
  test("clang's checked arithmetic says just when it overflows", () => {
    const values = [0n, 1n, -1n, 46341n, -46341n, TYPES.int.least, TYPES.int.greatest];
    const operations = { add: (x, y) => x + y, sub: (x, y) => x - y, mul: (x, y) => x * y };
    const cases = Object.entries({ s: TYPES.int, u: TYPES.uint }).flatMap(([sign, { name, wrap }]) =>
      Object.entries(operations).map(([op, exact]) => ({
        code: `__builtin_${sign}${op}_overflow(x, y, &(${name}) { 0 })`,
        reference: (x, y) => BigInt(wrap(exact(x, y)) !== exact(wrap(x), wrap(y))),
      })),
    );
    return expectExactly({ type: TYPES.int, rows: values.flatMap((x) => values.map((y) => [x, y])), cases });
  });

  test.each([
    ['memcpy', 'memmove', 'memset', ''],
    ['llvm.memcpy.p1i8.p1i8.i64', 'llvm.memmove.p1i8.p1i8.i64', 'llvm.memset.p1i8.i64', ', 0'],
  ])('%s and its kin copy, move either way and fill, within their buffers', async (copy, move, set, volatility) => {
    // llvm-spirv would translate an intrinsic itself, so each gets its name afterwards, in a string as long.
    const names = [copy, move, set];
    const [c, m, s] = names.map((name) => name.replaceAll('.', '_'));
    const [result, last] = volatility ? ['void', ', int'] : ['global void *', ''];
    const source = `${result} ${c}(global void *, global const void *, size_t${last});
      ${result} ${m}(global void *, global const void *, size_t${last});
      ${result} ${s}(global void *, int, size_t${last});
      kernel void call(global uchar *bytes, int n) {
        ${m}(bytes + 1, bytes, n${volatility});
        ${m}(bytes + 4, bytes + 5, n${volatility});
        ${c}(bytes + 8, bytes + 2, 2${volatility});
        ${s}(bytes + 10, 0x1ff, n${volatility});
      }`;
    let module = Buffer.from(spirvOfOpenCl(source)).toString('latin1');
    for (const name of names) module = module.replaceAll(name.replaceAll('.', '_'), name);
    const memory = Uint8Array.from({ length: 13 }, (_, index) => index + 1);
    const program = await compile(new Uint8Array(Buffer.from(module, 'latin1')));
    await program.kernel().run([memory.subarray(0, 12), 3], { global: 1 });
    expect([...memory]).toEqual([1, 1, 2, 3, 6, 7, 8, 8, 2, 3, 255, 255, 13]);
  });

  test("C's functions store through their pointers", async () => {
    const floats = Float32Array.of(12, 0, 0, 0);
    const source = `float frexpf(float, int*);
      void sincosf(float, global float*, global float*);
      kernel void call(global float* floats) {
        int exponent;
        floats[0] = frexpf(floats[0], &exponent);
        floats[1] = exponent;
        sincosf(floats[2], floats + 2, floats + 3);
      }`;
    await runOpenCl(source, [floats]);
    expect([...floats]).toEqual([0.75, 4, 0, 1]);
  });
});
