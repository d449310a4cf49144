import { expect, test } from 'vitest';
import { array, bool, f32, i32, u32, vector, voidType } from '../../src/ir/types.ts';
import { FALSE, Memory, TRUE } from '../../src/ir/values.ts';
import { kernel, lanesOf, load, onEveryEngine, seeded, storage, store, tabulate, word } from './kernels.js';

const SIZE = 4096;
const ROW = 256;
const [BUFFER, OFFSETS, VALID, VALUES] = tabulate(4, storage);
const random = seeded(2);
const randomWords = (length) => Uint32Array.from({ length }, () => random());
const TABLE = new Uint8Array(randomWords(SIZE / 4).buffer);

const SHAPES = [
  { fields: 1, bytes: 4, stride: 4 },
  { fields: 1, bytes: 4, stride: 4, scalar: f32 },
  { fields: 1, bytes: 2, stride: 2 },
  { fields: 1, bytes: 1, stride: 1 },
  ...[
    [2, 8],
    [2, 20],
    [3, 12],
    [3, 16],
    [4, 16],
    [4, 48],
    [4, 160],
  ].map(([fields, stride]) => ({ fields, bytes: 4, stride })),
];

/** Every combination of width, kind of offset and kind of validity. A constant term tests its folding. */
function* forms(shape, widths = [1, 4, 16]) {
  for (const lanes of widths) {
    for (const gathers of lanes === 1 ? [false] : [false, true]) {
      for (const validity of ['always', 'together', ...(lanes === 1 ? ['never'] : ['each'])]) {
        yield { scalar: u32, ...shape, lanes, gathers, validity, term: [0, 8, 2044, 100_000, -16][random(5)] };
      }
    }
  }
}

/** Builds `access(builder, [memory, offset, valid], values)`. Other memory is copied from and to the buffer. */
function accessKernel(form, space, access) {
  const { lanes, gathers, validity, term, fields, scalar } = form;
  const memory = space === 'storage' ? BUFFER : new Memory(space, 'memory', SIZE);
  if (space === 'constant') memory.data = TABLE;
  return kernel((builder) => {
    const copy = (from, to) =>
      builder.count(0, SIZE, 16, (at) => builder.write(to, at, builder.read(vector(u32, 4), from, at)));
    if (space === 'workgroup') copy(BUFFER, memory);
    const offset = builder.read(lanesOf(u32, gathers ? lanes : 1), OFFSETS, 0);
    const valid =
      { always: TRUE, never: FALSE }[validity] ??
      load(builder, lanesOf(bool, validity === 'each' ? lanes : 1), VALID, 0);
    const values = tabulate(fields, (field) => builder.read(lanesOf(scalar, lanes), VALUES, field * ROW));
    const results = access(builder, [memory, term ? builder.add(offset, term) : offset, valid], values);
    results.forEach((result, field) => store(builder, VALUES, field * ROW, result));
    if (space === 'workgroup') copy(memory, BUFFER);
  });
}

/** Offsets and validity for each lane: at the edges, colliding, or wild where the lane is not valid. */
function randomLanes({ lanes, gathers, validity, fields, bytes, stride }) {
  const last = SIZE - fields * bytes;
  const inside = (end) => [0, end, random(4) * bytes, random(end / bytes) * bytes][random(4)];
  const density = random(4);
  const together = validity === 'always' || (validity === 'together' && density > 0);
  const wanted = tabulate(lanes, () => (validity === 'each' ? random(3) < density : together));
  if (gathers) return { offsets: wanted.map((valid) => (valid ? inside(last) : random())), valid: wanted };
  const overhang = random(lanes + 1) * stride;
  const first = together
    ? inside(last - (lanes - 1) * stride)
    : [-overhang, SIZE - overhang, inside(last), random() & ~3][random(4)];
  const offsets = tabulate(lanes, (lane) => (first + lane * stride) >>> 0);
  return { offsets, valid: wanted.map((valid, lane) => valid && offsets[lane] <= last) };
}

/** `model(memory, offset, value, valueOf)` does one valid lane's access to a field, and gives its result. */
function check(engine, form, space, access, model, givesResults) {
  const run = engine.compile(accessKernel(form, space, access));
  for (let trial = 0; trial < 16; trial++) {
    const { offsets, valid } = randomLanes(form);
    const buffer = TABLE.slice();
    const values = randomWords(ROW);
    if (form.expectsOld)
      offsets.forEach(
        (offset, lane) => valid[lane] && random(2) && (values[lane] = Buffer.from(TABLE).readUInt32LE(offset)),
      );
    const [expectedMemory, expectedValues] = [Buffer.from(buffer), values.slice()];
    offsets.forEach((offset, lane) => {
      for (let field = 0; field < form.fields; field++) {
        const at = (field * ROW) / 4 + lane;
        const result = valid[lane] ? model(expectedMemory, offset + field * 4, values[at], values[at + ROW / 4]) : 0;
        if (givesResults) expectedValues[at] = result;
      }
    });
    run([buffer, Uint32Array.from(offsets, (offset) => offset - form.term), Uint32Array.from(valid, Number), values]);
    const description = JSON.stringify({ ...form, scalar: form.scalar.name, offsets, valid });
    expect(
      values.findIndex((value, at) => value !== expectedValues[at]),
      description,
    ).toBe(-1);
    expect(expectedMemory.equals(buffer), description).toBe(true);
  }
}

const narrowing = ({ bytes }) => (bytes < 4 ? bytes : undefined);
const recordShape = ({ gathers, lanes, stride }) => ({ stride: gathers || lanes === 1 ? 0 : stride });

