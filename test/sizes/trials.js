/** Runs high-level IR with scalars of any size on every back end, and compares the results with the interpreter's. */
import { expect } from 'vitest';
import { KernelCompiler, lowerPipeline } from '../../src/compiler/kernel-compiler.ts';
import { createPipeline } from '../../src/compiler/shader.ts';
import { decodeFloat, encode, readBits, wrap, writeBits } from '../../src/ir/bits.ts';
import { parse } from '../../src/ir/text/parser.ts';
import { SCALARS } from '../../src/ir/types.ts';
import { verifyKernel, verifyModule } from '../../src/ir/verifier.ts';
import { seeded, tabulate } from '../backends/kernels.js';
import { BACK_ENDS, executed, interpreted, TARGETS } from '../random/agreement.js';

export const NUMBERS = Object.values(SCALARS).filter((type) => type.family !== 'bool');
export const ODD_SIZED = NUMBERS.filter((type) => type.bits !== 32);
export const WORKGROUP_SIZE = 32;

/** `SIZES_COUNT=8192 npx vitest run test/sizes` tries more values. */
export const COUNT = Number(process.env.SIZES_COUNT ?? 768);

const EFFORTS = {
  'wasm, optimised': 'full',
  'relaxed wasm, baseline': 'quick',
  'LLVM, quick': 'quick',
  'LLVM, 8 lanes': 'full',
};
const ENGINES = BACK_ENDS.filter(({ name }) => name in EFFORTS);
const ROOM = { slots: 18, slotBytes: 2 ** 18 * Math.ceil(COUNT / 768) };

/** Ties and near ties for each narrower float, which rounding twice would get wrong. */
const NEAR_TIES = [2n ** 60n + 2n ** 36n, 2n ** 60n + 2n ** 36n + 1n, -(2n ** 60n) - 2n ** 36n - 1n, 2n ** 53n + 1n];
const FLOATS = [
  0,
  0.5,
  1,
  2.5,
  1 + 2 ** -11 + 2 ** -40,
  128,
  65520,
  2 ** 31,
  2 ** 32 - 0.5,
  2 ** 63,
  2 ** 64,
  Infinity,
];

function edgesOf(type) {
  if (type.family === 'float') {
    const signalling = BigInt(encode(type, Infinity)) + 1n;
    return [
      ...FLOATS.flatMap((value) => [encode(type, value), encode(type, -value)]),
      wrap(type, 1),
      wrap(type, signalling),
    ];
  }
  const half = 2n ** BigInt(type.bits - 1);
  const edges = [0n, 1n, 2n, 3n, 7n, -1n, -2n, half, half - 1n, half + 1n, 2n ** 31n, 2n ** 32n - 1n, 2n ** 32n];
  return [...edges, -(2n ** 32n), ...NEAR_TIES].map((value) => wrap(type, value));
}

/** Over `position` 0 and 1, all pairs of edge values. Then come random ones of every magnitude. */
function inputOf(type, position) {
  const [edges, random] = [edgesOf(type), seeded(position + 1)];
  const pattern = () => wrap(type, (BigInt(random()) << 32n) | BigInt(random()));
  const view = new DataView(new ArrayBuffer((COUNT * type.bits) / 8));
  const bitsAt = (index) => {
    if (index < edges.length ** 2) return edges[Math.floor(index / edges.length ** position) % edges.length];
    if (type.family !== 'float') return wrap(type, BigInt(pattern()) >> BigInt(random(type.bits)));
    return random(4)
      ? encode(type, (random() - 2 ** 31 + random() / 2 ** 32) * 2 ** (random(type.bits + 8) - 36))
      : pattern();
  };
  for (let index = 0; index < COUNT; index++) writeBits(view, (index * type.bits) / 8, type, bitsAt(index));
  return ragged(new Uint8Array(view.buffer), type);
}

/** One element short, so that the last access is out of bounds and a narrow buffer ends inside a word. */
function ragged(bytes, type) {
  return bytes.slice(0, -type.bits / 8);
}

