/** Loads from places that the data chooses, as in skinning and sparse products, which may run one invocation at a time. */
import { code, lines } from './code.js';
import { affine, boundTest } from './places.js';
import { times } from './random.js';
import { declare, observe } from './statements.js';
import { f32, u32, vector } from './types.js';

/** Mostly in range, so that the fast code runs. */
function chosenIndex(scope, buffer) {
  const link = code`links[${scope.random.chance(0.7) ? `flat + ${scope.random.between(0, 3)}u` : affine(scope)}]`;
  return scope.random.chance(0.5) ? code`(${link} % arrayLength(&${buffer}))` : link;
}

/** A `vec4<f32>` whose components lie side by side in memory, or nearly. */
function quad(scope) {
  const { random } = scope;
  const ofFloats = () => {
    const first = code`${chosenIndex(scope, 'weights')} * 4u`;
    const order = random.pick(['0123', '0123', '3210', '0122', '1234']);
    return code`vec4(${[...order].map((place) => code`weights[${first} + ${place}u], `)})`;
  };
  return random.choose(
    [3, () => code`quads[${chosenIndex(scope, 'quads')}]${random.pick(['', '', '.wzyx', '.xyzz'])}`],
    [2, () => code`bones[${chosenIndex(scope, 'bones')}][${random.between(0, 3)}]`],
    [1, () => code`quads[${chosenIndex(scope, 'quads')} * 2u + ${random.between(0, 2)}u]`],
    [1, ofFloats],
  );
}

function factor(scope) {
  return scope.random.choose(
    [2, () => code`weights[${affine(scope)}]`],
    [1, () => code`${quad(scope)}.${scope.random.pick('xyzw')}`],
    [1, () => '0.75'],
  );
}

function blend(scope, depth) {
  const { random } = scope;
  const part = () => blend(scope, depth - 1);
  const bone = () => code`bones[${chosenIndex(scope, 'bones')}] * ${factor(scope)}`;
  if (depth === 0) return quad(scope);
  return random
    .choose(
      [3, () => code`(${part()} ${random.pick('+-*/')} ${part()})`],
      [2, () => code`(${part()} * ${factor(scope)})`],
      [1, () => code`(${factor(scope)} - ${part()})`],
      [1, () => code`${random.pick(['abs', 'floor', '-'])}(${part()})`],
      [2, () => code`((${bone()} + ${bone()}) * ${part()})`],
      [2, () => code`(${part()} * (${bone()} + ${bone()}))`],
    )
    .or('quads[flat]');
}

export function skinning(scope) {
  const { random } = scope;
  const [first, ...others] = times(random.between(1, 3), () => blend(scope, random.between(1, 2)));
  const name = declare(scope, 'blend', vector(f32, 4), { writable: true, local: true });
  const steps = others.map((term) =>
    random.chance(0.3) ? code`if ${boundTest(scope)} { ${name} += ${term}; }` : code`${name} += ${term};`,
  );
  const looks = [...random.pick(['xyzw', 'xyz', 'yzw'])].map((component) => observe(`${name}.${component}`, f32));
  return code`var ${name} = ${first};\n${lines([...steps, ...looks])}`;
}

/** A row of a matrix in compressed form. Its ends come from the data, and may be the wrong way round. */
export function sparseRow(scope) {
  const { random } = scope;
  const [i, type] = [`i${scope.budget.names++}`, random.pick(['u32', 'u32', 'i32'])];
  const name = declare(scope, 'row', u32, { writable: true, local: true });
  const end = random.pick(['links[flat + 1u]', 'links[flat] + flat % 7u', 'links[flat] + settings.few']);
  const at = random.pick([i, i, i, `${i} + 1`, `${i} - 1`]);
  const term = random.pick([`links[links[${at}]]`, `links[${at}]`, `bitsOf(weights[${i}] * weights[links[${at}]])`]);
  return code`var ${name} = 0u;
    for (var ${i} = ${type}(links[flat]); ${i} ${random.pick(['<', '<', '<='])} ${type}(${end}); ${i}++) {
      ${name} = ${name} * 3u + ${term};
    }`;
}
