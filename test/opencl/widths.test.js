/** The exact float functions from OpenCL C, at every size and vector width. */
import { test } from 'vitest';
import { roundTiesToEven } from '../../src/base/float16.ts';
import { describeOpenCl } from './support.js';
import { expectExactly, FLOATS, TYPES } from './tabulate.js';

const WIDTHS = [1, 2, 3, 4, 8, 16];
/** The last two are too large for an `int`, through which a rounding must not go. */
const SIZES = [0, 0.25, 0.5, 1.5, 2.5, 3, 1000.75, Infinity, 3e9, 1e30];

const isNegative = (x) => x < 0 || Object.is(x, -0);
const copysign = (x, y) => (isNegative(y) ? -Math.abs(x) : Math.abs(x));

describeOpenCl('every component of a vector', () => {
  test.each(FLOATS.flatMap((type) => WIDTHS.map((width) => ({ type, width }))))(
    '$type.name × $width',
    ({ type, width }) => {
      const values = SIZES.flatMap((size) => [type.wrap(size), type.wrap(-size)]);
      const rows = values.map((x, at) => [x, values[(3 * at + (at >> 1)) % values.length]]);
      const exponentOf = (x) =>
        x === 0 || !Number.isFinite(x) ? undefined : BigInt(Math.floor(Math.log2(Math.abs(x))));
      const cases = [
        { code: 'ceil(x)', reference: Math.ceil },
        { code: 'floor(x)', reference: Math.floor },
        { code: 'trunc(x)', reference: Math.trunc },
        { code: 'rint(x)', reference: roundTiesToEven },
        { code: 'round(x)', reference: (x) => copysign(Math.round(Math.abs(x)), x) },
        { code: 'fabs(x)', reference: Math.abs },
        { code: 'copysign(x, y)', reference: copysign },
        { code: 'sqrt(x)', reference: (x) => type.wrap(Math.sqrt(x)) },
        { code: 'x / y', reference: (x, y) => type.wrap(x / y) },
        { code: 'fdim(x, y)', reference: (x, y) => (x > y ? type.wrap(x - y) : 0) },
        { code: 'ldexp(x, 3)', reference: (x) => type.wrap(8 * x) },
        { code: 'ilogb(x)', type: TYPES.int, reference: exponentOf },
        { code: 'fma(x, x, -x)', reference: (x) => (Math.abs(x) < 2000 ? type.wrap(x * x - x) : undefined) },
      ];
      return expectExactly({ type, width, rows, cases });
    },
  );
});