/**
 * `body` has the operands `%a`, `%b` and `%c` of `type`, the `u32` values `%n` (any), `%i` (the global id) and
 * `%local`, and the buffers `@a`, `@b` and `@c`. Each of `results` is `{ name, type, exact }`, and names a value that
 * it defines. Unless that is `exact`, one NaN is as good as another.
 */
export function expectAgreement(type, { declarations = '', uses = [], body, results }) {
  const inputs = [type, type, type, SCALARS.u32].map((each, position) => ({
    name: 'abcn'[position],
    type: each,
    bytes: inputOf(each, position),
  }));
  const outputs = [...new Set(results.map((result) => result.type))].map((each) => {
    const rows = results.filter((result) => result.type === each);
    return {
      name: `out_${each.name}`,
      type: each,
      rows,
      bytes: ragged(new Uint8Array((rows.length * COUNT * each.bits) / 8).fill(0xcd), each),
    };
  });
  const buffers = [...inputs, ...outputs];
  const module = parse(moduleText({ declarations, uses, body, inputs, outputs }));
  verifyModule(module);
  const pipeline = createPipeline(module, module.entryPoints[0]);
  const workgroups = [COUNT / WORKGROUP_SIZE, 1, 1];
  const expected = interpreted(lowerPipeline(pipeline), buffers, workgroups);
  const check = (found, label) =>
    outputs.forEach((output, index) =>
      expectSame(output, ...[expected, found].map((all) => all[inputs.length + index]), label),
    );

  const afterPass = (_, kernel) => verifyKernel(kernel);
  ENGINES.forEach((engine, index) => {
    const compiler = new KernelCompiler(pipeline, { math: 'strict', target: TARGETS[index], afterPass });
    const kernel = compiler.machine({ effort: EFFORTS[engine.name], aliased: false });
    check(executed(kernel, engine, buffers, workgroups, ROOM), engine.name);
    if (index === 0) check(interpreted(compiler.general, buffers, workgroups), 'interpreted in words');
  });
}

function moduleText({ declarations, uses, body, inputs, outputs }) {
  const buffers = [...inputs, ...outputs];
  const variables = buffers.map(
    ({ name, type }, binding) => `variable @${name}: ptr<storage, array<${type.name}>> (group: 0, binding: ${binding})`,
  );
  const loads = inputs.map(({ name }) => `%at_${name} = access @${name}, %i\n%${name} = load %at_${name}`);
  const stores = outputs.flatMap(({ name: buffer, rows }) =>
    rows.map(
      ({ name }, row) =>
        `%row_${name} = add %i, ${row * COUNT}u\n%at_${name} = access @${buffer}, %row_${name}\nstore %at_${name}, %${name}`,
    ),
  );
  return `${variables.join('\n')}
    input @id: vec3<u32> (builtin: global_invocation_id)
    input @local: u32 (builtin: local_invocation_index)
    ${declarations}
    fn @main() {
      %id = input(@id)
      %local = input(@local)
      %i = extract %id, 0u
      ${[...loads, body, ...stores].join('\n')}
      return
    }
    entry main @main compute size(${WORKGROUP_SIZE}u, 1u, 1u) uses(@id, @local, ${[...buffers.map(({ name }) => `@${name}`), ...uses]})`;
}

function expectSame({ type, rows }, expected, found, label) {
  const views = [expected, found].map((bytes) => new DataView(bytes.buffer));
  rows.forEach(({ name, exact }, row) => {
    const [wanted, got] = views.map((view) =>
      tabulate(row === rows.length - 1 ? COUNT - 1 : COUNT, (index) => {
        const bits = readBits(view, ((row * COUNT + index) * type.bits) / 8, type);
        return !exact && type.family === 'float' && Number.isNaN(decodeFloat(type, bits)) ? 'NaN' : bits;
      }),
    );
    const wrong = Math.max(
      0,
      wanted.findIndex((bits, index) => bits !== got[index]),
    );
    expect(got[wrong], `${label}: %${name} of invocation ${wrong}`).toBe(wanted[wrong]);
  });
}
