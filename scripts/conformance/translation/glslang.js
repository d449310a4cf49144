/** `glslangValidator` as the judge of GLSL and HLSL. */
import { spawnSync } from 'node:child_process';
import { basename } from 'node:path';

export const STAGE_NAMES = { compute: 'comp', vertex: 'vert', fragment: 'frag' };
const MOST_FILES = 100;

function run(flags, paths) {
  const args = ['-V', '--target-env', 'vulkan1.1', ...flags, '-o', `${paths[0]}.spv`, ...paths];
  const { error, status, signal, stdout } = spawnSync('glslangValidator', args, {
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  if (error) throw error;
  return { status, signal, lines: stdout.split('\n') };
}

const isError = (line) => line.startsWith('ERROR');

function judgeAlone(flags, path) {
  const { status, signal, lines } = run(flags, [path]);
  if (status !== 0) return lines.find(isError) ?? `glslang ended with ${signal ?? status}`;
  return lines.find((line) => line.includes('Entry point not found'));
}

/** glslang names each file, lists its errors, and then fails to link them all, which is no fault of theirs. */
function judgeTogether(flags, paths) {
  if (paths.length === 1) return [judgeAlone(flags, paths[0])];
  const { signal, lines } = run(flags, paths);
  if (signal || !paths.every((path) => lines.includes(path))) {
    const half = paths.length >> 1;
    return [...judgeTogether(flags, paths.slice(0, half)), ...judgeTogether(flags, paths.slice(half))];
  }
  const problems = new Map();
  let current;
  for (const line of lines) {
    if (paths.includes(line)) current = line;
    else if (line.startsWith('ERROR: Linking')) break;
    else if (isError(line) && !problems.has(current)) problems.set(current, line.replace(current, basename(current)));
  }
  return paths.map((path) => problems.get(path));
}

/**
 * Starting glslang costs far more than a shader does, so outputs that take the same flags share a process. They are
 * then parsed and type-checked. With `link`, each has its own, and is also linked and turned into SPIR-V.
 */
export const glslang = (flagsFor) => (outputs, options) => {
  const groups = new Map();
  for (const output of outputs) {
    const key = flagsFor(output).join();
    (groups.get(key) ?? groups.set(key, []).get(key)).push(output);
  }
  const size = options.link ? 1 : MOST_FILES;
  const problems = new Map();
  for (const group of groups.values()) {
    while (group.length > 0) {
      const batch = group.splice(0, size);
      const paths = batch.map(({ path }) => path);
      judgeTogether(flagsFor(batch[0]), paths).forEach((problem, index) => problems.set(batch[index], problem));
    }
  }
  return outputs.map((output) => problems.get(output));
};
