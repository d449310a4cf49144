import { expect, test } from 'vitest';
import { stagePipeline } from '../../scripts/fuzz/pipelines.js';
import { HeddleError } from '../../src/base/diagnostics.ts';
import { lowerPipeline } from '../../src/compiler/kernel-compiler.ts';
import { readSpirvShader } from '../../src/compiler/languages.ts';
import { verifyKernel } from '../../src/ir/verifier.ts';
import { IMAGES, INSTRUCTIONS, shaderOf } from './image-pairs.js';

/** It shares no factor with the number of images, so the instructions meet different ones. */
const STEP = 13;
const PLAIN = { dimension: 1, layered: 0, multisampled: 0, depth: 0, sampled: 1, format: 0, channel: 'float' };

function lower(instruction, image) {
  const { module } = readSpirvShader(shaderOf(instruction, image));
  verifyKernel(lowerPipeline(stagePipeline(module, module.entryPoints[0], { lanes: 4, registers: 16 })));
}

test('an image instruction is refused or gives valid code, whatever its image', () => {
  const pairs = INSTRUCTIONS.flatMap((instruction) => IMAGES.map((image) => [instruction, image]));
  let accepted = 0;
  for (const pair of pairs.filter((_, index) => index % STEP === 0)) {
    try {
      lower(...pair);
      accepted++;
    } catch (error) {
      expect(error, JSON.stringify(pair)).toBeInstanceOf(HeddleError);
    }
  }
  expect(accepted).toBeGreaterThan(100);
});

test.each([
  ['ImageSampleDrefImplicitLod', { channel: 'uint' }, 'only an image of floats has depths to compare'],
  ['ImageDrefGather', { channel: 'uint' }, 'only an image of floats has depths to compare'],
  ['ImageSampleImplicitLod', { channel: 'uint', view: { channel: 'float' } }, 'cannot become'],
  ['ImageSampleImplicitLod', { view: { multisampled: 1 } }, 'cannot become'],
])('%s is refused with %j', (name, changes, message) => {
  const instruction = INSTRUCTIONS.find((text) => text.startsWith(name));
  lower(instruction, { ...PLAIN, view: { depth: 1 } });
  expect(() => lower(instruction, { ...PLAIN, ...changes })).toThrow(message);
});
