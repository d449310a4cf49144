// Edge inking on packed RGBA8 pixels: unpacking, a private array filled in a loop, and workgroups of 8x8.
const STRENGTH = 0.5;

export default function (scale, kit) {
  const [width, height] = [1280, 720].map((side) => Math.ceil(side * Math.sqrt(scale)));
  const clamp = (value, size) => Math.min(Math.max(value, 0), size - 1);
  return {
    size: `${width}x${height}`,
    workgroupSize: [8, 8],
    workgroups: [Math.ceil(width / 8), Math.ceil(height / 8)],
    buffers: {
      params: kit.uniform('i32 i32 f32', width, height, STRENGTH),
      source: kit.input(new Uint8Array(kit.random(25).uints(width * height).buffer)),
      inked: kit.output(Uint8Array, width * height * 4),
    },
    reference({ source, inked }) {
      const luma = new Float64Array(9);
      for (let y = 0; y < height; y++) {
        for (let x = 0; x < width; x++) {
          for (let i = 0; i < 9; i++) {
            const near = (clamp(y + Math.floor(i / 3) - 1, height) * width + clamp(x + (i % 3) - 1, width)) * 4;
            luma[i] = (0.2126 * source[near] + 0.7152 * source[near + 1] + 0.0722 * source[near + 2]) / 255;
          }
          const dx = luma[2] + 2 * luma[5] + luma[8] - luma[0] - 2 * luma[3] - luma[6];
          const dy = luma[6] + 2 * luma[7] + luma[8] - luma[0] - 2 * luma[1] - luma[2];
          const edge = Math.min(Math.sqrt(dx * dx + dy * dy) * STRENGTH, 1);
          const pixel = (y * width + x) * 4;
          for (let c = 0; c < 3; c++) inked[pixel + c] = Math.round(source[pixel + c] * (1 - edge) + 25.5 * edge);
          inked[pixel + 3] = source[pixel + 3];
        }
      }
    },
    // A channel that lies half-way between two levels may round to either.
    check: (got, want) => kit.compare(got.inked, want.inked, { abs: 1 }),
  };
}
