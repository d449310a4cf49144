// Linear blend skinning: arrays of padded structs, and four mat4x4 bones gathered for each vertex.
const BONES = 96;

/** Each entry is near the identity's, so that no blend of bones collapses a normal. */
function boneEntry(random, i) {
  const row = i % 4,
    column = (i >> 2) % 4;
  if (row === 3) return column === 3 ? 1 : 0;
  return column === 3 ? random.float(-2, 2) : (row === column ? 1 : 0) + random.float(-0.25, 0.25);
}

function makeVertices(random, count) {
  const floats = new Float32Array(count * 16);
  const uints = new Uint32Array(floats.buffer);
  for (let v = 0; v < floats.length; v += 16) {
    const z = random.float(-1, 1),
      angle = random.float(0, 2 * Math.PI),
      ring = Math.sqrt(1 - z * z);
    const weights = [random.float(0.2, 1), random.float(), random.float(), random.float()];
    const total = weights.reduce((a, b) => a + b);
    floats.set([random.float(-1, 1), random.float(-1, 1), random.float(-1, 1)], v);
    floats.set([ring * Math.cos(angle), ring * Math.sin(angle), z], v + 4);
    for (let j = 0; j < 4; j++) {
      uints[v + 8 + j] = random.uint(BONES);
      floats[v + 12 + j] = weights[j] / total;
    }
  }
  return floats;
}

export default function (scale, kit) {
  const { n: count, repeat } = kit.fit(500e3 * scale, 2e6);
  const random = kit.random(12);
  return {
    size: `${count} vertices`,
    workgroupSize: [64],
    workgroups: [Math.ceil(count / 64)],
    repeat,
    buffers: {
      params: kit.uniform('u32', count),
      bones: kit.input(kit.fill(Float32Array, BONES * 16, (i) => boneEntry(random, i))),
      vertices: kit.input(makeVertices(random, count)),
      skinned: kit.output(Float32Array, count * 8),
    },
    reference({ bones, vertices, skinned }) {
      const joints = new Uint32Array(vertices.buffer);
      const m = new Float32Array(16);
      for (let i = 0; i < count; i++) {
        const v = i * 16,
          out = i * 8;
        const b0 = joints[v + 8] * 16,
          b1 = joints[v + 9] * 16,
          b2 = joints[v + 10] * 16,
          b3 = joints[v + 11] * 16;
        const w0 = vertices[v + 12],
          w1 = vertices[v + 13],
          w2 = vertices[v + 14],
          w3 = vertices[v + 15];
        for (let e = 0; e < 16; e++) {
          m[e] = bones[b0 + e] * w0 + bones[b1 + e] * w1 + bones[b2 + e] * w2 + bones[b3 + e] * w3;
        }
        let lengthSquared = 0;
        for (let r = 0; r < 3; r++) {
          skinned[out + r] = m[r] * vertices[v] + m[4 + r] * vertices[v + 1] + m[8 + r] * vertices[v + 2] + m[12 + r];
          const normal = m[r] * vertices[v + 4] + m[4 + r] * vertices[v + 5] + m[8 + r] * vertices[v + 6];
          skinned[out + 4 + r] = normal;
          lengthSquared += normal * normal;
        }
        const invLength = 1 / Math.sqrt(lengthSquared);
        for (let r = 0; r < 3; r++) skinned[out + 4 + r] *= invLength;
      }
    },
    check: (got, want) => kit.compare(got.skinned, want.skinned, { abs: 1e-5, skip: (i) => i % 4 === 3 }),
  };
}
