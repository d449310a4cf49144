/** The interpreter computes with every size by the op table, so it judges the code that holds them in words. */
import { describe, expect, test } from 'vitest';
import { PRIMITIVES } from '../../src/ir/ops/primitives.ts';
import { bool, f16, f64, i64, i8, u16, u32 } from '../../src/ir/types.ts';
import { verifyKernel } from '../../src/ir/verifier.ts';
import { holdInWords } from '../../src/passes/words/index.ts';
import { func, storage } from '../backends/kernels.js';
import { interpreted } from '../random/agreement.js';
import { expectAgreement, NUMBERS, WORKGROUP_SIZE } from './trials.js';

const KEEPS_NAN_BITS = ['neg', 'abs', 'min', 'max', 'select', 'bitcast'];

/** Each primitive in every way that it takes `type` first, as `{ name, type, exact, line }`. */
function primitivesOn(type) {
  const forms = {
    '%a': [type],
    '%a, %b': [type, type],
    '%a, %n': [type, u32],
    '%a, %b, %c': [type, type, type],
    '%odd, %a, %b': [bool, type, type],
  };
  const ops = Object.keys(PRIMITIVES).filter((op) => PRIMITIVES[op].levels.includes('high'));
  return ops.flatMap((op) =>
    [bool, ...NUMBERS].flatMap((result) => {
      const form = Object.keys(forms).find((each) => PRIMITIVES[op].accepts(forms[each], result));
      if (!form || (type.bits === 32 && result.bits === 32)) return [];
      const name = `${op}_${result.name}`;
      if (result === bool)
        return { name, type: u32, line: `%is_${name}: bool = ${op} ${form}\n%${name}: u32 = convert %is_${name}` };
      return {
        name,
        type: result,
        exact: KEEPS_NAN_BITS.includes(op),
        line: `%${name}: ${result.name} = ${op} ${form}`,
      };
    }),
  );
}

const ODD = '%bit = and %n, 1u\n%odd = ne %bit, 0u';
const exactly = (type, ...names) => names.map((name) => ({ name, type, exact: true }));

test.each(NUMBERS)('every primitive on $name', (type) => {
  const results = primitivesOn(type);
  expectAgreement(type, { body: [ODD, ...results.map(({ line }) => line)].join('\n'), results });
});

describe.each([i8, u16, f16, i64, f64])('$name', (type) => {
  const { name } = type;

  test('passes through divergent loops, private arrays, workgroup memory and barriers', () => {
    const body = `
      %shift: ${name} = convert %local
      %mine = access @shared, %local
      store %mine, %a
      %list: ptr<function, array<${name}, 5>> = variable
      %place = rem %n, 7u
      %item = access %list, %place
      store %item, %b
      %kept: ptr<function, ${name}> = variable %c
      %trips = and %n, 3u
      %swapped = loop (%x = %a, %y = %b, %left = %trips) {
        %done = eq %left, 0u
        if %done { break %x }
        %less = lt %x, %c
        if %less { store %kept, %y }
        %next = sub %left, 1u
        continue %y, %x, %next
      }
      %same = access @c, 5u
      %uniform = load %same
      %square = mul %uniform, %uniform
      barrier(workgroup)
      %mirror = sub ${WORKGROUP_SIZE - 1}u, %local
      %theirs = access @shared, %mirror
      %exchanged = load %theirs
      %first = access @shared, 3u
      %broadcast = workgroupUniformLoad %first
      %second = access %list, %trips
      %listed = load %second
      %last = load %kept
      %narrowed: ${name} = convert %n
      %index: ${type.family === 'float' ? 'i64' : name} = convert %a
      %anywhere = access @b, %index
      %gathered = load %anywhere
      %sum = add %square, %shift`;
    const results = [
      ...exactly(type, 'swapped', 'exchanged', 'broadcast', 'listed', 'last', 'narrowed', 'gathered'),
      { name: 'sum', type },
    ];
    const declarations = `variable @shared: ptr<workgroup, array<${name}, ${WORKGROUP_SIZE}>>`;
    expectAgreement(type, { declarations, uses: ['@shared'], body, results });
  });

  test('is scanned and shuffled among the running lanes', () => {
    const scans = ['add, covers: inclusive', 'min, covers: exclusive', 'max, covers: all'].map(
      (scan) => `subgroupScan(op: ${scan}) %a`,
    );
    const lines = [...scans, 'subgroupShuffle %a, %n'].map(
      (line, index) => `%r${index} = if %odd {\n%inner${index} = ${line}\nyield %inner${index}\n} else { yield %b }`,
    );
    expectAgreement(type, {
      body: [ODD, ...lines].join('\n'),
      results: lines.map((_, index) => ({ name: `r${index}`, type })),
    });
  });
});

test('values of every size pass through a real call', () => {
  const types = NUMBERS.toReversed();
  const mirror = func('mirror', NUMBERS, types, (_, ...parameters) => parameters.toReversed());
  const [input, output] = [storage(0), storage(1)];
  const entry = func('main', [], [], (builder) => {
    const results = builder.call(
      mirror,
      NUMBERS.map((type, index) => builder.read(type, input, 8 * index)),
    );
    results.forEach((result, index) => builder.write(output, 8 * index, result));
  });
  const kernel = { level: 'lowered', entry, callees: [mirror], workgroupSize: [1, 1, 1] };
  const buffers = [37, 0].map((step) => ({
    bytes: Uint8Array.from({ length: 8 * types.length }, (_, at) => at * step),
  }));
  const inWords = holdInWords(kernel);
  verifyKernel(inWords);
  expect(interpreted(inWords, buffers, [1, 1, 1])).toEqual(interpreted(kernel, buffers, [1, 1, 1]));
});

test.each([[f64, '%r = sin %a', 'sin is not supported for f64']])(
  'what is missing is refused by name: %#',
  (type, body, message) => {
    expect(() => expectAgreement(type, { body, results: exactly(type, 'r') })).toThrow(message);
  },
);
