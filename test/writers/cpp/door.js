/** A door, as in `../meaning/suite.js`, that builds MSL or CUDA kernels with g++ and runs them on the CPU. */
import { execFile, execFileSync } from 'node:child_process';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { translate } from '../../../src/api/index.ts';
import { GXX_FLAGS, translationUnit } from './gxx.js';

/** What C++ leaves undefined about integers stops the program. */
const RUN_FLAGS = [
  '-fsanitize=signed-integer-overflow,shift,integer-divide-by-zero,float-cast-overflow',
  '-fsanitize-undefined-trap-on-error',
];

const triple = (type, component) => `${type}{${[...'xyz'].map(component)}}`;
const ids = (name) => (type) => triple(type, (axis) => `${name}.${axis}`);
const METAL_INPUTS = {
  thread_position_in_grid: (type) => triple(type, (axis) => `group.${axis} * size.${axis} + current->local.${axis}`),
  thread_position_in_threadgroup: ids('current->local'),
  threadgroup_position_in_grid: ids('group'),
  threadgroups_per_grid: ids('groups'),
  thread_index_in_threadgroup: () => 'current->index',
};

/** A buffer becomes a pointer by itself. For a reference, the parameter's type is needed. */
function callMetal(scope, name, code) {
  const [, parameters] = new RegExp(`kernel void ${name}\\(([^{]*)\\) \\{`).exec(code);
  const args = [...parameters.matchAll(/(\S) \w+ \[\[(\w+)(?:\((\d+)\))?\]\]/g)].map(([, last, attribute, index]) => {
    if (attribute !== 'buffer') return METAL_INPUTS[attribute]('metal::uint3');
    return last === '&' ? `Reference{buffers[${index}].bytes}` : `buffers[${index}]`;
  });
  return `${scope}::${name}(${args});`;
}

function callCuda(scope, name, _code, count) {
  const set = Object.entries({ threadIdx: 'current->local', blockIdx: 'group', blockDim: 'size', gridDim: 'groups' });
  const args = Array.from({ length: count }, (_, index) => `buffers[${index}]`);
  return `${set.map(([to, from]) => `${to} = ${ids(from)('')};`).join(' ')} ${scope}::shader::${name}(${args});`;
}

async function build(language, kernels, folder) {
  const rows = kernels.map(({ code, name, bindings }, index) => {
    const body = (language === 'msl' ? callMetal : callCuda)(`shader_${index}`, name, code, bindings.length);
    const size = /of (\d+) x (\d+) x (\d+)\./.exec(code).slice(1);
    return `{[] { ${body} }, {${size}}, ${/_barrier\(|__syncthreads/.test(code)}},`;
  });
  const main = `int main() {\nusing namespace launcher;\nconst Kernel kernels[] = {\n${rows.join('\n')}\n};\nreturn run(kernels);\n}`;
  const path = join(folder, language);
  await writeFile(
    `${path}.cpp`,
    `#include <launcher>\n${translationUnit(
      language,
      kernels.map(({ code }) => code),
    )}${main}`,
  );
  await promisify(execFile)('g++', [...GXX_FLAGS, ...RUN_FLAGS, `${path}.cpp`, '-o', path]);
  return path;
}

async function kernelOf(to, { source, entry, constants }) {
  const kernel = {};
  const onBindings = (bindings, { entryPoints }) =>
    Object.assign(kernel, { bindings, name: Object.values(entryPoints)[0] });
  const code = await translate(source, { to, entry, constants, onBindings });
  return { ...kernel, code };
}

function argumentsFor(bindings, buffers) {
  const arrayAt = ({ binding }) => buffers.find((buffer) => buffer.binding === binding).array;
  const sizeOf = (name) => arrayAt(bindings.find((each) => each.name === name).from).byteLength;
  const inOrder = bindings.toSorted((a, b) => a.to.binding - b.to.binding);
  return inOrder.map(({ from, sizesOf }) => (sizesOf ? Uint32Array.from(sizesOf, sizeOf) : arrayAt(from)));
}

function launch(program, index, [x, y = 1, z = 1], arrays) {
  const bytesOf = ({ buffer, byteOffset, byteLength }) => new Uint8Array(buffer, byteOffset, byteLength);
  const parts = [
    Uint32Array.of(index, x, y, z, arrays.length),
    ...arrays.flatMap((array) => [Uint32Array.of(array.byteLength), array]),
  ];
  let output = execFileSync(program, { input: Buffer.concat(parts.map(bytesOf)), maxBuffer: Infinity });
  for (const array of arrays) {
    bytesOf(array).set(output.subarray(0, array.byteLength));
    output = output.subarray(array.byteLength);
  }
}

/** It waits until it has been given `count` shaders, and builds them all as one program in `folder`. */
export function gxxDoor(language, count, folder) {
  const pending = [];
  let allGiven;
  const program = new Promise((resolve) => (allGiven = resolve)).then(async () =>
    build(language, await Promise.all(pending), folder),
  );
  return async (testCase) => {
    const index = pending.push(kernelOf(language, testCase)) - 1;
    if (pending.length === count) allGiven();
    const [{ bindings }, path] = await Promise.all([pending[index], program]);
    return (buffers, { workgroups }) => launch(path, index, workgroups, argumentsFor(bindings, buffers));
  };
}
