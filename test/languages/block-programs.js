/** GLSL programs that copy random nested types between blocks of random layouts. */
import fc from 'fast-check';
import { place, placeMembers, SCALARS } from './block-layouts.js';

export const INVOCATIONS = 5;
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
export const program = fc
  .record({
    types: fc.array(typeOfDepth(3), { minLength: 2, maxLength: 3 }),
    blocks: fc.tuple(...BLOCKS.map(() => block)),
  })
  .filter(({ types, blocks }) => placeBlock(types, blocks[0]).leaves.length <= MOST_SCALARS);

export function placeBlock(types, { rule, rowMajor }) {
  const members = types.map((element, index) => place({ element, length: INVOCATIONS }, rule, rowMajor[index]));
  return placeMembers(members, rule);
}

export function shaderFor({ types, blocks }) {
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

export function valueOf({ scalar }, index) {
  if (scalar === 'uint64_t') return (BigInt(index) << 40n) + 1n;
  return scalar === 'uint8_t' ? index % 199 : scalar.startsWith('int') ? -index - 1 : index + 1;
}

export function bytesOf({ size, leaves }) {
  const view = new DataView(new Uint8Array(size).fill(PADDING).buffer);
  for (const [index, leaf] of leaves.entries())
    view[`set${SCALARS[leaf.scalar][2]}`](leaf.offset, valueOf(leaf, index), true);
  return new Uint8Array(view.buffer);
}

export const blankOf = ({ size }) => new Uint8Array(size).fill(PADDING);
