// A neural network's 3x3 convolution layer, as tensor libraries generate it: coordinates come from a flat id by
// division, and every shape is a uniform.
const [BATCH, IN_CHANNELS, OUT_CHANNELS, FILTER, PADDING] = [2, 12, 24, 3, 1];

export default function (scale, kit) {
  const { n: pixels, repeat } = kit.fit(3000 * scale, 80e3);
  const height = Math.ceil(Math.sqrt(pixels)) + 1;
  const width = Math.ceil(pixels / height) + 2;
  const size = BATCH * height * width * OUT_CHANNELS;
  const fields = [BATCH, height, width, IN_CHANNELS, BATCH, height, width, OUT_CHANNELS];
  fields.push(FILTER, FILTER, PADDING, PADDING, size);
  const random = kit.random(23);

  function convolve({ images, filters }, image, y, x, feature) {
    let sum = 0;
    for (let row = 0; row < FILTER; row++) {
      for (let column = 0; column < FILTER; column++) {
        const sy = y + row - PADDING;
        const sx = x + column - PADDING;
        if (sy < 0 || sy >= height || sx < 0 || sx >= width) continue;
        const pixel = ((image * height + sy) * width + sx) * IN_CHANNELS;
        const tap = (row * FILTER + column) * IN_CHANNELS;
        for (let c = 0; c < IN_CHANNELS; c++) sum += images[pixel + c] * filters[(tap + c) * OUT_CHANNELS + feature];
      }
    }
    return sum;
  }

  return {
    size: `${BATCH}x${height}x${width}, ${IN_CHANNELS} to ${OUT_CHANNELS} channels`,
    workgroupSize: [64],
    workgroups: [Math.ceil(size / 64)],
    repeat,
    buffers: {
      params: kit.uniform(fields.map(() => 'i32').join(' '), ...fields),
      images: kit.input(random.floats(BATCH * height * width * IN_CHANNELS, -1, 1)),
      filters: kit.input(random.floats(FILTER * FILTER * IN_CHANNELS * OUT_CHANNELS, -0.3, 0.3)),
      biases: kit.input(random.floats(OUT_CHANNELS, -0.5, 0.5)),
      features: kit.output(Float32Array, size),
    },
    reference(arrays) {
      let index = 0;
      for (let image = 0; image < BATCH; image++) {
        for (let y = 0; y < height; y++) {
          for (let x = 0; x < width; x++) {
            for (let feature = 0; feature < OUT_CHANNELS; feature++) {
              arrays.features[index++] = Math.max(arrays.biases[feature] + convolve(arrays, image, y, x, feature), 0);
            }
          }
        }
      }
    },
    check: (got, want) => kit.compare(got.features, want.features, { abs: 2e-5 }),
  };
}
