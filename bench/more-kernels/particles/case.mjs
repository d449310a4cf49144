// One step of a particle fountain: an array of structs updated in place, with rare branches and a pointer argument.
const [DT, DRAG, BOUNCE] = [1 / 64, 0.125, 0.5];
const [LIFE, VELOCITY, SEED, WORDS] = [3, 4, 7, 8];

function makeParticles(random, count) {
  const floats = random.floats(count * WORDS, -3, 3);
  const words = new Uint32Array(floats.buffer);
  for (let p = 0; p < floats.length; p += WORDS) {
    floats[p + 1] = random.float(-0.5, 5);
    floats[p + LIFE] = random.float(0, 1);
    words[p + SEED] = random.uint();
  }
  return words;
}

function respawn(floats, words, p) {
  const random = () => {
    words[p + SEED] = Math.imul(words[p + SEED], 1664525) + 1013904223;
    return (words[p + SEED] >>> 8) / 2 ** 24;
  };
  floats.set([0, 0, 0, 0, random() - 0.5, 4 + random(), random() - 0.5], p);
  floats[p + LIFE] = 1 + random();
}

function move(floats, p) {
  const v = p + VELOCITY;
  if (floats[p + 1] < 0 && floats[v + 1] < 0) floats[v + 1] *= -BOUNCE;
  const speed = Math.sqrt(floats[v] ** 2 + floats[v + 1] ** 2 + floats[v + 2] ** 2);
  for (let axis = 0; axis < 3; axis++) {
    floats[v + axis] += ((axis === 1 ? -9.8 : 0) - DRAG * speed * floats[v + axis]) * DT;
    floats[p + axis] += floats[v + axis] * DT;
  }
}

export default function (scale, kit) {
  const { n: count, repeat } = kit.fit(800e3 * scale, 4e6);
  const isSeed = (i) => i % WORDS === SEED;
  const asFloats = ({ particles }) => new Float32Array(particles.buffer);
  return {
    size: `${count} particles`,
    workgroupSize: [128],
    workgroups: [Math.ceil(count / 128)],
    repeat,
    buffers: {
      params: kit.uniform('u32 f32 f32 f32', count, DT, DRAG, BOUNCE),
      particles: kit.inout(makeParticles(kit.random(24), count)),
    },
    reference(arrays) {
      const floats = asFloats(arrays);
      for (let p = 0; p < floats.length; p += WORDS) {
        floats[p + LIFE] -= DT;
        if (floats[p + LIFE] <= 0) respawn(floats, arrays.particles, p);
        else move(floats, p);
      }
    },
    // After a first step, rounding can decide whether a particle is below the floor.
    check: (got, want) =>
      kit.compare(asFloats(got), asFloats(want), { abs: 1e-5, outliers: repeat > 1 ? 1e-6 : 0, skip: isSeed }) ??
      kit.compare(got.particles, want.particles, { skip: (i) => !isSeed(i) }),
  };
}
