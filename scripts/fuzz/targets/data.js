/** Mutants of the command's data files. Each is bound to buffers of many types, and written out again. */
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { extname, join } from 'node:path';
import { HeddleError } from '../../../src/base/diagnostics.ts';
import { UsageError } from '../../../src/cli/arguments.ts';
import { encoderFor, loadBuffer, readDataFile } from '../../../src/cli/data.ts';
import { readShader } from '../../../src/compiler/shader.ts';
import { isRefusal } from '../checker.js';
import { mutateBytes } from '../mutators/bytes.js';
import { bytesOfPng, chunksOfPng, mutatePng, PNG_SIGNATURE, randomPng } from '../mutators/png.js';
import { mutateNpy, mutateText, NPY_MAGIC, randomCsv, randomJson, randomNpy } from '../mutators/tables.js';
import { seedFiles, walks } from '../seeds.js';

const MOST_SEED_BYTES = 2000;

export const extension = 'data';

const TYPES = `f32 vec3f mat2x2f Body Bodies array<u32,4> array<f32> array<f16> array<i32> array<u32> array<vec3f>
  array<vec4u> array<vec4h> array<array<f32,4>> array<mat2x2f> array<atomic<u32>> array<Body>`.split(/\s+/);

const { variables } = readShader(`
  enable f16;
  struct Body { mass: f32, tag: u32, position: vec3f }
  struct Bodies { count: u32, items: array<Body> }
  ${TYPES.map((type, at) => `@group(0) @binding(${at}) var<storage, read_write> b${at}: ${type} ;`).join('\n')}`).module;

const asText = (bytes) => bytes.toString('latin1');
const asBytes = (text) => Buffer.from(text, 'latin1');
const inAnyEncoding = (text, random) => (random.chance(0.1) ? Buffer.from(`\ufeff${text}`, 'utf16le') : asBytes(text));

const FORMATS = {
  json: { make: randomJson, decode: asText, mutate: mutateText, encode: inAnyEncoding },
  csv: { make: randomCsv, decode: asText, mutate: mutateText, encode: inAnyEncoding },
  npy: { make: randomNpy, decode: asText, mutate: mutateNpy, encode: asBytes },
  png: { make: randomPng, decode: chunksOfPng, mutate: mutatePng, encode: bytesOfPng },
};

export function inputs(random, corpus) {
  const files = seedFiles(/\.(csv|npy|png)$/, corpus).filter((path) => statSync(path).size <= MOST_SEED_BYTES);
  return walks(random, {
    pickSeed() {
      const path = random.chance(0.25) ? random.pick(files) : undefined;
      const format = path ? FORMATS[extname(path).slice(1)] : random.pick(Object.values(FORMATS));
      return { format, content: path ? format.decode(readFileSync(path)) : format.make(random) };
    },
    mutate: (_, { format, content }) => ({ format, content: format.mutate(random, content) }),
    encode({ format, content }) {
      const bytes = format.encode(content, random);
      return random.chance(0.15) ? mutateBytes(random, bytes, bytes) : bytes;
    },
  });
}

/** The command goes by a file's name, which an input does not have. */
function formatOf(input) {
  const start = asText(Buffer.from(input.subarray(0, 8)));
  if (PNG_SIGNATURE.equals(input.subarray(0, 8))) return 'png';
  if (start.startsWith(NPY_MAGIC)) return 'npy';
  return /[[{]/.test(start) ? 'json' : 'csv';
}

/** Gives nothing if it is refused. */
function attempt(action) {
  try {
    return action();
  } catch (error) {
    if (!isRefusal(error) && !(error instanceof UsageError)) throw error;
  }
}

export function check(input, random) {
  const folder = mkdtempSync(join(tmpdir(), 'heddle-fuzz-'));
  try {
    const file = readDataFile(join(folder, `input.${formatOf(input)}`));
    writeFileSync(file.path, input);
    const buffers = variables.flatMap(({ name, type }) => attempt(() => loadBuffer(name, type.layout, file)) ?? []);
    if (buffers.length === 0) throw new HeddleError('invalid-data', 'the file suits no type');
    const output = readDataFile(`output.${random.pick(Object.keys(FORMATS))}`);
    for (const buffer of buffers) attempt(() => encoderFor(buffer, output, { likely: [] })());
  } finally {
    rmSync(folder, { recursive: true });
  }
}
