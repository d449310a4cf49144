import { expect, onTestFinished, test, vi } from 'vitest';
import { picture, renderPipeline } from '../webgpu/render/support.js';
import { encodeDispatch, errorOf, openDevice, pipelineOf, readWords, storageBuffer } from '../webgpu/support.js';
import { main } from './support.js';

function captureOutput() {
  const write = vi.spyOn(process.stdout, 'write').mockReturnValue(true);
  onTestFinished(() => write.mockRestore());
  return () => write.mock.calls.map(([text]) => text).join('');
}

test('a dispatch prints, and its failed assertion is a validation error that leaves the device working', async () => {
  const [device, printed] = [await openDevice(), captureOutput()];
  const code = `@group(0) @binding(0) var<storage, read_write> data: array<u32>;
    fn heddle_print(x: u32) {} fn heddle_assert(ok: bool) {}
    ${main('heddle_print(data[id.x]); heddle_assert(data[id.x] < 5); data[id.x]++;')}`;
  const [pipeline, buffer] = [pipelineOf(device, code), storageBuffer(device, [1, 4])];
  const submit = () => device.queue.submit([encodeDispatch(device, pipeline, [{ buffer }], 2)]);
  expect(await errorOf(device, submit)).toBeUndefined();
  expect(await errorOf(device, submit)).toMatch(/:4:\d+: error: assertion failed in invocation \(1, 0, 0\)/);
  expect([...(await readWords(device, buffer))]).toEqual([3, 6]);
  expect(printed()).toBe('x = 1\nx = 4\nx = 2\nx = 5\n');
});

/** Of 4 × 4 pixels, the triangle covers those with x + y < 3, so two of its quads have helpers. */
const drawing = (body) => `fn heddle_print(n: u32) {} fn heddle_print_pixel(at: vec2u, slope: f32) {}
  fn heddle_assert(ok: bool) {}
  @vertex fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    heddle_print(index);
    return vec4f(array(vec2f(-1, 1), vec2f(0.75, 1), vec2f(-1, -0.75))[index], 0.5, 1);
  }
  @fragment fn fragment(@builtin(position) at: vec4f) -> @location(0) vec4f { ${body} return vec4f(1); }`;

function draw(device, code) {
  const pipeline = renderPipeline(device, { code });
  return picture(device, (pass) => {
    pass.setPipeline(pipeline);
    pass.draw(3);
  });
}

test.each(['dpdx(at.x)', '1'])('vertices and pixels print in order, and helpers never, with %s', async (slope) => {
  const [device, printed] = [await openDevice(), captureOutput()];
  const body = `if all(at.xy < vec2(1)) { discard; }
    heddle_print_pixel(vec2u(at.xy), ${slope}); heddle_assert(at.x + at.y < 3.5);`;
  await draw(device, drawing(body));
  const pixels = ['1, 0', '2, 0', '0, 1', '1, 1', '0, 2'].map((at) => `pixel: at = (${at}), slope = 1.0\n`);
  expect(printed()).toBe(`n = 0\nn = 1\nn = 2\n${pixels.join('')}`);
});

test("a fragment's assertion names its pixel", async () => {
  const device = await openDevice();
  captureOutput();
  const message = await errorOf(device, () => draw(device, drawing('heddle_assert(at.x + at.y < 2.5);')));
  expect(message).toContain('assertion failed at pixel (2, 0)');
});
