/**
 * Where GLSL puts a block's scalars, by section 7.6.2.2 of the OpenGL 4.6 specification and by
 * GL_EXT_scalar_block_layout. It shares no code with Heddle.
 *
 * A type is `{ scalar }`, `{ scalar, rows }`, `{ scalar, rows, columns }`, `{ element, length }` or `{ members }`.
 */

/** Bytes, the prefix of GLSL's vector types, and the name in `DataView`'s methods. */
export const SCALARS = {
  float: [4, '', 'Float32'],
  double: [8, 'd', 'Float64'],
  int: [4, 'i', 'Int32'],
  uint: [4, 'u', 'Uint32'],
  uint8_t: [1, 'u8', 'Uint8'],
  int16_t: [2, 'i16', 'Int16'],
  uint64_t: [8, 'u64', 'BigUint64'],
};

const up = (value, multiple) => Math.ceil(value / multiple) * multiple;
const range = (length) => [...Array(length).keys()];
const under = (step, offset, leaves) =>
  leaves.map((leaf) => ({ ...leaf, path: [step, ...leaf.path], offset: offset + leaf.offset }));

/** Gives the `size`, the `align` and the `leaves`: each scalar's `path` and `offset`, in the order of the paths. */
export function place(type, rule, rowMajor) {
  if (type.members)
    return placeMembers(
      type.members.map((member) => place(member, rule, rowMajor)),
      rule,
    );
  if (type.element) return repeat(place(type.element, rule, rowMajor), type.length, rule);
  const { scalar, rows, columns } = type;
  const [bytes] = SCALARS[scalar];
  if (!rows) return { size: bytes, align: bytes, leaves: [{ path: [], offset: 0, scalar }] };
  if (!columns) {
    const leaves = range(rows).map((row) => ({ path: [row], offset: row * bytes, scalar }));
    return { size: rows * bytes, align: rule === 'scalar' ? bytes : bytes * (rows === 2 ? 2 : 4), leaves };
  }
  if (!rowMajor) return repeat(place({ scalar, rows }, rule), columns, rule);
  const byRows = repeat(place({ scalar, rows: columns }, rule), rows, rule);
  const leaves = byRows.leaves.map((leaf) => ({ ...leaf, path: leaf.path.toReversed() }));
  return { ...byRows, leaves: leaves.sort((a, b) => a.path[0] - b.path[0]) };
}

function repeat(element, length, rule) {
  const align = rule === 'std140' ? up(element.align, 16) : element.align;
  const stride = up(element.size, align);
  const leaves = range(length).flatMap((index) => under(index, index * stride, element.leaves));
  return { size: stride * (length - 1) + (rule === 'scalar' ? element.size : stride), align, leaves };
}

/** Members are called `m0`, `m1` and so on. */
export function placeMembers(members, rule) {
  const align = Math.max(rule === 'std140' ? 16 : 1, ...members.map((member) => member.align));
  let end = 0;
  const leaves = members.flatMap((member, index) => {
    const offset = up(end, member.align);
    end = offset + member.size;
    return under(`m${index}`, offset, member.leaves);
  });
  return { size: rule === 'scalar' ? end : up(end, align), align, leaves };
}
