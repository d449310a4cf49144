// Steps a fountain of particles in place, computing only those that are still alive: node examples/particles.js
import { alloc, compile, free } from 'heddle';

const program = await compile(`
  struct Particle { position: vec3f, velocity: vec3f, life: f32 }
  @group(0) @binding(0) var<uniform> gravity: vec3f;

  fn advance(particle: Particle, seconds: f32) -> Particle {
    let velocity = particle.velocity + gravity * seconds;
    return Particle(particle.position + velocity * seconds, velocity, particle.life - seconds);
  }`);
const advance = program.function('advance');

const COUNT = 100_000;
const [POSITION, VELOCITY, LIFE, FLOATS] = [0, 3, 6, 7];
const particles = alloc(Float32Array, COUNT * FLOATS);
for (let index = 0; index < COUNT; index++) {
  particles.set([Math.cos(index), 8, Math.sin(index)], index * FLOATS + VELOCITY);
  particles[index * FLOATS + LIFE] = (1 + (index % 4)) / 4;
}

let living = Uint32Array.from({ length: COUNT }, (_, index) => index);
for (let step = 1; living.length > 0; step++) {
  const options = { indices: living, out: particles, bindings: { gravity: [0, -8, 0] } };
  await advance.map({ particle: particles, seconds: 0.25 }, options);
  living = living.filter((index) => particles[index * FLOATS + LIFE] > 0);
  console.log(`step ${step}: ${living.length} alive`);
}

const heights = [0, 1, 2, 3].map((index) => particles[index * FLOATS + POSITION + 1]);
console.log(`the first four ended at heights ${heights.join(', ')}`);
free(particles);
