/** Runs the AmberScript and VkScript files that are in GLSL or SPIR-V and use only buffers. */
import { compile } from '../../src/api/index.ts';
import { commandsOf, DataBuffer, dataType } from './amber-data.js';
import { spirvOf } from './glsl.js';
import { assemble, optimise } from './spirv-tools.js';

const PUSH = 'push constants';
const SHADER = /^SHADER compute (\S+) (\S+)(?: TARGET_ENV (\S+))?\n([^]*?)^END$/gm;
const BUFFER = /^BUFFER (\S+) DATA_TYPE (\S+)\s+(?:DATA\s([^]*?)\bEND|SIZE (\d+) FILL (\S+))/gm;
const OPTIMISATION = /^\s*SHADER_OPTIMIZATION (\S+)\n([^]*?)^\s*END$/gm;

/**
 * `viewOf(key, size)` gives the bytes for `set:binding` or the push constants, whose block has that size. Scripts may
 * bind what their shader does not declare.
 */
async function dispatch({ bytes, entry = 'main', constants }, viewOf, counts) {
  const program = await compile(bytes, { constants, cache: false });
  const declared = program.reflection.bindings.map(({ name, kind, group, binding, element, layout }) => {
    const point = `${group}:${binding}${element === undefined ? '' : `[${element}]`}`;
    return kind === 'push-constants' ? [name, viewOf(PUSH, layout.size)] : [point, viewOf(point, layout.size)];
  });
  await program.kernel(entry).run(Object.fromEntries(declared), { workgroups: counts.map(Number) });
}

export async function checkVkScript(text, name) {
  const sections = new Map(
    [...text.matchAll(/^\[(.+)\]\n([^]*?)(?=^\[|$(?![^]))/gm)].map(([, title, body]) => [title, body]),
  );
  const glsl = sections.get('compute shader');
  const shader = {
    bytes: glsl ? await spirvOf(glsl, name, 'compute') : assemble(sections.get('compute shader spirv')),
  };
  const buffers = new Map();
  const buffer = (key) => buffers.get(key) ?? buffers.set(key, new DataBuffer()).get(key);
  const write = (key, [type, offset, ...values], rules) =>
    buffer(key).write(dataType(type, rules), Number(offset), values);
  // Vulkan lets a buffer be shorter than its block, and Heddle does not.
  const viewOf = (key, size) => buffers.get(key)?.reserve(size);
  let tolerance;
  for (const [command, first, second, ...rest] of commandsOf(sections.get('test'))) {
    if (command === 'ssbo' && second === 'subdata') write(first, rest);
    else if (command === 'ssbo') buffer(first).reserve(Number(second));
    else if (command === 'uniform' && first === 'ubo') write(second, rest, { std140: true });
    else if (command === 'uniform') write(PUSH, [first, second, ...rest]);
    else if (command === 'tolerance') tolerance = first;
    else if (command === 'compute' && first === 'entrypoint') shader.entry = second;
    else if (command === 'compute') await dispatch(shader, viewOf, [first, second, ...rest]);
    else if (command === 'probe') {
      const [key, offset, comparison, ...values] = rest;
      if (comparison !== '==' && comparison !== '~=') throw new Error(`unknown comparison ${comparison}`);
      buffer(key).expect(dataType(second), Number(offset), values, comparison === '==' ? '0' : tolerance);
    } else throw new Error(`unknown command ${command}`);
  }
  return 'gave the expected values';
}

/** The words after a keyword, up to the next keyword. */
function after(words, keyword) {
  const rest = words.includes(keyword) ? words.slice(words.indexOf(keyword) + 1) : [];
  const end = rest.findIndex((word) => /^[A-Z]/.test(word));
  return end < 0 ? rest : rest.slice(0, end);
}

class AmberScript {
  shaders = new Map();
  buffers = new Map();
  pipelines = new Map();
  #pipeline;
  #repeats = 1;

  /** Takes in what spans several lines, and gives the rest. */
  async declare(text, file) {
    for (const [, name, language, target, source] of text.matchAll(SHADER))
      this.shaders.set(name, language === 'GLSL' ? await spirvOf(source, file, 'compute') : assemble(source, target));
    const rest = text.replace(SHADER, '').replace(/#.*/g, '');
    for (const [, name, passes] of rest.matchAll(OPTIMISATION))
      this.shaders.set(name, optimise(this.shaders.get(name), commandsOf(passes).flat()));
    for (const [, name, typeName, data, size, fill] of rest.matchAll(BUFFER)) {
      const [type, buffer] = [dataType(typeName), new DataBuffer()];
      buffer.write(type, 0, data ? commandsOf(data).flat() : Array(size * type.columns * type.rows).fill(fill));
      this.buffers.set(name, { type, buffer });
    }
    return rest.replace(OPTIMISATION, '').replace(BUFFER, '');
  }

  async execute([command, ...words]) {
    if (command === 'PIPELINE') this.pipelines.set(words[1], (this.#pipeline = { views: new Map() }));
    else if (command === 'ATTACH') this.#attach(words);
    else if (command === 'BIND') this.#bind(words);
    else if (command === 'REPEAT') this.#repeats = Number(words[0]);
    else if (command === 'END') this.#repeats = 1;
    else if (command === 'EXPECT') this.#expect(words);
    else if (command === 'RUN') {
      const [name, ...counts] = words.slice(-4);
      const { shader, views } = this.pipelines.get(name);
      for (let turn = 0; turn < this.#repeats; turn++) await dispatch(shader, (key) => views.get(key), counts);
    } else if (!/^(DEVICE|INSTANCE)_/.test(command)) throw new Error(`unknown command ${command}`);
  }

  #attach([name, ...words]) {
    const constants = words.flatMap((word, at) =>
      word === 'SPECIALIZE' ? [[words[at + 1], Number(words[at + 4])]] : [],
    );
    const [entry] = after(words, 'ENTRY_POINT');
    this.#pipeline.shader = { bytes: this.shaders.get(name), entry, constants: Object.fromEntries(constants) };
  }

  #bind(words) {
    const [kind] = words;
    const point = words.includes('push_constant')
      ? PUSH
      : `${after(words, 'DESCRIPTOR_SET')}:${after(words, 'BINDING')}`;
    for (const [element, name] of after(words, kind).entries()) {
      const numberAfter = (keyword, otherwise) => Number(after(words, keyword)[element] ?? otherwise);
      const start = numberAfter('OFFSET', 0) + numberAfter('DESCRIPTOR_OFFSET', 0);
      const view = this.buffers
        .get(name)
        .buffer.bytes.subarray(start, start + numberAfter('DESCRIPTOR_RANGE', Infinity));
      this.#pipeline.views.set(kind === 'BUFFER_ARRAY' ? `${point}[${element}]` : point, view);
    }
  }

  #expect([name, ...words]) {
    const { type, buffer } = this.buffers.get(name);
    const [other] = after(words, 'EQ_BUFFER');
    if (!other) buffer.expect(type, Number(after(words, 'IDX')), after(words, 'EQ'), ...after(words, 'TOLERANCE'));
    else if (Buffer.compare(buffer.bytes, this.buffers.get(other).buffer.bytes) !== 0)
      throw new Error(`${name} differs from ${other}`);
  }
}

export async function checkAmberScript(text, name) {
  if (/^SHADER .* OPENCL-C/m.test(text)) return { skipped: 'OpenCL C' };
  if (/^IMAGE |_texel_buffer /m.test(text)) return { skipped: 'images or texel buffers' };
  const script = new AmberScript();
  for (const command of commandsOf(await script.declare(text, name))) await script.execute(command);
  return 'gave the expected values';
}
