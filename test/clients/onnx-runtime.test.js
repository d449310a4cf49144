import { createRequire } from 'node:module';
import { setFlagsFromString } from 'node:v8';
import { expect, test, vi } from 'vitest';
import { install } from '../../src/webgpu/index.ts';

// V8 would take longer to optimise the runtime's own WebAssembly than the test takes.
setFlagsFromString('--wasm-tiering-budget=2000000000');

install();
const require = createRequire(import.meta.url);
const { onnx } = require('onnx-proto');

const { FLOAT } = onnx.TensorProto.DataType;
const INPUT_SHAPE = [2, 3, 12, 12];

const wave = (dims, frequency) =>
  Array.from({ length: dims.reduce((product, size) => product * size) }, (_, index) =>
    Math.sin(index * index * frequency),
  );

function encodeModel() {
  const node = (opType, input, output, lists = {}) => ({
    opType,
    input,
    output: [output],
    attribute: Object.entries(lists).map(([name, ints]) => ({
      name,
      ints,
      type: onnx.AttributeProto.AttributeType.INTS,
    })),
  });
  const value = (name, dims) => ({
    name,
    type: { tensorType: { elemType: FLOAT, shape: { dim: dims.map((dimValue) => ({ dimValue })) } } },
  });
  const shapes = { filters: [8, 3, 3, 3], biases: [8], scales: [288], weights: [288, 5] };
  const graph = {
    name: 'classifier',
    input: [value('images', INPUT_SHAPE)],
    output: [value('scores', [2, 5])],
    initializer: Object.entries(shapes).map(([name, dims], index) => ({
      name,
      dims,
      dataType: FLOAT,
      floatData: wave(dims, 0.37 + index).map((number) => number / 4),
    })),
    node: [
      node('Conv', ['images', 'filters', 'biases'], 'convolved', {
        pads: [1, 1, 1, 1],
        strides: [1, 1],
        dilations: [1, 1],
      }),
      node('Relu', ['convolved'], 'active'),
      node('MaxPool', ['active'], 'pooled', { kernel_shape: [2, 2], strides: [2, 2] }),
      node('Flatten', ['pooled'], 'flat'),
      node('LayerNormalization', ['flat', 'scales'], 'normal'),
      node('MatMul', ['normal', 'weights'], 'logits'),
      node('Softmax', ['logits'], 'scores'),
    ],
  };
  return onnx.ModelProto.encode({ irVersion: 8, opsetImport: [{ version: 17 }], graph }).finish();
}

async function classify(ort, provider) {
  const session = await ort.InferenceSession.create(encodeModel(), { executionProviders: [provider] });
  const { scores } = await session.run({ images: new ort.Tensor('float32', wave(INPUT_SHAPE, 0.011), INPUT_SHAPE) });
  await session.release();
  return [...scores.data];
}

// The package has two WebGPU providers: one compiled from C++, and an older one written in JavaScript.
test.each(['onnxruntime-web/webgpu', 'onnxruntime-web/all'])('%s agrees with the wasm provider', async (entry) => {
  const ort = require(entry);
  ort.env.wasm.numThreads = 1;
  const dispatches = vi.spyOn(GPUComputePassEncoder.prototype, 'dispatchWorkgroups');
  const scores = await classify(ort, 'webgpu');
  const dispatchCount = dispatches.mock.calls.length;
  dispatches.mockRestore();

  const expected = await classify(ort, 'wasm');
  expect(dispatchCount).toBeGreaterThanOrEqual(5);
  expect(scores).toEqual(expected.map((score) => expect.closeTo(score, 5)));
});
