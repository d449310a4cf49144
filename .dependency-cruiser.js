/** The folders of src/. Each may import only from those before it. */
const ROOMS = [
  'base',
  'host',
  'ir',
  'values',
  'readers',
  'builtins',
  'analysis',
  'passes',
  'simd',
  'backends',
  'writers',
  'compiler',
  'runtime',
  'raster',
  'formats',
  'graph',
  'api',
  'webgpu',
  'cli',
];
const DOORS = ['api', 'webgpu', 'cli'];
const COMPILER_INSIDES = ['readers', 'builtins', 'analysis', 'passes', 'simd', 'backends', 'writers'];

const within = (rooms) => `^src/(${rooms.join('|')})/`;
const forbid = (name, from, to) => ({ name, severity: 'error', from, to });

export default {
  forbidden: [
    ...ROOMS.map((room, index) =>
      forbid(
        `layer-of-${room}`,
        { path: within([room]) },
        { path: '^src/', pathNot: within(ROOMS.slice(0, index + 1)) },
      ),
    ),
    forbid('unlisted-room', { path: '^src/', pathNot: within(ROOMS) }, {}),
    forbid('door-sees-insides', { path: within(DOORS) }, { path: within(COMPILER_INSIDES) }),
    // The builder writes what the graph reader reads, from the same table of nodes, and knows nothing else.
    forbid(
      'builder-sees-more',
      { path: within(['graph']) },
      { path: '^src/', pathNot: within(['graph', 'readers/graph']) },
    ),
    forbid('node-module', { path: '^src/', pathNot: within(['host', 'cli']) }, { dependencyTypes: ['core'] }),
    forbid('library-loads-formats', { path: within(['api', 'webgpu']) }, { path: within(['formats']) }),
    // Types may refer to each other across files; they are gone by the time that anything loads.
    forbid('cycle', {}, { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } }),
  ],
  options: { tsPreCompilationDeps: true, doNotFollow: { path: 'node_modules' } },
};
