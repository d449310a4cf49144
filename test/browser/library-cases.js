/** Runs in a page or a worker. Each case uses Heddle as a program would, and gives plain data for the test to judge. */
import { graph } from '/heddle/graph.js';
import { alloc, compile, describeEnvironment, explain, free, HeddleError, translate } from '/heddle/index.js';
import { create, createCanvas, globals, loadSpirv } from '/heddle/webgpu.js';
import { computeShader, ENDLESS_SHADERS } from '../runtime/endless.js';

const { GPUBufferUsage, GPUMapMode } = globals;

/** No bound on its loop can be proved, so it is meant for workers alone. */
const COLLATZ = `
  @group(0) @binding(0) var<storage, read_write> steps: array<u32>;
  @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {
    var count = 0u;
    for (var n = id.x + 1; n != 1; n = select(n / 2, 3 * n + 1, n % 2 == 1)) { count++; }
    steps[id.x] = count;
  }`;

const INCREMENT = `
  @group(0) @binding(0) var<storage, read_write> data: array<u32>;
  @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) { data[id.x] += id.x; }`;

const failureOf = (promise) =>
  promise.then(
    () => 'none',
    (error) => ({ isHeddleError: error instanceof HeddleError, code: error.code, message: error.message }),
  );

async function openDevice(flags) {
  return (await create(flags).requestAdapter()).requestDevice();
}

function submitDispatch(device, code, buffer, workgroups) {
  const pipeline = device.createComputePipeline({
    layout: 'auto',
    compute: { module: device.createShaderModule({ code }) },
  });
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  pass.setPipeline(pipeline);
  const entries = [{ binding: 0, resource: { buffer } }];
  pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
  pass.dispatchWorkgroups(...workgroups);
  pass.end();
  device.queue.submit([encoder.finish()]);
}

