import { describe, expect, test } from 'vitest';
import { readSpirvShader } from '../../src/compiler/languages.ts';
import { returnArraysByPointer } from '../../src/passes/legalise/array-returns.ts';
import { checkBounds } from '../../src/passes/legalise/bounds-checks.ts';
import { defineArithmetic } from '../../src/passes/legalise/defined-arithmetic.ts';
import { simplifyExits } from '../../src/passes/legalise/exits/index.ts';
import { specialiseParameters } from '../../src/passes/legalise/pointer-parameters.ts';
import { removeRegionValues } from '../../src/passes/legalise/region-values.ts';
import { threadVariables } from '../../src/passes/legalise/thread-variables.ts';
import { zeroWorkgroupMemory } from '../../src/passes/legalise/zero-workgroup.ts';
import { randomProgram } from '../random/generator/program.js';
import { pipelineOf, runDirectly, startingWords } from '../structure/graphs.js';
import { randomGraph } from '../structure/random-graph.js';
import { hasSpirvTools, spirvOf } from '../support/spirv.js';
import { after, nodesOf, read, run, runOn } from './running.js';

const GRAPHS = 120;
const PROGRAMS = 6;
const range = (count) => Array.from({ length: count }, (_, index) => index);

/** Throws unless each jump is the end of a body, a `break`, a `continue` or a `return`. */
function expectPlainJumps(block, { owner, broken, continued } = {}) {
  for (const region of block.nodes.filter(({ kind }) => kind === 'region')) {
    const around = { owner: region, broken, continued };
    if (region.parameters.length > 0 || (region.results.length > 0 && region.form !== 'if'))
      throw new Error(`a ${region.form} carries values`);
    if (region.form === 'block' && !(region.precedesContinuing && owner?.form === 'loop'))
      throw new Error('a plain block is left');
    if (region.form === 'loop' || region.form === 'switch') around.broken = region;
    if (region.form === 'loop')
      around.continued = region.bodies[0].nodes.find((node) => node.precedesContinuing) ?? region;
    for (const body of region.bodies) expectPlainJumps(body, around);
  }
  const { form, target } = block.end;
  const allowed = form === 'exit' ? [owner, broken, continued?.form === 'block' && continued] : [owner, continued];
  if (target && !allowed.includes(target)) throw new Error(`a far ${form} of a ${target.form} is left`);
}

function structured(module, keeps = 'logical') {
  const result = after(module, (each) => removeRegionValues(each, keeps), simplifyExits);
  for (const { body } of result.functions) expectPlainJumps(body);
  return result;
}

const flagsOf = (module) => nodesOf(module, ({ op, name }) => op === 'variable' && ['done', 'skip'].includes(name));
const formsOf = (module) => nodesOf(module, ({ kind }) => kind === 'region').map(({ form }) => form);

test('random graphs keep their results with only plain jumps', () => {
  for (const seed of range(GRAPHS)) {
    const blocks = randomGraph(seed);
    const keeps = seed % 2 ? 'logical' : 'choices';
    const module = structured(pipelineOf(blocks).module, keeps);
    const [bytes] = run(module, () => ({ bytes: new Uint8Array(startingWords().buffer) }));
    expect([...new Uint32Array(bytes.buffer)], `seed ${seed}`).toEqual([...runDirectly(blocks)]);
  }
});

test.each(range(PROGRAMS))('the random program of seed %i keeps its results through every pass', (seed) => {
  const { source, buffers, workgroups } = randomProgram(seed);
  const module = read(`${source}`);
  const legal = after(
    module,
    (each) => (seed % 2 ? checkBounds(each) : each),
    (each) => specialiseParameters(each, { spaces: seed % 3 ? ['function'] : [], copiesInAndOut: true }),
    (each) => defineArithmetic(each, { division: true, shifts: true, conversions: true, signedRemainder: true }),
    zeroWorkgroupMemory,
    returnArraysByPointer,
    (each) => threadVariables(each, () => true),
  );
  const resultsOf = (each) => run(each, ({ name }) => buffers.get(name), workgroups).map((bytes) => Buffer.from(bytes));
  const found = resultsOf(structured(legal));
  expect(resultsOf(module).map((bytes, slot) => bytes.equals(found[slot]))).not.toContain(false);
});

describe.skipIf(!hasSpirvTools)('GLSL (needs glslangValidator)', () => {
  const glsl = (body) =>
    readSpirvShader(
      spirvOf(`#version 450
        layout(local_size_x = 1) in;
        layout(binding = 0) buffer Data { int v[]; };
        void main() { ${body} }`),
    ).module;

  test('has no flags in its loops, and a block only for a continue', () => {
    const module = structured(
      glsl(`for (int i = 0; i < 4 && v[0] < 99; i++) {
        for (int j = 0; j < 4; j++) { if (j > i) break; if (j > 0) { if (j == 2) continue; v[1]++; } v[0] += j; }
      }`),
    );
    expect([flagsOf(module), formsOf(module).filter((form) => form === 'block')]).toEqual([[], ['block']]);
    expect(nodesOf(module, ({ results }) => results?.length > 0)).toHaveLength(1);
    expect(runOn(module, [0, 0])).toEqual([6, 4]);
  });

  test('falls through the cases of a switch', () => {
    const module = structured(
      glsl(`for (int i = 0; i < 5; i++) {
        switch (i) { case 0: v[i] += 1; case 1: v[i] += 10; case 2: v[i] += 100; break; case 3: continue; default: v[i] = 7; }
        v[i] *= 2;
      }`),
    );
    expect(runOn(module, [0, 0, 0, 0, 0])).toEqual([222, 220, 200, 0, 14]);
  });
});
