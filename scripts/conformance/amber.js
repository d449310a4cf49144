/** Runs the compute scripts of AmberScript and VkScript. */
import { compile } from '../../src/api/index.ts';
import { commandsOf, DataBuffer, dataType } from './amber-data.js';
import { extentOf, samplerOf, texelType, textureOf } from './amber-images.js';
import { spirvOf } from './glsl.js';
import { assemble, optimise } from './spirv-tools.js';

const PUSH = 'push constants';
const SHADER = /^SHADER compute (\S+) (\S+)(?: TARGET_ENV (\S+))?\n([^]*?)^END$/gm;
const BUFFER = /^(?:BUFFER|IMAGE) (\S+)\s+((?:DATA_TYPE|FORMAT) .*?)(?:\s+DATA\s([^]*?)\bEND|$)/gm;
const CLSPV_OPTIONS = /^\s*COMPILE_OPTIONS [^]*?^\s*END$/gm;
const OPTIMISATION = /^\s*SHADER_OPTIMIZATION (\S+)\n([^]*?)^\s*END$/gm;

/**
 * `valueOf(key, binding)` gives what is bound to `set:binding` or to the push constants. Scripts may bind what their
 * shader does not declare.
 */
async function dispatch({ bytes, entry = 'main', constants }, valueOf, counts) {
  const program = await compile(bytes, { constants, cache: false });
  const declared = program.reflection.bindings.map((reflected) => {
    const { name, kind, group, binding, element } = reflected;
    const point = `${group}:${binding}${element === undefined ? '' : `[${element}]`}`;
    return kind === 'push-constants' ? [name, valueOf(PUSH, reflected)] : [point, valueOf(point, reflected)];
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
  const viewOf = (key, { layout }) => buffers.get(key)?.reserve(layout.size);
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

const optionsIn = (words) => (keyword) => after(words, keyword)[0];

/** The values of a `BUFFER` or an `IMAGE`, which has `count` of them unless it lists them. */
function initialValues(option, count, data) {
  if (data) return commandsOf(data).flat();
  const [first, step] = [option('FILL') ?? option('SERIES_FROM') ?? 0, option('INC_BY') ?? 0].map(Number);
  return Array.from({ length: count }, (_, index) => first + index * step);
}

/** Amber runs OpenCL through clspv, whose first three specialisation constants are the local size. */
async function enqueue({ source, entry, constants }, values, counts) {
  const program = await compile(source, { language: 'opencl', cache: false });
  const declared = program.reflection.entryPoints.find(({ name }) => name === entry).arguments;
  const local = [0, 1, 2].map((id) => constants[id] ?? 1);
  const given = declared.map(({ name, kind }, at) => (values.get(name) ?? values.get(`0:${at}`))(kind));
  await program.kernel(entry).run(given, { global: counts.map((count, axis) => count * local[axis]), local });
}

class AmberScript {
  shaders = new Map();
  buffers = new Map();
  samplers = new Map();
  pipelines = new Map();
  #pipeline;
  #repeats = 1;

  /** Takes in what spans several lines, and gives the rest. */
  async declare(text, file) {
    for (const [, name, language, target, source] of text.matchAll(SHADER)) {
      const read = async () => (language === 'GLSL' ? spirvOf(source, file, 'compute') : assemble(source, target));
      this.shaders.set(name, language === 'OPENCL-C' ? { source } : { bytes: await read() });
    }
    const rest = text
      .replace(SHADER, '')
      .replace(/#.*/g, '')
      .replace(/\\\s*\n/g, ' ');
    for (const [, name, passes] of rest.matchAll(OPTIMISATION))
      this.shaders.set(name, { bytes: optimise(this.shaders.get(name).bytes, commandsOf(passes).flat()) });
    for (const [, name, header, data] of rest.matchAll(BUFFER)) this.#declareBuffer(name, header.split(/\s+/), data);
    return rest.replace(OPTIMISATION, '').replace(CLSPV_OPTIONS, '').replace(BUFFER, '');
  }

  #declareBuffer(name, [, typeName, ...words], data) {
    const [type, option, buffer] = [texelType(typeName), optionsIn(words), new DataBuffer()];
    const extent = extentOf(option);
    const elements = extent ? Object.values(extent).reduce((a, b) => a * b) : option('SIZE');
    buffer.write(type, 0, initialValues(option, elements * type.columns * type.rows, data));
    this.buffers.set(name, { type, buffer, extent });
  }

  async execute([command, ...words]) {
    if (command === 'PIPELINE') this.#begin(words[1], {});
    else if (command === 'DERIVE_PIPELINE') this.#begin(words[0], this.pipelines.get(words[2]));
    else if (command === 'SAMPLER') this.samplers.set(words[0], optionsIn(words));
    else if (command === 'ATTACH') this.#attach(words);
    else if (command === 'BIND') this.#bind(words);
    else if (command === 'SET') this.#pipeline.values.set(words[2], () => Number(words.at(-1)));
    else if (command === 'REPEAT') this.#repeats = Number(words[0]);
    else if (command === 'END') this.#repeats = 1;
    else if (command === 'EXPECT') this.#expect(words);
    else if (command === 'RUN') for (let turn = 0; turn < this.#repeats; turn++) await this.#run(words.slice(-4));
    else if (!/^(DEVICE|INSTANCE)_/.test(command)) throw new Error(`unknown command ${command}`);
  }

  /** Each of a pipeline's `values` is a function of the kind of binding that the shader declares. */
  #begin(name, { shader, values }) {
    this.pipelines.set(name, (this.#pipeline = { shader, values: new Map(values) }));
  }

  #run([name, ...counts]) {
    const { shader, values } = this.pipelines.get(name);
    if (shader.source) return enqueue(shader, values, counts);
    const valueOf = (key, { kind, type }) =>
      /^array<(texture|sampler)/.test(type)
        ? [...values].flatMap(([other, value]) => (other.startsWith(`${key}[`) ? value(kind) : []))
        : values.get(key)?.(kind);
    return dispatch(shader, valueOf, counts);
  }

  #attach([name, ...words]) {
    const constants = words.flatMap((word, at) =>
      word === 'SPECIALIZE' ? [[words[at + 1], Number(words[at + 4])]] : [],
    );
    const [entry] = after(words, 'ENTRY_POINT');
    this.#pipeline.shader = { ...this.shaders.get(name), entry, constants: Object.fromEntries(constants) };
  }

  #bind(words) {
    const [kind] = words;
    const option = optionsIn(words);
    const slot = `${option('DESCRIPTOR_SET') ?? 0}:${option('BINDING') ?? option('ARG_NUMBER')}`;
    const point = words.includes('push_constant') ? PUSH : (option('ARG_NAME') ?? slot);
    for (const [element, name] of after(words, kind).entries()) {
      const numberAfter = (keyword, otherwise) => Number(after(words, keyword)[element] ?? otherwise);
      const start = numberAfter('OFFSET', 0) + numberAfter('DESCRIPTOR_OFFSET', 0);
      const value = kind.startsWith('SAMPLER')
        ? () => samplerOf(this.samplers.get(name), words.includes('KERNEL'))
        : this.#viewOf(name, start, start + numberAfter('DESCRIPTOR_RANGE', Infinity));
      this.#pipeline.values.set(kind.endsWith('_ARRAY') ? `${point}[${element}]` : point, value);
    }
  }

  #viewOf(name, start, end) {
    const declared = this.buffers.get(name);
    const bytes = declared.buffer.bytes.subarray(start, end);
    return (kind) => (/texture|image/.test(kind) ? textureOf(declared, bytes) : bytes);
  }

  #expect([name, ...words]) {
    const { type, buffer, extent } = this.buffers.get(name);
    const [other] = after(words, 'EQ_BUFFER');
    if (words.includes('EQ_RGBA')) {
      const [[x, y], [width, height]] = ['IDX', 'SIZE'].map((keyword) => after(words, keyword).map(Number));
      const row = Array(width).fill(after(words, 'EQ_RGBA')).flat();
      for (let down = 0; down < height; down++) buffer.expect(type, ((y + down) * extent.width + x) * type.stride, row);
    } else if (!other)
      buffer.expect(type, Number(after(words, 'IDX')), after(words, 'EQ'), ...after(words, 'TOLERANCE'));
    else if (Buffer.compare(buffer.bytes, this.buffers.get(other).buffer.bytes) !== 0)
      throw new Error(`${name} differs from ${other}`);
  }
}

export async function checkAmberScript(text, name) {
  const script = new AmberScript();
  for (const command of commandsOf(await script.declare(text, name))) await script.execute(command);
  return 'gave the expected values';
}
