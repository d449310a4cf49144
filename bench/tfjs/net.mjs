// A small MobileNet: a strided convolution, depthwise-separable blocks, pooling and a dense layer.
import { random } from '../lib/kit.mjs';

const SIDE = 128;
const CLASSES = 100;
const STEM_CHANNELS = 16;
/** Output channels and stride. */
const BLOCKS = [
  [32, 1],
  [64, 2],
  [64, 1],
  [128, 2],
  [128, 1],
  [256, 2],
  [256, 1],
];

export const DESCRIPTION = `a MobileNet of ${BLOCKS.length} blocks on a ${SIDE}×${SIDE} image`;

/** Gives a function that uploads image number `index`, runs the net and reads its logits. Weights are seeded. */
export function createNet(tf) {
  const { floats } = random(1);
  const noise = (shape, scale) => floats(tf.util.sizeFromShape(shape), -scale, scale);
  // This scale keeps the size of the activations level from layer to layer.
  const weights = (shape, inputs) => tf.tensor(noise(shape, Math.sqrt(6 / inputs)), shape);
  const layer = (convolve, shape, inputs, outputs, strides) => {
    const options = { filter: weights(shape, inputs), bias: weights([outputs], 600), strides, pad: 'same' };
    return (x) => convolve({ x, ...options, activation: 'relu6' });
  };

  const layers = [layer(tf.fused.conv2d, [3, 3, 3, STEM_CHANNELS], 27, STEM_CHANNELS, 2)];
  let channels = STEM_CHANNELS;
  for (const [outputs, stride] of BLOCKS) {
    layers.push(layer(tf.fused.depthwiseConv2d, [3, 3, channels, 1], 9, channels, stride));
    layers.push(layer(tf.fused.conv2d, [1, 1, channels, outputs], channels, outputs, 1));
    channels = outputs;
  }
  const dense = weights([channels, CLASSES], channels);
  layers.push((x) => tf.matMul(tf.mean(x, [1, 2]), dense));

  const shape = [1, SIDE, SIDE, 3];
  const images = [noise(shape, 1), noise(shape, 3)];
  return async (index) => {
    const logits = tf.tidy(() => layers.reduce((x, apply) => apply(x), tf.tensor(images[index], shape)));
    const values = await logits.data();
    logits.dispose();
    return values;
  };
}