function emitRead(builder, form, operands) {
  const type = lanesOf(form.scalar, form.lanes);
  if (form.fields === 1) return [builder.emit('read', type, operands, narrowing(form))];
  const record = builder.emit('readRecord', array(type, form.fields), operands, recordShape(form));
  return tabulate(form.fields, (field) => builder.extract(record, field));
}

const UPDATES = {
  load: (old) => old,
  store: (_, value) => value,
  exchange: (_, value) => value,
  add: (old, value) => old + value,
  sub: (old, value) => old - value,
  and: (old, value) => old & value,
  or: (old, value) => old | value,
  xor: (old, value) => old ^ value,
  min: (old, value) => Math.min(old, value),
  max: (old, value) => Math.max(old, value),
  compareExchange: (old, expected, value) => (old === expected ? value : old),
};

onEveryEngine((engine) => {
  const readModel = (form) => (memory, offset) => memory.readUIntLE(offset, form.bytes);

  test.each(SHAPES)('reads $fields of $bytes bytes, $stride apart', (shape) => {
    for (const form of forms(shape)) {
      const space = ['storage', 'storage', 'workgroup', 'constant'][random(4)];
      check(engine, form, space, (builder, operands) => emitRead(builder, form, operands), readModel(form), true);
    }
  });

  test.each(SHAPES)('writes $fields of $bytes bytes, $stride apart', (shape) => {
    for (const space of ['storage', 'workgroup']) {
      for (const form of forms(shape, space === 'storage' ? undefined : [1, 12])) {
        const access = (builder, operands, values) => {
          if (form.fields === 1) builder.perform('write', [...operands, ...values], narrowing(form));
          else builder.perform('writeRecord', [...operands, ...values], recordShape(form));
          return [];
        };
        const model = (memory, offset, value) => memory.writeUIntLE(value % 256 ** form.bytes, offset, form.bytes);
        check(engine, form, space, access, model, false);
      }
    }
  });

  test.each(['storage', 'workgroup'])('the widest vectors overlap the edges of %s memory', (space) => {
    const form = { ...SHAPES[0], scalar: u32, lanes: 64, gathers: false, validity: 'each', term: 0 };
    const exchange = (builder, operands, values) => {
      const old = emitRead(builder, form, operands);
      builder.perform('write', [...operands, ...values]);
      return old;
    };
    const model = (memory, offset, value) => [memory.readUInt32LE(offset), memory.writeUInt32LE(value, offset)][0];
    check(engine, form, space, exchange, model, true);
  });

  test.each(SHAPES)('broadcasts a read of $fields of $bytes bytes', (shape) => {
    for (const form of forms(shape, [1])) {
      const access = (builder, operands) =>
        emitRead(builder, form, operands).map((scalar) =>
          builder.extract(builder.splat(builder.bitcast(scalar, f32), 8), 6),
        );
      check(engine, form, 'storage', access, readModel(form), true);
    }
  });

  test.each(Object.keys(UPDATES))('updates with %s', (operation) => {
    for (const space of ['storage', 'workgroup']) {
      for (const scalar of operation === 'min' || operation === 'max' ? [u32, i32] : [u32]) {
        for (const form of forms({ ...SHAPES[0], scalar, expectsOld: operation === 'compareExchange' }, [1, 8])) {
          if (form.lanes > 1 && !form.gathers) continue;
          const type = lanesOf(scalar, form.lanes);
          const givesResults = operation !== 'store';
          const access = (builder, operands, [value]) => {
            const values = { load: [], compareExchange: [value, builder.read(type, VALUES, ROW)] }[operation] ?? [
              value,
            ];
            const old = builder.emit('update', givesResults ? type : voidType, [...operands, ...values], operation);
            return givesResults ? [old] : [];
          };
          const model = (memory, offset, ...values) => {
            const [old, ...rest] = [memory.readUInt32LE(offset), ...values].map((bits) =>
              scalar === i32 ? bits | 0 : bits,
            );
            memory.writeUInt32LE(UPDATES[operation](old, ...rest) >>> 0, offset);
            return old;
          };
          check(engine, form, space, access, model, givesResults);
        }
      }
    }
  });

  test.each(SHAPES)('touches nothing of an empty binding for $fields of $bytes bytes, $stride apart', (shape) => {
    for (const gathers of [false, true]) {
      const form = { scalar: u32, ...shape, lanes: 8, gathers, validity: 'each', term: 0 };
      const run = engine.compile(
        accessKernel(form, 'storage', (builder, operands) => emitRead(builder, form, operands)),
      );
      for (const offset of [0, 4]) {
        const values = randomWords(ROW);
        run([new Uint8Array(0), new Uint32Array(8).fill(offset), new Uint32Array(8), values]);
        expect([...values.subarray(0, 8)]).toEqual(tabulate(8, () => 0));
      }
    }
  });

  test.each([4, 100, 256, 260, 5000])('fills %i bytes with zeros, and no neighbour', (size) => {
    const [before, memory, after] = [4, size, 4].map((bytes) => new Memory('private', 'memory', bytes));
    const run = engine.compile(
      kernel((builder) => {
        builder.write(before, 0, word(1));
        builder.count(0, size, 4, (at) => builder.write(memory, at, word(2)));
        builder.write(after, 0, word(3));
        builder.perform('declare', [memory], true);
        builder.count(0, size, 4, (at) => builder.write(BUFFER, at, builder.read(u32, memory, at)));
        builder.write(BUFFER, size, builder.add(builder.read(u32, before, 0), builder.read(u32, after, 0)));
      }),
    );
    const buffer = randomWords(size / 4 + 1);
    run([buffer]);
    expect([...buffer]).toEqual([...tabulate(size / 4, () => 0), 4]);
  });
});
