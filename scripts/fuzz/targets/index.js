/**
 * A target's module exports:
 *
 * - `extension`, for the files that are saved.
 * - `inputs(random, corpus)`, an endless generator of `Uint8Array`s, which may be async. `corpus` lists the folders of
 *   extra seeds. Each `yield` gives back whether that input was accepted.
 * - `check(input, random)`, which runs in another process and may be async. It returns to accept the input, and throws
 *   a `HeddleError` to refuse it. Anything else is a fault. `random` makes the same choices in a replay.
 * - Optionally `reduce(input, stillFails)`, which resolves to a smaller input for which `await stillFails(input)` holds.
 *   By default, runs of bytes are removed.
 * - Optionally `patience`, the seconds of processor time after which a check has hung.
 */
export const TARGETS = {
  wgsl: () => import('./wgsl.js'),
  spirv: () => import('./spirv.js'),
  graph: () => import('./graph.js'),
  data: () => import('./data.js'),
  webgpu: () => import('./webgpu.js'),
  differential: () => import('./differential.js'),
};
