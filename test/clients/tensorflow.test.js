import { beforeAll, expect, test } from 'vitest';
import { createRequire } from 'node:module';
import { install } from '../../src/webgpu/index.ts';

// The back end registers itself only if it finds navigator.gpu when it is loaded.
install();
const require = createRequire(import.meta.url);
const tf = require('@tensorflow/tfjs-core');
const { layers, sequential } = require('@tensorflow/tfjs-layers');
require('@tensorflow/tfjs-backend-cpu');
require('@tensorflow/tfjs-backend-webgpu');

const EXAMPLES = 8;
const CLASSES = 4;
const errors = [];

beforeAll(async () => {
  tf.env().set('PROD', true);
  // Otherwise small tensors are quietly handed to the cpu back end, which would then be compared with itself.
  tf.env().set('WEBGPU_CPU_FORWARD', false);
  expect(await tf.setBackend('webgpu')).toBe(true);
  tf.backend().device.addEventListener('uncapturederror', ({ error }) => errors.push(error.message));
});

const wave = (shape, frequency) =>
  tf.tensor(
    Float32Array.from({ length: tf.util.sizeFromShape(shape) }, (_, index) => Math.sin(index * index * frequency)),
    shape,
  );

function convolutionalNet() {
  const model = sequential({
    layers: [
      layers.conv2d({ inputShape: [16, 16, 3], filters: 8, kernelSize: 3, padding: 'same', activation: 'relu' }),
      layers.maxPooling2d({ poolSize: 2 }),
      layers.depthwiseConv2d({ kernelSize: 3, activation: 'tanh' }),
      layers.conv2d({ filters: 12, kernelSize: 3, strides: 2, activation: 'relu' }),
      layers.flatten(),
      layers.dense({ units: CLASSES, activation: 'softmax' }),
    ],
  });
  model.setWeights(model.getWeights().map(({ shape }, index) => tf.mul(wave(shape, 0.37 + index), 0.25)));
  return model;
}

async function onBothBackends(run) {
  const results = {};
  for (const backend of ['cpu', 'webgpu']) {
    await tf.setBackend(backend);
    results[backend] = await run(convolutionalNet(), wave([EXAMPLES, 16, 16, 3], 0.011));
  }
  expect(errors).toEqual([]);
  return results;
}

const closeTo = (values, digits) => values.map((value) => expect.closeTo(value, digits));

test("a convolutional net's inference agrees with the cpu back end", async () => {
  const { cpu, webgpu } = await onBothBackends(async (model, images) => [...(await model.predict(images).data())]);
  expect(Math.max(...cpu) - Math.min(...cpu)).toBeGreaterThan(0.1);
  expect(webgpu).toEqual(closeTo(cpu, 5));
});

test('its training does too', async () => {
  const { cpu, webgpu } = await onBothBackends(async (model, images) => {
    const classes = Array.from({ length: EXAMPLES }, (_, index) => index % CLASSES);
    const labels = tf.oneHot(tf.tensor1d(classes, 'int32'), CLASSES);
    model.compile({ optimizer: tf.train.momentum(0.05, 0.9), loss: 'categoricalCrossentropy' });
    const { history } = await model.fit(images, labels, { epochs: 6, shuffle: false, verbose: 0 });
    const weights = await Promise.all(model.getWeights().map(async (tensor) => [...(await tensor.data())]));
    return { losses: history.loss, weights: weights.flat() };
  });
  expect(cpu.losses.at(-1)).toBeLessThan(cpu.losses[0] * 0.9);
  expect(webgpu).toEqual({ losses: closeTo(cpu.losses, 4), weights: closeTo(cpu.weights, 4) });
});

test('pooling passes over a NaN, as it does on a GPU', async () => {
  await tf.setBackend('webgpu');
  const pooled = tf.maxPool(tf.tensor3d([1, 3, 2, 5, 0, NaN], [2, 3, 1]), 2, 1, 'valid');
  expect([...(await pooled.data())]).toEqual([5, 3]);
});
