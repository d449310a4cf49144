/** A family of shaders without end, each with the same computation in JavaScript. */

export const WORKGROUP_SIZE = 16;

/** No two have the same constants. The work of every other pair cannot be bounded, so it needs workers. */
export function shaderNumber(number) {
  const table = Array.from(
    { length: 8 + (number % 57) },
    (_, index) => Math.imul(number + 1, 2654435761 + index) >>> 0,
  );
  const factor = 2 * number + 69069;
  const source = `
    const TABLE = array(${table.map((entry) => `${entry}u`)});
    struct Job${number} { rounds: u32, seed: u32 }
    @group(0) @binding(0) var<${number & 2 ? 'storage' : 'uniform'}> job: Job${number};
    @group(0) @binding(1) var<storage, read_write> data: array<u32>;
    @compute @workgroup_size(${WORKGROUP_SIZE}) fn main(@builtin(global_invocation_id) id: vec3u) {
      var value = job.seed + id.x;
      for (var round = 0u; round < job.rounds; round++) {
        value = (value ^ (value >> 7u)) * ${factor}u + TABLE[value % ${table.length}u];
      }
      data[id.x] = value;
    }`;

  function check({ rounds, seed, length }, data) {
    for (let index = 0; index < length; index++) {
      let value = (seed + index) >>> 0;
      for (let round = 0; round < rounds; round++)
        value = (Math.imul(value ^ (value >>> 7), factor) + table[value % table.length]) >>> 0;
      if (data[index] !== value)
        throw new Error(`shader ${number} with the seed ${seed} gave ${data[index]} at ${index}, and not ${value}`);
    }
  }
  return { source, check };
}

/** Most are small. One in 101 is large enough to be shared among threads. */
export function jobNumber(seed) {
  const workgroups = seed % 101 === 0 ? 2048 : 1 + (seed % 7);
  return { seed, rounds: 1 + (seed % 13), workgroups, length: workgroups * WORKGROUP_SIZE };
}
