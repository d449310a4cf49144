// One step of heat diffusion in a box whose walls stay fixed: a seven-point stencil in workgroups of 4x4x4.
const RATE = 0.125;

export default function (scale, kit) {
  const [width, height, depth] = [150, 130, 110].map((side) => Math.ceil(side * Math.cbrt(scale)));
  const layer = width * height;
  return {
    size: `${width}x${height}x${depth}`,
    workgroupSize: [4, 4, 4],
    workgroups: [width, height, depth].map((side) => Math.ceil(side / 4)),
    buffers: {
      params: kit.uniform('u32 u32 u32 f32', width, height, depth, RATE),
      heat: kit.input(kit.random(26).floats(layer * depth)),
      next: kit.output(Float32Array, layer * depth),
    },
    reference({ heat, next }) {
      next.set(heat);
      for (let z = 1; z < depth - 1; z++) {
        for (let y = 1; y < height - 1; y++) {
          for (let x = 1; x < width - 1; x++) {
            const i = z * layer + y * width + x;
            const inLayer = heat[i - 1] + heat[i + 1] + heat[i - width] + heat[i + width];
            next[i] = heat[i] + RATE * (inLayer + heat[i - layer] + heat[i + layer] - 6 * heat[i]);
          }
        }
      }
    },
    check: (got, want) => kit.compare(got.next, want.next, { abs: 1e-6 }),
  };
}
