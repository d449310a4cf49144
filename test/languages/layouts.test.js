/** Random nested types in random layouts, moved about by GLSL and checked byte for byte. */
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { compile } from '../../src/api/index.ts';
import { hasLlvm } from '../support/llvm.js';
import { hasSpirvTools, spirvOf } from '../support/spirv.js';
import { blankOf, bytesOf, placeBlock, program, shaderFor, valueOf } from './block-programs.js';

const PROGRAMS = Number(process.env.HEDDLE_LAYOUT_PROGRAMS ?? 8);

function nestedValueOf({ leaves }) {
  const root = {};
  for (const [index, leaf] of leaves.entries()) {
    const holder = leaf.path
      .slice(0, -1)
      .reduce((part, step, at) => (part[step] ??= typeof leaf.path[at + 1] === 'string' ? {} : []), root);
    holder[leaf.path.at(-1)] = valueOf(leaf, index);
  }
  return root;
}

function reflectedOffset(layout, [step, ...rest]) {
  if (step === undefined) return 0;
  const member = layout.members?.find(({ name }) => name === step);
  return (member?.offset ?? step * layout.stride) + reflectedOffset(member ?? layout.element, rest);
}

async function check(words, placed, backend) {
  const compiled = await compile(words, { backend, effort: 'full', threads: 1, cache: false });
  for (const { binding, layout } of compiled.reflection.bindings) {
    const { leaves } = placed[binding];
    expect(leaves.map(({ path }) => reflectedOffset(layout, path))).toEqual(leaves.map(({ offset }) => offset));
  }
  const expected = placed.map(bytesOf);
  const blank = (index) => blankOf(placed[index]);
  const raw = { source: expected[0].slice(), wholes: blank(1), vectors: blank(2), scalars: blank(3) };
  await compiled.kernel().run(raw, { workgroups: 1 });
  expect(Object.values(raw).map(String)).toEqual(expected.map(String));

  const packed = { ...raw, source: nestedValueOf(placed[0]), wholes: blank(1) };
  const { outputs } = await compiled.kernel().run(packed, { workgroups: 1 });
  expect(String(packed.wholes)).toBe(String(expected[1]));
  expect(outputs.source).toEqual(packed.source);
}

describe.skipIf(!hasSpirvTools || !hasLlvm)('random blocks (needs glslang and libLLVM)', () => {
  test.each(fc.sample(program, { seed: 7, numRuns: PROGRAMS, unbiased: true }))('block %#', async (generated) => {
    const words = spirvOf(shaderFor(generated));
    const placed = generated.blocks.map((each) => placeBlock(generated.types, each));
    for (const backend of ['interpreter', 'wasm', 'llvm']) await check(words, placed, backend);
  });
});
