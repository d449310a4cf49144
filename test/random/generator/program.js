/**
 * A random compute shader with its dispatch and data. It has no race and no endless loop, so it has one right result.
 * Each program uses only some of the features, which keeps it small enough to meet the optimisations as well.
 */
import { code, commas, lines } from './code.js';
import { expression } from './expressions.js';
import { Globals } from './globals.js';
import { named, partOf } from './places.js';
import { Random, times } from './random.js';
import { observe, statements } from './statements.js';
import { bool, contains, declareStruct, f16, f32, i32, randomType, STRUCTS, u32 } from './types.js';

const FEATURE_CHANCES = {
  loops: 0.8,
  switches: 0.4,
  helpers: 0.4,
  composites: 0.5,
  arrays: 0.4,
  barriers: 0.35,
  atomics: 0.25,
  subgroups: 0.2,
  half: 0.15,
  idioms: 0.55,
  realCalls: 0.08,
  scattered: 0.25,
  unrolling: 0.12,
  pointers: 0.25,
  rareBuiltins: 0.2,
};

const SIZES = '1 1 2 3 4 7 8 12 16 16 24 32 33 64 64 8x8 4x4 16x2 5x3 1x8 20x2 2x2x2 3x2x3 8x1x2 1x1x5'.split(' ');
const LARGE_SIZES = ['128', '256', '16x16', '100'];

const BITS_OF = 'fn bitsOf(x: f32) -> u32 { return select(bitcast<u32>(x), 0x7fc00000u, x != x); }';

/** A call this deep, which never runs, makes a kernel too large to inline whole. Its larger helpers then stay calls. */
const BALLAST_DEPTH = 13;

/** `doubling0` to `doubling${depth}`, of which each calls the one before it twice. */
function doublingCalls(depth) {
  const bodyOf = (level) => (level === 0 ? 'x * x + 1u' : `doubling${level - 1}(doubling${level - 1}(x)) + 1u`);
  return times(depth + 1, (level) => `fn doubling${level}(x: u32) -> u32 { return ${bodyOf(level)}; }`).join('\n');
}

/** Gives `{ source, workgroups, buffers }`. `source` is a tree for the reducer, whose text is WGSL. */
export function randomProgram(seed) {
  const random = new Random(seed);
  const features = Object.fromEntries(
    Object.entries(FEATURE_CHANCES).map(([name, odds]) => [name, random.chance(odds)]),
  );
  const grid = randomGrid(random, features.idioms && random.chance(0.5));
  const scope = {
    random,
    features,
    helpers: [],
    budget: { names: 0 },
    depth: random.between(1, 3),
    nesting: 0,
    trips: 1,
  };
  const globals = new Globals(scope, grid);
  scope.shared = globals;
  scope.variables = [...globals.variables, ...['local', 'flat'].map((name) => named(name, u32, { steps: true }))];
  const helpers = times(features.helpers || features.realCalls ? random.between(1, 3) : 0, () => helper(scope));
  const source = lines([
    'enable f16;',
    'enable subgroups;',
    'diagnostic(off, subgroup_uniformity);',
    `const SIZE = ${grid.size}u;`,
    'var<private> boardStart: u32;',
    ...STRUCTS.map(declareStruct),
    ...globals.declarations,
    BITS_OF,
    ...helpers,
    ...(features.realCalls ? [doublingCalls(BALLAST_DEPTH)] : []),
    entryPoint(scope, grid),
  ]);
  return { source, workgroups: grid.workgroups, buffers: globals.buffers };
}

function randomGrid(random, isLarge) {
  const [x, y = 1, z = 1] = random
    .pick(isLarge && random.chance(0.4) ? LARGE_SIZES : SIZES)
    .split('x')
    .map(Number);
  const size = x * y * z;
  const most = Math.floor((isLarge ? 600 : 200) / size);
  const rows = random.chance(y > 1 ? 0.7 : 0.2) ? random.between(1, Math.min(3, most)) : 1;
  const layers = random.chance(z > 1 ? 0.6 : 0.1) && rows * 2 <= most ? 2 : 1;
  const workgroups = [random.between(1, Math.floor(most / rows / layers)), rows, layers];
  const total = size * workgroups[0] * rows * layers;
  return { shape: [x, y, z], size, workgroups, total, width: x * workgroups[0], height: y * rows };
}

