/** Random programs and control-flow graphs, written out and read back, give the same bits on the interpreter. */
import { describe, expect, test } from 'vitest';
import { readSpirvShader } from '../../src/compiler/languages.ts';
import { TARGETS } from '../../src/compiler/targets.ts';
import { legaliseAndWrite, translateModule } from '../../src/compiler/translation.ts';
import { randomProgram } from '../random/generator/program.js';
import { pipelineOf, runDirectly, startingWords } from '../structure/graphs.js';
import { randomGraph } from '../structure/random-graph.js';
import { read, run } from './running.js';

const READERS = { wgsl: read, spirv: (bytes) => readSpirvShader(bytes).module };

describe.each(Object.keys(READERS))('written to %s and read back', (name) => {
  test('random graphs keep their results', async () => {
    const target = await TARGETS[name]();
    for (let seed = 0; seed < 12; seed++) {
      const blocks = randomGraph(seed);
      const { code } = legaliseAndWrite(pipelineOf(blocks).module, target, {});
      const [bytes] = run(READERS[name](code), () => ({ bytes: new Uint8Array(startingWords().buffer) }));
      expect([...new Uint32Array(bytes.buffer)], `seed ${seed}`).toEqual([...runDirectly(blocks)]);
    }
  });

  test.each([1, 2, 3])('the random program of seed %i keeps its hashes', async (seed) => {
    const { source, buffers, workgroups } = randomProgram(seed);
    const module = read(`${source}`);
    const hashesOf = (each) => {
      const names = [];
      const bufferOf = ({ bindingPoint: { binding } }) => {
        names.push(module.variables.find(({ bindingPoint }) => bindingPoint?.binding === binding).name);
        return buffers.get(names.at(-1));
      };
      return new Uint32Array(run(each, bufferOf, workgroups)[names.indexOf('hashes')].buffer);
    };
    const { code } = translateModule(module, await TARGETS[name](), { boundsChecks: true });
    expect(hashesOf(READERS[name](code))).toEqual(hashesOf(module));
  });
});
