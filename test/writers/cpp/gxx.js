/** MSL and CUDA as C++ that g++ takes with the headers in `include/`. Only what a header cannot supply is rewritten. */
import { spawnSync } from 'node:child_process';

export const hasGxx = !spawnSync('g++', ['--version']).error;

export const GXX_FLAGS = [
  '-std=c++17',
  '-Wno-attributes',
  '-Wno-literal-suffix',
  '-Werror=return-type',
  '-Werror=narrowing',
  '-I',
  'test/writers/cpp/include',
];

/** g++ passes over attributes, so those that the specification has are listed. */
const METAL_ATTRIBUTE = new RegExp(
  `^(${[
    '(buffer|texture|sampler|attribute|color|index|function_constant|max_total_threads_per_threadgroup)\\(\\d+\\)',
    'user\\(\\w+\\)|depth\\((any|greater|less)\\)|(center|centroid|sample)_(no_)?perspective|flat|invariant|stage_in',
    'thread_position_in_(grid|threadgroup)|thread_index_in_(thread|simd)group|threadgroup(_position_in|s_per)_grid',
    'threads_per_simdgroup|simdgroup(_index_in|s_per)_threadgroup|(vertex|instance|sample)_id|base_(vertex|instance)',
    'position|point_size|point_coord|front_facing|sample_mask|clip_distance|early_fragment_tests',
  ].join('|')})$`,
);

function checkedAttributes(_, list) {
  const unknown = list.split(', ').find((attribute) => !METAL_ATTRIBUTE.test(attribute));
  return unknown ? `\n#error unknown attribute ${unknown}\n` : '';
}

function fromMetal(code) {
  const isMember = (name) => new RegExp(`^  [\\w<>, ]+ ${name}( \\[\\[.*)?;$`, 'm').test(code);
  const swizzle = (whole, name) =>
    isMember(name) ? whole : `.swizzle<${[...name].map((axis) => 'xyzw'.indexOf(axis))}>()`;
  return code
    .replace('#include <metal_stdlib>', '')
    .replace(/\.([xyzw]{2,4})\b/g, swizzle)
    .replace(/ \[\[function_constant.*?\]\]/g, '$& = {}')
    .replace(/\[\[(.*?)\]\]/g, checkedAttributes)
    .replace(/^ {2}threadgroup (?=.*;$)/gm, '  static ');
}

function fromCuda(code) {
  const convert = (_, instruction, to, from) => `ptx_${instruction.replaceAll('.', '_')}(${to}, ${from})`;
  return code
    .replace(/asm\("(\S+) %0, %1;" : "=\w"\((\w+)\) : "\w"\((\w+)\)\)/g, convert)
    .replaceAll('extern "C" ', '');
}

const LANGUAGES = {
  msl: { header: 'metal_stdlib', rewrite: fromMetal },
  cuda: { header: 'cuda_builtins', rewrite: fromCuda },
};

/** Reading the header takes longer than most shaders do, so many share a unit, each in the namespace `shader_N`. */
export function translationUnit(language, sources) {
  const { header, rewrite } = LANGUAGES[language];
  const parts = sources.map(
    (code, index) => `namespace shader_${index} {\n#line 1 "shader_${index}"\n${rewrite(code)}}\n`,
  );
  return `#include <${header}>\n${parts.join('')}`;
}

/** Gives the first error of each source, or `undefined`. */
export function checkWithGxx(language, sources) {
  if (sources.length === 0) return [];
  const input = translationUnit(language, sources);
  const { error, status, stderr } = spawnSync('g++', [...GXX_FLAGS, '-fsyntax-only', '-x', 'c++', '-'], {
    input,
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  if (error) throw error;
  if (status === 0) return sources.map(() => undefined);
  if (sources.length === 1) return [/error\b.*/.exec(stderr)?.[0] ?? `g++ ended with ${status}`];
  // An error may hide another, so those that are named are checked alone, and the rest again.
  const isNamed = (index) => stderr.includes(`shader_${index}:`) || !stderr.includes('shader_');
  const rest = checkWithGxx(
    language,
    sources.filter((_, index) => !isNamed(index)),
  );
  return sources.map((code, index) => (isNamed(index) ? checkWithGxx(language, [code])[0] : rest.shift()));
}
