/**
 * The outside tool for each target. `judge(outputs, options)` takes `{ path, code, stage, entry }` for each output, and
 * gives for each its first error, or `undefined` if it is accepted.
 */
import { spawnSync } from 'node:child_process';
import { checkWithGxx } from '../../../test/writers/cpp/gxx.js';
import { dawn } from './dawn.js';
import { glslang, STAGE_NAMES } from './glslang.js';

function firstError(command, args) {
  const { error, status, signal, stderr } = spawnSync(command, args, { encoding: 'utf8', maxBuffer: Infinity });
  if (error) throw error;
  return status === 0 ? undefined : (/error\b.*/.exec(stderr)?.[0] ?? `${command} ended with ${signal ?? status}`);
}

const eachBy = (command, argsFor) => (outputs) => outputs.map(({ path }) => firstError(command, argsFor(path)));

const GXX_BATCH = 40;

function gxx(language) {
  return (outputs) =>
    Array.from({ length: Math.ceil(outputs.length / GXX_BATCH) }, (_, batch) => {
      const sources = outputs.slice(batch * GXX_BATCH, (batch + 1) * GXX_BATCH).map(({ code }) => code);
      return checkWithGxx(language, sources);
    }).flat();
}

export const JUDGES = [
  { to: 'wgsl', tool: 'Dawn', extension: 'wgsl', judge: dawn },
  {
    to: 'spirv',
    tool: 'spirv-val',
    extension: 'spv',
    judge: eachBy('spirv-val', (path) => ['--target-env', 'vulkan1.1', path]),
  },
  { to: 'glsl', tool: 'glslang', extension: 'glsl', judge: glslang(({ stage }) => ['-S', STAGE_NAMES[stage]]) },
  {
    to: 'hlsl',
    tool: 'glslang',
    extension: 'hlsl',
    judge: glslang(({ stage, entry }) => ['-D', '-S', STAGE_NAMES[stage], '-e', entry]),
    reasonToSkip: ({ code }) => (/\b(float16_t|half)(\d(x\d)?)?\b/.test(code) ? 'glslang cannot read f16' : undefined),
  },
  { to: 'msl', tool: 'g++', extension: 'metal', judge: gxx('msl') },
  { to: 'cuda', tool: 'g++', extension: 'cu', judge: gxx('cuda') },
  {
    to: 'cuda',
    tool: 'nvcc',
    extension: 'cu',
    judge: eachBy('nvcc', (path) => ['-ptx', '-w', '-o', `${path}.ptx`, path]),
    /** It takes a second or more for each. */
    oneIn: 25,
    isInstalled: () => !spawnSync('nvcc', ['--version']).error,
  },
];
