// Smooths a noisy wave.
// Try another radius under Inputs: the loop's trip count follows it.
struct Sample { noisy: f32, smoothed: f32 }

@group(0) @binding(0) var<uniform> radius: i32;
@group(0) @binding(1) var<storage> noise: array<f32>;
@group(0) @binding(2) var<storage, read_write> wave: array<Sample>;

fn signal(i: i32) -> f32 {
  let t = f32(i) / 40;
  return sin(t) + 0.5 * sin(2.3 * t) + noise[i] - 0.5;
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let i = i32(id.x) + radius;
  var sum = 0.0;
  for (var k = -radius; k <= radius; k++) {
    sum += signal(i + k);
  }
  wave[id.x] = Sample(signal(i), sum / f32(2 * radius + 1));
}
