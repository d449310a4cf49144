// Plain functions, with no entry point: for `heddle map`, and for `shade.test.js`.

const LIGHT = vec3f(0, 0, 1);

// How brightly a matt surface is lit.
fn shade(normal: vec3f, gain: f32) -> f32 {
  return gain * max(dot(normalize(normal), LIGHT), 0);
}

// The distance along a ray to the unit sphere, through a pointer, and whether the ray meets it at all.
fn hitSphere(origin: vec3f, direction: vec3f, distance: ptr<function, f32>) -> bool {
  let along = dot(origin, direction);
  let square = along * along - dot(origin, origin) + 1;
  if (square < 0) {
    return false;
  }
  *distance = -along - sqrt(square);
  return *distance >= 0;
}