async function runOnDevice(device, code, length) {
  const size = 4 * length;
  const buffer = device.createBuffer({ size, usage: GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC });
  const readable = device.createBuffer({ size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
  submitDispatch(device, code, buffer, [length / 64]);
  const encoder = device.createCommandEncoder();
  encoder.copyBufferToBuffer(buffer, readable);
  device.queue.submit([encoder.finish()]);
  await readable.mapAsync(GPUMapMode.READ);
  return [...new Uint32Array(readable.getMappedRange())];
}

async function runCollatz(source, length, options) {
  const steps = new Uint32Array(length);
  await (await compile(source, options)).kernel().run({ steps }, { invocations: [length] });
  return [...steps];
}

export const collatz = (length, options) => runCollatz(COLLATZ, length, { threads: 2, ...options });
export const collatzOnDevice = async (length) => runOnDevice(await openDevice(['threads=2']), COLLATZ, length);
/** Each invocation adds one to its own cell, in a loop that has no bound. */
export async function visitsOfGrid([width, height, depth]) {
  const program = await compile(`
    @group(0) @binding(0) var<storage, read_write> visits: array<atomic<u32>>;
    @compute @workgroup_size(2) fn main(@builtin(global_invocation_id) id: vec3u) {
      while (atomicAdd(&visits[(id.z * ${height} + id.y) * ${2 * width} + id.x], 1) > 1000) {}
    }`);
  const visits = new Uint32Array(2 * width * height * depth);
  await program.kernel().run({ visits }, { workgroups: [width, height, depth] });
  return [...new Set(visits)];
}

export const refusedCollatz = () => failureOf(collatz(64));
export const refusedDevice = () => failureOf(openDevice());
export const environment = () => describeEnvironment();

/** Enough rounds for every variant to be compiled and sent to workers that are busy, asleep or still starting. */
export async function incrementsWhileHeapGrows(rounds) {
  const kernel = (await compile(INCREMENT, { threads: 3 })).kernel();
  const arrays = [];
  for (const length of [2 ** 10, 2 ** 22, 2 ** 23]) {
    arrays.push(alloc(Uint32Array, length));
    for (let round = 0; round < rounds; round++)
      for (const data of arrays) await kernel.run({ data }, { invocations: [data.length] });
  }
  const results = arrays.map((data) => ({
    length: data.length,
    rounds: data[1],
    isUniform: data.every((value, index) => value === index * data[1]),
  }));
  const hasGrown = arrays[0].buffer.byteLength < arrays[2].buffer.byteLength;
  arrays.forEach(free);
  return { results, hasGrown };
}

export async function mappingWhileHeapGrows() {
  const device = await openDevice();
  const buffer = device.createBuffer({ size: 8, usage: GPUBufferUsage.MAP_READ, mappedAtCreation: true });
  const written = new Uint8Array(buffer.getMappedRange());
  const probe = alloc(Uint8Array, 1);
  free(alloc(Uint8Array, probe.buffer.byteLength));
  free(probe);
  new TextEncoder().encodeInto('threaded', written);
  buffer.unmap();
  await buffer.mapAsync(GPUMapMode.READ);
  return { text: new TextDecoder().decode(buffer.getMappedRange()), lengthAfterUnmap: written.length };
}

/** The signal comes from a timer that the first progress report sets, so the event loop must turn meanwhile. */
export async function stopEndless(name) {
  const [source, workgroups] = ENDLESS_SHADERS[name];
  const kernel = (await compile(source, { threads: 2 })).kernel();
  const controller = new AbortController();
  const onProgress = () => setTimeout(() => controller.abort());
  const options = { workgroups: [workgroups].flat(), signal: controller.signal, onProgress };
  const { code } = await failureOf(kernel.run({ data: new Uint32Array(3) }, options));
  const data = Uint32Array.of(1, 0, 0);
  await kernel.run({ data }, { workgroups: [1] });
  return { code, afterwards: data[1] };
}

/** Every workgroup ends, but no bound says so, and there are too many of them. */
export async function destroyWhileRunning() {
  const device = await openDevice(['threads=2']);
  const code = computeShader('while (value > atomicLoad(&data[0])) { value /= 2; }');
  submitDispatch(device, code, device.createBuffer({ size: 12, usage: GPUBufferUsage.STORAGE }), [65535, 65535, 65535]);
  let isDone = false;
  const done = device.queue.onSubmittedWorkDone().then(() => (isDone = true));
  for (let turn = 0; turn < 5; turn++) await new Promise((resolve) => setTimeout(resolve, 10));
  const wasRunning = !isDone;
  device.destroy();
  await done;
  return { wasRunning, reason: (await device.lost).reason };
}

export async function functions() {
  const program = await compile('fn shade(normal: vec3f, gain: f32) -> f32 { return gain * max(normal.z, 0); }');
  const shade = program.function('shade');
  const mapped = await shade.map({ normal: Float32Array.of(0, 0, 1, 0, 1, 0, 0, 0, 0.5), gain: 2 });
  return { called: shade.call({ normal: [0, 0, 1], gain: 0.5 }), mapped: [...mapped] };
}

export async function squaresByGraph() {
  const square = graph({ inputs: { x: 'float' } }, (n, { x }) => n.multiply({ a: x, b: x }));
  return [...(await (await compile(square)).function().map({ x: Float32Array.of(1, 2, 3) }))];
}

export async function spirv(length) {
  const bytes = await translate(COLLATZ, { to: 'spirv' });
  const words = new Uint32Array(bytes.slice().buffer);
  const device = await openDevice();
  device.pushErrorScope('internal');
  device.createShaderModule({ code: words });
  const tooEarly = (await device.popErrorScope())?.message;
  await loadSpirv();
  const inHeap = alloc(Uint8Array, bytes.length);
  inHeap.set(bytes);
  return { tooEarly, device: await runOnDevice(device, words, length), library: await runCollatz(inHeap, length) };
}

export const translation = (to) => translate(COLLATZ, { to });
export const explanation = () => explain(INCREMENT);

export async function findings() {
  const kernel = (await compile(INCREMENT, { sanitize: true })).kernel();
  const report = await kernel.run({ data: new Uint32Array(60) }, { workgroups: [1] });
  return report.findings.map(({ kind, variable, line }) => ({ kind, variable, line }));
}

export async function print() {
  const program = await compile(`
    fn heddle_print_größe(i: u32) {}
    @compute @workgroup_size(2) fn main(@builtin(local_invocation_index) i: u32) { heddle_print_größe(i); }`);
  await program.kernel().run({}, { workgroups: [1] });
}

/** The triangle is the half of the picture where x + y < size. Gives the rows, with `#` for red and `.` for blue. */
export async function triangle(size) {
  const device = await openDevice(['threads=2']);
  const canvas = createCanvas(size, size);
  const context = canvas.getContext('webgpu');
  context.configure({ device, format: 'rgba8unorm' });
  const module = device.createShaderModule({
    code: `
      @vertex fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
        return vec4f(array(vec2f(-1, 1), vec2f(1, 1), vec2f(-1, -1))[index], 0, 1);
      }
      @fragment fn fragment() -> @location(0) vec4f { return vec4f(1, 0, 0, 1); }`,
  });
  const fragment = { module, targets: [{ format: 'rgba8unorm' }] };
  const encoder = device.createCommandEncoder();
  const view = context.getCurrentTexture().createView();
  const pass = encoder.beginRenderPass({
    colorAttachments: [{ view, loadOp: 'clear', storeOp: 'store', clearValue: [0, 0, 1, 1] }],
  });
  pass.setPipeline(device.createRenderPipeline({ layout: 'auto', vertex: { module }, fragment }));
  pass.draw(3);
  pass.end();
  device.queue.submit([encoder.finish()]);
  const letters = { 0xff0000ff: '#', 0xffff0000: '.' };
  const text = Array.from(new Uint32Array((await canvas.pixels()).buffer), (pixel) => letters[pixel] ?? '?').join('');
  return { rows: text.match(new RegExp(`.{${size}}`, 'g')), png: [...(await canvas.png())] };
}

export function refusals() {
  return Promise.all([
    failureOf(compile('#version 450\nvoid main() {}', { language: 'glsl' })),
    failureOf(compile('kernel void nothing() {}', { language: 'opencl' })),
    failureOf(compile(INCREMENT, { backend: 'llvm' })),
  ]);
}

export const refusedAllocation = (bytes) => failureOf(Promise.resolve().then(() => alloc(Uint8Array, bytes)));
