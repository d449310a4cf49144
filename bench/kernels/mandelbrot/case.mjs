// Escape-time counts: pure arithmetic in a loop that each lane leaves at its own time.
export default function (scale, kit) {
  const [width, height] = [1000, 750].map((side) => Math.ceil(side * Math.sqrt(scale)));
  const [left, bottom, pixelSize] = [-2.2, -1.21, 3.2 / width].map(Math.fround);
  const maxIterations = 256;
  return {
    size: `${width}x${height}`,
    workgroupSize: [8, 8],
    workgroups: [Math.ceil(width / 8), Math.ceil(height / 8)],
    buffers: {
      view: kit.uniform('u32 u32 f32 f32 f32 u32', width, height, left, bottom, pixelSize, maxIterations),
      iterations: kit.output(Uint32Array, width * height),
    },
    reference({ iterations }) {
      for (let y = 0; y < height; y++) {
        for (let x = 0; x < width; x++) {
          const cr = left + x * pixelSize;
          const ci = bottom + y * pixelSize;
          let zr = 0,
            zi = 0,
            i = 0;
          for (; i < maxIterations && zr * zr + zi * zi <= 4; i++) {
            const next = zr * zr - zi * zi + cr;
            zi = 2 * zr * zi + ci;
            zr = next;
          }
          iterations[y * width + x] = i;
        }
      }
    },
    // Orbits near the edge of the set are chaotic, so 0.5% of the pixels may differ.
    check: (got, want) => kit.compare(got.iterations, want.iterations, { outliers: 0.005 }),
  };
}
