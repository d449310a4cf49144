// One generation of Conway's Life on a torus: a 3x3 integer stencil that wraps with % by a uniform.
export default function (scale, kit) {
  const { n, repeat } = kit.fit(1.5e6 * scale, 30e6);
  const width = Math.ceil(Math.sqrt(n * 1.5));
  const height = Math.ceil(n / width);
  return {
    size: `${width}x${height}`,
    workgroupSize: [8, 8],
    workgroups: [Math.ceil(width / 8), Math.ceil(height / 8)],
    repeat,
    buffers: {
      grid: kit.uniform('u32 u32', width, height),
      current: kit.input(kit.random(11).uints(width * height, 2)),
      next: kit.output(Uint32Array, width * height),
    },
    reference({ current, next }) {
      for (let y = 0; y < height; y++) {
        const up = ((y + height - 1) % height) * width;
        const row = y * width;
        const down = ((y + 1) % height) * width;
        for (let x = 0; x < width; x++) {
          const left = (x + width - 1) % width;
          const right = (x + 1) % width;
          const neighbours =
            current[up + left] +
            current[up + x] +
            current[up + right] +
            current[row + left] +
            current[row + right] +
            current[down + left] +
            current[down + x] +
            current[down + right];
          next[row + x] = neighbours === 3 || (neighbours === 2 && current[row + x] === 1) ? 1 : 0;
        }
      }
    },
    check: (got, want) => kit.compare(got.next, want.next),
  };
}
