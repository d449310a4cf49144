// Bitonic sort of each block of 512 keys: 45 barriers, with bit tricks for indices and swaps that depend on the data.
const BLOCK = 512;

export default function (scale, kit) {
  const { n: blocks, repeat } = kit.fit(1200 * scale, 60e3);
  return {
    size: `${blocks * BLOCK} keys`,
    workgroupSize: [BLOCK / 2],
    workgroups: [blocks],
    repeat,
    buffers: { keys: kit.inout(kit.random(22).uints(blocks * BLOCK)) },
    reference({ keys }) {
      for (let start = 0; start < keys.length; start += BLOCK) keys.subarray(start, start + BLOCK).sort();
    },
    check: (got, want) => kit.compare(got.keys, want.keys),
  };
}
