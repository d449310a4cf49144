/** Shaders that are too large in one way or another for the generator to make. */
import { expect, test } from 'vitest';
import { BACK_ENDS, Trial, VARIANTS } from './agreement.js';
import { times } from './generator/random.js';

const INVOCATIONS = 24;
const ROOM = { slots: 4, slotBytes: 2 ** 22 };

/** `expected` gives the word that an invocation leaves in `out`, which starts with its index. */
function expectEverywhere(declarations, body, expected) {
  const text = `
    @group(0) @binding(0) var<storage, read_write> out: array<u32>;
    ${declarations}
    @compute @workgroup_size(12)
    fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) local: u32) {
      let i = out[id.x];
      ${body}
    }`;
  const bytes = new Uint8Array(Uint32Array.from(times(INVOCATIONS, (i) => i)).buffer);
  const trial = new Trial(text, {
    workgroups: [2, 1, 1],
    room: ROOM,
    buffers: new Map([['out', { bytes, scalars: ['u32'] }]]),
  });
  expect([...new Uint32Array(trial.expected[0].buffer)]).toEqual(times(INVOCATIONS, expected));
  VARIANTS.forEach((variant, index) => trial.check(variant, BACK_ENDS[index % BACK_ENDS.length]));
  return trial;
}

test('thirty functions that each call the one before twice stay calls', () => {
  const functions = times(
    30,
    (level) => `fn f${level + 1}(x: u32, calls: ptr<function, u32>) -> u32 {
      *calls += 1u;
      if x % 16u == ${level % 16}u { return f${level}(x + 1u, calls) ^ f${level}(x * 3u, calls); }
      return f${level}(x + 2u, calls) + ${level}u;
    }`,
  );
  const expected = (i) => {
    let calls = 0;
    const f = (level, x) => {
      if (level-- === 0) return x;
      calls++;
      if (x % 16 === level % 16) return (f(level, x + 1) ^ f(level, Math.imul(x, 3) >>> 0)) >>> 0;
      return (f(level, x + 2) + level) >>> 0;
    };
    return (f(30, i) + calls * 1000) >>> 0;
  };
  const { compiler } = expectEverywhere(
    `fn f0(x: u32, calls: ptr<function, u32>) -> u32 { return x; } ${functions.join('\n')}`,
    'var calls = 0u; let value = f30(i, &calls); out[i] = value + calls * 1000u;',
    expected,
  );
  expect(compiler.general.callees).not.toEqual([]);
});

test('a chain of a thousand calls', () => {
  const functions = times(1000, (level) => `fn f${level + 1}(x: u32) -> u32 { return f${level}(x) + x % 2u; }`);
  const declarations = `fn f0(x: u32) -> u32 { return x; } ${functions.join('\n')}`;
  expectEverywhere(declarations, 'out[i] = f1000(i);', (i) => i + 1000 * (i % 2));
});

const ROW = `
  alias Row = array<u32, 2000>;
  struct Sheet { first: Row, tag: u32, second: Row }
  fn squares(start: u32) -> Row {
    var row: Row;
    for (var at = start; at < 2000u; at++) { row[at] = at * at; }
    return row;
  }`;

test('a huge array is a value: a copy does not change with its source', () => {
  const body = `
    var row = squares(i);
    let before = row;
    row[i + 1u] = 7u;
    var sheet = Sheet(before, i, row);
    if i % 2u == 1u { sheet = Sheet(sheet.second, 0u, sheet.first); }
    out[i] = sheet.first[i + 1u] * 1000u + sheet.second[i + 1u] + sheet.tag + Row()[i] + before[i - 1u];`;
  expectEverywhere(ROW, body, (i) => (i % 2 ? 7000 + (i + 1) ** 2 : 1000 * (i + 1) ** 2 + 7 + i));
});

test('a huge array crosses barriers, and goes through workgroup memory', () => {
  const body = `
    let own = squares(i);
    workgroupBarrier();
    if local == 3u { common_row = own; }
    let seen = workgroupUniformLoad(&common_row);
    if local == 0u { common_row = Row(); }
    out[i] = seen[i] + own[20];`;
  const expected = (i) => (i % 12 >= 3 ? i * i : 0) + (i <= 20 ? 400 : 0);
  expectEverywhere(`${ROW} var<workgroup> common_row: Row;`, body, expected);
});
