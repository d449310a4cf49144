/** Random nested types in random layouts, moved about by GLSL and checked byte for byte. */
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { compile } from '../../src/api/index.ts';
import { hasLlvm } from '../support/llvm.js';
import { hasSpirvTools, spirvOf } from '../support/spirv.js';
import { place, placeMembers, SCALARS } from './block-layouts.js';

const PROGRAMS = Number(process.env.HEDDLE_LAYOUT_PROGRAMS ?? 8);
const INVOCATIONS = 5;
const PADDING = 0xcd;
const MOST_SCALARS = 1000;
/** `source` is read. The others are written by whole members, by vectors and columns, and by scalars. */
const BLOCKS = ['source', 'wholes', 'vectors', 'scalars'];

const width = fc.integer({ min: 2, max: 4 });
const scalar = fc.constantFrom(...Object.keys(SCALARS));
const matrix = fc.record({ scalar: fc.constantFrom('float', 'float', 'double'), rows: width, columns: width });
const plain = fc.oneof(fc.record({ scalar }), fc.record({ scalar, rows: width }), matrix, matrix);

function typeOfDepth(depth) {
  if (depth === 0) return plain;
  const part = typeOfDepth(depth - 1);
  const array = fc.record({ element: part, length: fc.integer({ min: 1, max: 3 }) });
  return fc.oneof(plain, array, fc.record({ members: fc.array(part, { minLength: 1, maxLength: 3 }) }));
}

const block = fc.record({
  rule: fc.constantFrom('std140', 'std430', 'scalar'),
  rowMajor: fc.tuple(fc.boolean(), fc.boolean(), fc.boolean()),
});
/** Each member of a block is an array with an element for each invocation. */
const program = fc
  .record({
    types: fc.array(typeOfDepth(3), { minLength: 2, maxLength: 3 }),
    blocks: fc.tuple(...BLOCKS.map(() => block)),
  })
  .filter(({ types, blocks }) => placeBlock(types, blocks[0]).leaves.length <= MOST_SCALARS);

function placeBlock(types, { rule, rowMajor }) {
  const members = types.map((element, index) => place({ element, length: INVOCATIONS }, rule, rowMajor[index]));
  return placeMembers(members, rule);
}

function shaderFor({ types, blocks }) {
  const structs = [];
  const spell = ({ members, element, length, scalar, rows, columns }, lengths = '') => {
    if (element) return spell(element, `${lengths}[${length}]`);
    if (members) {
      const body = members.map((member, index) => `${spell(member)} m${index};`).join(' ');
      return `S${structs.push(`struct S${structs.length} { ${body} };`) - 1}${lengths}`;
    }
    return (rows ? `${SCALARS[scalar][1]}${columns ? `mat${columns}x` : 'vec'}${rows}` : scalar) + lengths;
  };
  const names = types.map((type) => spell(type, `[${INVOCATIONS}]`));
  const declarations = blocks.map(({ rule, rowMajor }, binding) => {
    const members = names.map((name, at) => `layout(${rowMajor[at] ? 'row' : 'column'}_major) ${name} m${at};`);
    return `layout(${rule}, binding = ${binding}) buffer B${binding} { ${members.join(' ')} } ${BLOCKS[binding]};`;
  });
  const copies = types.map((type, at) => `wholes.m${at}[id] = source.m${at}[id]; ${copyParts(type, `.m${at}[id]`)}`);
  return `#version 450
    #extension GL_EXT_scalar_block_layout : require
    #extension GL_EXT_shader_explicit_arithmetic_types : require
    layout(local_size_x = ${INVOCATIONS}) in;
    ${[...structs, ...declarations].join('\n')}
    void main() { uint id = gl_LocalInvocationID.x; ${copies.join('\n')} }`;
}

/** Every index differs from one invocation to the next. */
function copyParts({ members, element, length, scalar, rows, columns }, path) {
  if (members) return members.map((member, index) => copyParts(member, `${path}.m${index}`)).join(' ');
  if (!element && !rows) return `scalars${path} = source${path}; vectors${path} = source${path};`;
  const [count, counter] = [length ?? columns ?? rows, `i${path.length}`];
  const index = `[(${counter} + id) % ${count}]`;
  const loop = (body) => `for (uint ${counter} = 0; ${counter} < ${count}; ${counter}++) { ${body} }`;
  if (element || columns) return loop(copyParts(element ?? { scalar, rows }, path + index));
  return `vectors${path} = source${path}; ${loop(`scalars${path}${index} = source${path}${index};`)}`;
}

function valueOf({ scalar }, index) {
  if (scalar === 'uint64_t') return (BigInt(index) << 40n) + 1n;
  return scalar === 'uint8_t' ? index % 199 : scalar.startsWith('int') ? -index - 1 : index + 1;
}

function bytesOf({ size, leaves }) {
  const view = new DataView(new Uint8Array(size).fill(PADDING).buffer);
  for (const [index, leaf] of leaves.entries())
    view[`set${SCALARS[leaf.scalar][2]}`](leaf.offset, valueOf(leaf, index), true);
  return new Uint8Array(view.buffer);
}

function nestedValueOf({ leaves }) {
  const root = {};
  for (const [index, leaf] of leaves.entries()) {
    const holder = leaf.path
      .slice(0, -1)
      .reduce((part, step, at) => (part[step] ??= typeof leaf.path[at + 1] === 'string' ? {} : []), root);
    holder[leaf.path.at(-1)] = valueOf(leaf, index);
  }
  return root;
}

function reflectedOffset(layout, [step, ...rest]) {
  if (step === undefined) return 0;
  const member = layout.members?.find(({ name }) => name === step);
  return (member?.offset ?? step * layout.stride) + reflectedOffset(member ?? layout.element, rest);
}

async function check(words, placed, backend) {
  const compiled = await compile(words, { backend, effort: 'full', threads: 1, cache: false });
  for (const { binding, layout } of compiled.reflection.bindings) {
    const { leaves } = placed[binding];
    expect(leaves.map(({ path }) => reflectedOffset(layout, path))).toEqual(leaves.map(({ offset }) => offset));
  }
  const expected = placed.map(bytesOf);
  const blank = (index) => new Uint8Array(placed[index].size).fill(PADDING);
  const raw = { source: expected[0].slice(), wholes: blank(1), vectors: blank(2), scalars: blank(3) };
  await compiled.kernel().run(raw, { workgroups: 1 });
  expect(Object.values(raw).map(String)).toEqual(expected.map(String));

  const packed = { ...raw, source: nestedValueOf(placed[0]), wholes: blank(1) };
  const { outputs } = await compiled.kernel().run(packed, { workgroups: 1 });
  expect(String(packed.wholes)).toBe(String(expected[1]));
  expect(outputs.source).toEqual(packed.source);
}

describe.skipIf(!hasSpirvTools || !hasLlvm)('random blocks (needs glslang and libLLVM)', () => {
  test.each(fc.sample(program, { seed: 7, numRuns: PROGRAMS, unbiased: true }))('block %#', async (generated) => {
    const words = spirvOf(shaderFor(generated));
    const placed = generated.blocks.map((each) => placeBlock(generated.types, each));
    for (const backend of ['interpreter', 'wasm', 'llvm']) await check(words, placed, backend);
  });
});
