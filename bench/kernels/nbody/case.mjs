// One step of all-pairs gravity: vec3 arithmetic and inverseSqrt in a long uniform loop.
export default function (scale, kit) {
  const count = Math.ceil(4000 * Math.sqrt(scale));
  const dt = 0.125;
  const softening = 0.01;
  const random = kit.random(8);
  const vec4s = (w) => kit.fill(Float32Array, count * 4, (i) => (i % 4 === 3 ? w() : random.float(-1, 1)));
  const tolerance = { abs: 2e-5, rel: 1e-5 };
  return {
    size: `${count} bodies`,
    workgroupSize: [64],
    workgroups: [Math.ceil(count / 64)],
    buffers: {
      params: kit.uniform('u32 f32 f32', count, dt, softening),
      bodies: kit.input(vec4s(() => random.float(1, 3) / count)),
      velocities: kit.inout(vec4s(() => 0)),
      moved: kit.output(Float32Array, count * 4),
    },
    reference({ bodies, velocities, moved }) {
      for (let i = 0; i < count * 4; i += 4) {
        const x = bodies[i],
          y = bodies[i + 1],
          z = bodies[i + 2];
        let ax = 0,
          ay = 0,
          az = 0;
        for (let j = 0; j < count * 4; j += 4) {
          const dx = bodies[j] - x,
            dy = bodies[j + 1] - y,
            dz = bodies[j + 2] - z;
          const invDistance = 1 / Math.sqrt(dx * dx + dy * dy + dz * dz + softening);
          const pull = bodies[j + 3] * invDistance * invDistance * invDistance;
          ax += dx * pull;
          ay += dy * pull;
          az += dz * pull;
        }
        velocities[i] += ax * dt;
        velocities[i + 1] += ay * dt;
        velocities[i + 2] += az * dt;
        for (let axis = i; axis < i + 3; axis++) moved[axis] = bodies[axis] + velocities[axis] * dt;
        moved[i + 3] = bodies[i + 3];
      }
    },
    check: (got, want) =>
      kit.compare(got.velocities, want.velocities, tolerance) ?? kit.compare(got.moved, want.moved, tolerance),
  };
}
