/** Mutants of WGSL. */
import { readFileSync } from 'node:fs';
import { readShader } from '../../../src/compiler/shader.ts';
import { randomProgram } from '../../../test/random/generator/program.js';
import { exercise } from '../compiling.js';
import { mutateBytes } from '../mutators/bytes.js';
import { ENDS, mutateWgsl, textOf, tokensOf } from '../mutators/wgsl.js';
import { removeRuns } from '../reduction.js';
import { quotedInScripts, seedFiles, walks } from '../seeds.js';

/** In characters. Many small inputs find more than a few large ones. */
const LONGEST_SEED = 8000;

export const extension = 'wgsl';

const encode = (tokens) => Buffer.from(textOf(tokens));
const decode = (bytes) => tokensOf(Buffer.from(bytes).toString());

/** Gives a function that picks a source. */
export function wgslSeeds(random, corpus) {
  const files = seedFiles(/\.wgsl$/, corpus).map((path) => readFileSync(path, 'utf8'));
  const texts = [...files, ...quotedInScripts(/\bfn \w+\(/)].filter((text) => text.length <= LONGEST_SEED);
  return () => (random.chance(0.005) ? String(randomProgram(random.word()).source) : random.pick(texts));
}

function mutate(random, tokens, donor) {
  return random.chance(0.03)
    ? decode(mutateBytes(random, encode(tokens), encode(donor)))
    : mutateWgsl(random, tokens, donor);
}

export function inputs(random, corpus) {
  const pickText = wgslSeeds(random, corpus);
  return walks(random, { pickSeed: () => tokensOf(pickText()), mutate, encode });
}

export function check(input, random) {
  return exercise(readShader(Buffer.from(input).toString()).module, random);
}

export async function reduce(input, stillFails) {
  let tokens = decode(input);
  for (const [kind, replacement] of [
    ['statement', []],
    ['expression', ['1']],
    ['statement', []],
  ]) {
    for (let at = 0; at < tokens.length; at++) {
      const end = ENDS[kind](tokens, at);
      if (end === undefined || end - at <= replacement.length) continue;
      const smaller = tokens.toSpliced(at, end - at, ...replacement);
      if (await stillFails(encode(smaller))) [tokens, at] = [smaller, at - 1];
    }
  }
  return encode(await removeRuns(tokens, (rest) => stillFails(encode(rest))));
}
