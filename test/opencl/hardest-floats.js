/**
 * For each op, the `f32` with the largest error in a trial of every value over several binades near 1 (up to 2^13 for
 * radians), against JavaScript's `Math`. A random sample all but never meets it. After a formula changes, it is merely
 * one more input.
 */
export const HARDEST_FLOATS = {
  preciseSin: 4505.169,
  preciseCos: 2228.8975,
  preciseTan: 1763.9886,
  sinpi: 0.07986953,
  cospi: 0.41984943,
  tanpi: 0.24981984,
  preciseAsin: 0.5006458,
  preciseAcos: -0.50088036,
  preciseAtan: 1.1564275,
  asinpi: 0.50281173,
  acospi: 0.7086702,
  atanpi: 0.98481166,
  preciseSinh: 1.4182405,
  preciseCosh: 5.8917613,
  preciseTanh: 0.06228623,
  preciseAsinh: 0.25042418,
  preciseAcosh: 1.0303904,
  preciseAtanh: 0.12419781,
  preciseExp: -5.8493767,
  preciseExp2: 0.57630223,
  exp10: 3.7760682,
  expm1: 0.3930801,
  preciseLog: 0.7065256,
  preciseLog2: 1.3981978,
  log10: 1.3228925,
  log1p: -0.29347438,
  inverseSqrt: 1.0061859,
  cbrt: 2.8669116,
};
