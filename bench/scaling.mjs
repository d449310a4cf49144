// How Heddle's costs grow: with the data, with the shader's length, and with threads. Also memory and bandwidth.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { alloc, compile, free } from '../dist/index.js';
import { loadProblem } from './lib/problem.mjs';
import { leastTimes } from './lib/turns.mjs';

const backend = process.argv[2] ?? 'wasm';

const allocated = [];

async function dispatchOf(name, scale, options) {
  const folder = fileURLToPath(new URL(`kernels/${name}`, import.meta.url));
  const { buffers, workgroups, repeat } = await loadProblem(folder, scale);
  const program = await compile(readFileSync(join(folder, 'kernel.wgsl'), 'utf8'), { backend, ...options });
  const entries = buffers.map(({ binding, data }) => {
    const bytes = alloc(Uint8Array, data.byteLength);
    bytes.set(new Uint8Array(data.buffer, data.byteOffset, data.byteLength));
    allocated.push(bytes);
    return [`0:${binding}`, bytes];
  });
  return async () => {
    for (let count = 0; count < repeat; count++)
      await program.kernel().run(Object.fromEntries(entries), { workgroups });
  };
}

async function compare(title, first, second) {
  const [a, b] = await leastTimes(await first, await second);
  console.log(`${title}: ${a.toFixed(2)} ms and ${b.toFixed(2)} ms, a ratio of ${(b / a).toFixed(2)}`);
  allocated.splice(0).forEach(free);
}

/** A shader of `steps` different pieces, each with a loop, a branch and accesses. */
function longShader(steps) {
  const step = (n) => `
    for (var k = 0u; k < limit; k++) { x = x * 1.${n} + data[(i + k + ${n}u) % limit]; }
    if (x > ${n}.0) { x = sin(x) + f32(${n}u ^ i); } else { data[i + ${n}u] = x; }`;
  return `
    @group(0) @binding(0) var<uniform> limit: u32;
    @group(0) @binding(1) var<storage, read_write> data: array<f32>;
    @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {
      let i = id.x;
      var x = data[i];
      ${Array.from({ length: steps }, (_, n) => step(n)).join('')}
      data[i] = x;
    }`;
}

function compilationOf(steps, effort) {
  const source = longShader(steps);
  return async () => {
    const program = await compile(source, { backend, effort, cache: false });
    await program.kernel().run({ limit: 1, data: new Float32Array(64) }, { workgroups: [1] });
  };
}

const SAXPY_IN_C = `
  #include <stdio.h>
  #include <stdlib.h>
  #include <omp.h>
  int main(void) {
    long n = 8000000;
    float *x = malloc(n * 4), *y = malloc(n * 4);
    for (long i = 0; i < n; i++) x[i] = y[i] = 1;
    double least = 1e9;
    for (int round = 0; round < 200; round++) {
      double start = omp_get_wtime();
      #pragma omp parallel for num_threads(2)
      for (long i = 0; i < n; i++) y[i] = 1.5f * x[i] + y[i];
      double time = omp_get_wtime() - start;
      if (time < least) least = time;
    }
    printf("%f %f", least * 1e3, y[n / 2]);
  }`;

function saxpyInC() {
  const folder = mkdtempSync(join(tmpdir(), 'heddle-saxpy-'));
  try {
    writeFileSync(join(folder, 'saxpy.c'), SAXPY_IN_C);
    execFileSync('cc', ['-O3', '-march=native', '-fopenmp', 'saxpy.c', '-o', 'saxpy'], { cwd: folder });
    return parseFloat(execFileSync(join(folder, 'saxpy'), { encoding: 'utf8' }));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

await leastTimes(await dispatchOf('raymarch', 1));
const buffers = allocated.reduce((sum, { byteLength }) => sum + byteLength, 0);
console.log(
  `raymarch, peak memory beyond its buffers: ${((process.resourceUsage().maxRSS * 1024 - buffers) / 1e6).toFixed(0)} MB`,
);

await compare(
  'mandelbrot, 2 threads and 1',
  dispatchOf('mandelbrot', 1, { threads: 2 }),
  dispatchOf('mandelbrot', 1, { threads: 1 }),
);
await compare('blur, specialised and not', dispatchOf('blur', 1), dispatchOf('blur', 1, { specialize: false }));
for (const name of ['black-scholes', 'blur', 'reduce', 'saxpy']) {
  await compare(`${name}, scale 1 and 10`, dispatchOf(name, 1), dispatchOf(name, 10));
}
for (const effort of ['quick', 'full']) {
  await compare(`compiling ${effort} code, 20 steps and 200`, compilationOf(20, effort), compilationOf(200, effort));
}
const [saxpy] = await leastTimes(await dispatchOf('saxpy', 1, { threads: 2 }));
const inC = saxpyInC();
console.log(
  `saxpy and a two-thread C loop: ${saxpy.toFixed(2)} ms and ${inC.toFixed(2)} ms, ${((inC / saxpy) * 100).toFixed(0)}% of its bandwidth`,
);
