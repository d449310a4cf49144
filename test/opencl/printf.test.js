import { describe, expect, test, vi } from 'vitest';
import { parseFormat } from '../../src/ir/print-format.ts';
import { formatFloat, formatInteger } from '../../src/values/printf.ts';
import { compileOpenCl, describeOnEachBackend, describeOpenCl, runOpenCl } from './support.js';

async function printedBy(source, options, args = []) {
  let printed = '';
  await runOpenCl(source, args, { ...options, onPrint: (text) => (printed += text) });
  return printed;
}

describe("a conversion gives what C's does", () => {
  test.each([
    ['%5d', -42n, '  -42'],
    ['%-+5d', 42n, '+42  '],
    ['% 05d', 42n, ' 0042'],
    ['%08.3d', 7n, '     007'],
    ['%.0d', 0n, ''],
    ['%hhd', 200n, '-56'],
    ['%u', -1n, '4294967295'],
    ['%#lX', 2n ** 63n + 10n, '0X800000000000000A'],
    ['%#x', 0n, '0'],
    ['%#o', 8n, '010'],
    ['%.0f', 2.5, '2'],
    ['%#.0f', 3.5, '4.'],
    ['%.2f', 1.005, '1.00'],
    ['%f', -0, '-0.000000'],
    ['%.1f', 1e23, '99999999999999991611392.0'],
    ['%010f', -Infinity, '      -inf'],
    ['%F', NaN, 'NAN'],
    ['%+012.2e', 999.9, '+0001.00e+03'],
    ['%.17E', 1e23, '9.99999999999999916E+22'],
    ['%e', 5e-324, '4.940656e-324'],
    ['%g', 0.0001, '0.0001'],
    ['%g', 0.00001, '1e-05'],
    ['%g', 999999.5, '1e+06'],
    ['%#.3g', 1, '1.00'],
    ['%g', 0, '0'],
    ['%a', 0.1, '0x1.999999999999ap-4'],
    ['%.1A', 1.96875, '0X2.0P+0'],
    ['%010a', 0, '0x00000p+0'],
  ])('%s of %s', (format, value, expected) => {
    const [, conversion] = parseFormat(format, expect.fail);
    const text =
      typeof value === 'bigint' ? formatInteger(conversion, value, conversion.bits) : formatFloat(conversion, value);
    expect(text).toBe(expected);
  });
});

describeOnEachBackend('printf', (settings) => {
  test('prints scalars, vectors and strings', async () => {
    const source = String.raw`kernel void k(float x, long n) {
      printf("%2.2v4hlf|%#v4hhx|%v2hd|%v3lg\n", (float4)(1, 2, 3, x), (uchar4)(0xfa, 0xfb, 0xfc, 0xfd), (short2)(-1, 2), (double3)(x, 0, 1e100));
      printf("%ld %a %c %5.2s|%-4s|%s 100%% é\n", n, x, 'h', "abc", "%d", n < 0 ? "less" : "more");
      printf("");
    }`;
    expect(await printedBy(source, settings, [4.5, -(2n ** 40n)])).toBe(
      '1.00,2.00,3.00,4.50|0xfa,0xfb,0xfc,0xfd|-1,2|4.5,0,1e+100\n-1099511627776 0x1.2p+2 h    ab|%d  |less 100% é\n',
    );
  });

  test('is in order of invocation, through loops, barriers and calls', async () => {
    const source = `void say(int turn) { printf("%zu,%zu:%d ", get_global_id(0), get_global_id(1), turn); }
      kernel void k() {
        for (int turn = 0; turn < get_global_id(0) % 3; turn++) say(turn);
        barrier(CLK_LOCAL_MEM_FENCE);
        say(-1);
      }`;
    const turnsOf = (x) => [...[0, 1].slice(0, x % 3), -1];
    const expected = Array.from({ length: 40 * 6 }, (_, at) =>
      turnsOf(at % 40).map((turn) => `${at % 40},${Math.floor(at / 40)}:${turn} `),
    );
    const printed = await printedBy(source, { ...settings, global: [40, 6], local: [10, 2], threads: 4 });
    expect(printed).toBe(expected.flat().join(''));
  });
});

describeOpenCl('printf', () => {
  test('keeps 4 MiB of records, and then says so and fails', async () => {
    const source = 'kernel void k(global int *failures) { atomic_sub(failures, printf("x")); }';
    const [fit, failures] = [2 ** 22 / 16, new Int32Array(1)];
    for (const global of [fit, fit + 64]) {
      const onPrint = vi.fn();
      await runOpenCl(source, [failures], { global, onPrint });
      expect(onPrint.mock.calls).toEqual([['x'.repeat(fit), global > fit]]);
    }
    expect(failures[0]).toBe(64);
  });

  test.each([
    ['"%d %d", 1', /no argument for conversion 2/],
    ['"%f", 1', /conversion 1 of printf, %f, cannot print/],
    ['"%v4hlf", (float2)(1)', /%v4f, cannot print/],
    ['"%n", 1', /'%n' is not a conversion/],
    ['"%99999d", 1', /at most 4095/],
    ['format, 1', /format must be a constant string/],
  ])('refuses (%s) at its line', async (operands, message) => {
    const building = compileOpenCl(`kernel void k(constant char *format) {\n  printf(${operands});\n}`);
    await expect(building).rejects.toMatchObject({
      code: 'invalid-shader',
      diagnostics: [{ line: 2, message: expect.stringMatching(message) }],
    });
  });
});
