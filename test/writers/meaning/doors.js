/** Doors that translate a shader, read the output back and run that. */
import { execFile } from 'node:child_process';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { compile, translate } from '../../../src/api/index.ts';

/** `stage` is glslang's name for it. With an `entry` the text is HLSL, and otherwise GLSL. */
export async function spirvOf(text, stage, entry) {
  const folder = await mkdtemp(join(tmpdir(), 'heddle-written-'));
  const language = entry ? ['-D', '--hlsl-dx-position-w', '-e', entry] : [];
  const flags = [
    ...language,
    ...(stage === 'comp' ? ['-Od'] : []),
    '--target-env',
    'vulkan1.1',
    '-S',
    stage,
    '-o',
    'shader.spv',
    'shader',
  ];
  try {
    await writeFile(join(folder, 'shader'), text);
    await promisify(execFile)('glslangValidator', flags, { cwd: folder }).catch((cause) => {
      throw new Error(cause.stdout, { cause });
    });
    return await readFile(join(folder, 'shader.spv'));
  } finally {
    await rm(folder, { recursive: true });
  }
}

/** The one binding that these targets add is HLSL's count of workgroups. */
function bufferFor({ from, to: { group, binding } }, buffers, { workgroups: [x, y = 1, z = 1] }) {
  if (from === 'added') return { group, binding, role: 'uniform', array: Uint32Array.of(x, y, z, 0) };
  return { ...buffers.find((buffer) => buffer.binding === from.binding), group, binding };
}

/** Gives the output, the name of its entry point, and a function that moves a run's buffers to their new places. */
export async function written(to, { source, entry, constants }) {
  let told;
  const onBindings = (bindings, names) => (told = { bindings, names });
  const code = await translate(source, { to, entry, constants, onBindings });
  return {
    code,
    entry: Object.values(told.names.entryPoints)[0],
    placed: (buffers, run) => told.bindings.map((binding) => bufferFor(binding, buffers, run)),
  };
}

export const roundTrip = (to) => async (testCase) => {
  const { code, entry, placed } = await written(to, testCase);
  const [source, language] = to === 'hlsl' ? [await spirvOf(code, 'comp', entry), 'spirv'] : [code, to];
  const kernel = (await compile(source, { language, backend: 'wasm', effort: 'quick', cache: false })).kernel();
  return (buffers, run) => {
    const bound = placed(buffers, run).map(({ group, binding, array }) => [
      `${group}:${binding}`,
      new Uint8Array(array.buffer),
    ]);
    return kernel.run(Object.fromEntries(bound), { workgroups: run.workgroups });
  };
};
