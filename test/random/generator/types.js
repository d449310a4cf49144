/** WGSL's types. There is one object for each. */
const known = new Map();
const intern = (type) => known.get(type.name) ?? known.set(type.name, type).get(type.name);

export const [u32, i32, f32, f16, bool] = ['u32', 'i32', 'f32', 'f16', 'bool'].map((name) => ({
  kind: 'scalar',
  name,
}));

export const vector = (element, count) =>
  intern({ kind: 'vector', name: `vec${count}<${element.name}>`, element, count });
export const matrix = (columns, rows) =>
  intern({ kind: 'matrix', name: `mat${columns}x${rows}<f32>`, element: vector(f32, rows), count: columns });
export const array = (element, count) =>
  intern({ kind: 'array', name: `array<${element.name}${count ? `, ${count}` : ''}>`, element, count });
const struct = (name, members) => ({ kind: 'struct', name, members });

export const Pair = struct('Pair', { key: u32, weight: f32 });
export const Triple = struct('Triple', { first: i32, second: f32, third: u32 });
export const Body = struct('Body', { position: vector(f32, 3), tag: u32, cell: vector(i32, 2), mass: f32 });
export const Nest = struct('Nest', { pair: Pair, counts: array(u32, 3), flag: bool });
export const STRUCTS = [Pair, Triple, Body, Nest];

export const scalarOf = (type) => (type.element ? scalarOf(type.element) : type);
export const withScalar = (type, scalar) => (type.kind === 'vector' ? vector(scalar, type.count) : scalar);
export const isFloat = (type) => [f32, f16].includes(scalarOf(type));

export function contains(type, wanted) {
  if (type === wanted) return true;
  if (type.members) return Object.values(type.members).some((member) => contains(member, wanted));
  return type.element !== undefined && contains(type.element, wanted);
}

export function declareStruct({ name, members }) {
  const fields = Object.entries(members).map(([member, type]) => `${member}: ${type.name}`);
  return `struct ${name} { ${fields.join(', ')} }`;
}

export function randomNumberType({ random, features }) {
  return random.pick([u32, u32, u32, i32, i32, f32, features.half ? f16 : f32]);
}

export function randomType(scope) {
  const { random, features } = scope;
  const scalar = () => (random.chance(0.12) ? bool : randomNumberType(scope));
  return random.choose(
    [10, scalar],
    [features.composites && 3, () => vector(scalar(), random.between(2, 4))],
    [features.composites && 0.5, () => matrix(random.between(2, 3), random.between(2, 3))],
    [features.composites && 1, () => random.pick(STRUCTS)],
    [features.arrays && 2, () => array(scalar(), random.pick([1, 2, 3, 4, 8, 13, 70]))],
    [features.arrays && 0.7, () => array(random.pick([Pair, vector(f32, 3), array(i32, 2)]), random.between(2, 5))],
  );
}