function helper(outer) {
  const { random, features, helpers } = outer;
  const described = {
    name: `helper${helpers.length}`,
    parameters: times(random.between(0, 2), () => randomType(outer)),
    pointee: random.chance(0.4) ? randomType(outer) : undefined,
    result: random.chance(0.8) ? random.pick([u32, f32, bool, randomType(outer)]) : undefined,
    synchronises: features.barriers && random.chance(0.3),
    trips: features.loops ? 10 : 2,
  };
  const { name, parameters, pointee, result, synchronises } = described;
  const variables = [...outer.variables, ...parameters.map((type, at) => named(`given${at}`, type))];
  if (pointee) variables.push(named('(*pointer)', pointee, { writable: true, local: true }));
  const leave = (scope) => (result ? code`return ${expression(scope, result)};` : 'return;');
  const jumps = { return: synchronises ? 'together' : 'freely' };
  const scope = { ...outer, variables, leave, jumps, together: synchronises, trips: 10 };
  scope.budget.statements = random.between(features.realCalls ? 6 : 1, 10);
  const signature = [
    'flat: u32, local: u32',
    ...parameters.map((type, at) => `given${at}: ${type.name}`),
    ...(pointee ? [`pointer: ptr<function, ${pointee.name}>`] : []),
  ];
  const text = code`fn ${name}(${commas(signature)})${result ? ` -> ${result.name}` : ''} {
    ${statements(scope, features.realCalls ? 6 : random.between(1, 4))}${leave(scope)}
  }`;
  helpers.push(described);
  return text;
}

const BUILTINS = `@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_id) place: vec3u, \
@builtin(local_invocation_index) index: u32, @builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u`;

const GROUP_NUMBER = '(group.x + groups.x * (group.y + groups.y * group.z))';

/** `flat` numbers the invocations of the dispatch, and `local` those of the workgroup. */
function entryPoint(outer, { shape, size, total, width }) {
  const { random, features, budget } = outer;
  const ids = ['id.x', 'id.y', 'place.x', 'place.y', 'id.z'].slice(0, random.between(1, 5));
  const variables = [
    named('group.x', u32, { steps: true, uniform: true }),
    ...(features.subgroups ? [named('lane', u32, { steps: true })] : []),
    ...ids.map((name) => named(name, u32, { steps: true })),
    ...outer.variables,
  ];
  const leave = () => (random.chance(0.7) ? 'hashes[flat] = hash; return;' : 'return;');
  const jumps = { return: features.barriers ? 'together' : 'freely' };
  const scope = { ...outer, variables, leave, jumps, together: features.barriers };
  const flat = random.choose(
    [total === width && 5, () => 'id.x'],
    [2, () => 'id.x + settings.width * (id.y + settings.height * id.z)'],
    [1, () => `id.x + groups.x * ${shape[0]}u * (id.y + groups.y * ${shape[1]}u * id.z)`],
    [1, () => `${GROUP_NUMBER} * SIZE + index`],
  );
  const rowMajor = size === shape[0] ? 'place.x' : `(place.z * ${shape[1]}u + place.y) * ${shape[0]}u + place.x`;
  const local = random.pick(['index', rowMajor]);
  const guard = random.pick([
    'flat >= settings.count',
    'flat >= arrayLength(&output0)',
    'id.x + 2u >= settings.width || id.y == 1u',
  ]);
  const guards = random.chance(0.6) ? [`if ${guard} { return; }`] : [];
  budget.statements = random.pick(features.idioms ? [3, 5, 8] : [3, 6, 12, 25]);
  const main = statements(scope, features.idioms ? random.between(1, 3) : random.between(2, 7));
  const last = statements({ ...scope, together: false, jumps: { return: 'freely' } }, random.between(0, 2));
  return code`@compute @workgroup_size(${shape.join(', ')})
    fn main(${BUILTINS}${features.subgroups ? ', @builtin(subgroup_invocation_id) lane: u32' : ''}) {
      let flat = ${flat};
      let local = ${local};
      ${outer.shared.buffers.has('board') ? `boardStart = ${GROUP_NUMBER} * SIZE;` : ''}
      ${lines(features.barriers ? [] : guards)}${main}${lines(features.barriers ? guards : [])}${last}${lines(lastLooks(scope))}
      ${lines(features.realCalls ? [`if settings.total == 0u { hash = doubling${BALLAST_DEPTH}(hash); }`] : [])}
      hashes[flat] = hash;
    }`;
}

/** Observes a scalar of each variable, so that the work on it is not dead. */
function lastLooks(scope) {
  const computed = scope.variables.filter((variable) => !variable.uniform && !variable.steps);
  return computed.map((variable) => {
    const type = scope.random.pick([u32, i32, f32, f16, bool].filter((scalar) => contains(variable.type, scalar)));
    return observe(partOf({ ...scope, depth: 0 }, variable, type), type);
  });
}
