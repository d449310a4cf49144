import { expect, test } from 'vitest';
import { hasSpirvTools } from '../support/spirv.js';
import { eachPixel, glsl, onEachBackEnd, wholeScreen } from './fragment-support.js';

/** Odd, so that some quads have helpers. */
const SIZE = [5, 3];
const PIXELS = SIZE[0] * SIZE[1];
const LESS = { depthCompare: 'less' };

const COUNTER = '@group(0) @binding(0) var<storage, read_write> counter: atomic<u32>;';
const shader = (body) => `@fragment fn main(@builtin(position) p: vec4f) -> @location(0) vec4f { ${body} }`;
const reds = ({ colors }) => colors.flatMap((samples) => samples.map(([red]) => red));

onEachBackEnd((draw) => {
  test('a discarded invocation still gives its neighbours values, and writes nothing', async () => {
    const fragment = `@group(0) @binding(0) var<storage, read_write> marks: array<u32>;
      ${shader('if u32(p.x) % 2 == 1 { discard; } marks[u32(p.y) * 6 + u32(p.x)] = 1; return vec4f(dpdx(3 * p.x));')}`;
    const drawn = await draw({ size: SIZE, fragment, words: new Array(24).fill(0) });
    expect(reds(drawn)).toEqual(eachPixel(SIZE, (x) => (x % 2 ? -1 : 3)));
    expect(drawn.words).toEqual(eachPixel([6, 4], (x, y) => Number(x % 2 === 0 && y < 3)));
  });

  test('a loop round a compare-and-exchange ends for helpers, and counts none', async () => {
    const fragment = `${COUNTER} ${shader(`
      let slope = dpdy(p.y);
      loop {
        let old = atomicLoad(&counter);
        if atomicCompareExchangeWeak(&counter, old, old + 1).exchanged { break; }
      }
      return vec4f(slope);`)}`;
    expect((await draw({ size: SIZE, fragment, words: [100] })).words).toEqual([100 + PIXELS]);
  });

  test('a loop that only discard leaves comes to an end', async () => {
    const fragment = shader('for (var i = 0.0; i != p.x - 0.5 || p.x < 2; i += 1) { if i > 9 { discard; } } return p;');
    expect(reds(await draw({ size: SIZE, fragment }))).toEqual(eachPixel(SIZE, (x) => (x < 2 ? -1 : x + 0.5)));
  });

  test('a discarded fragment leaves the depth alone', async () => {
    const vertices = [...wholeScreen(SIZE, 0.25), ...wholeScreen(SIZE, 0.5)];
    const fragment = shader('if p.z < 0.4 && p.x > 2 { discard; } return vec4f(p.z);');
    const drawn = await draw({ size: SIZE, vertices, fragment, depthStencil: LESS });
    expect(reds(drawn)).toEqual(eachPixel(SIZE, (x) => (x < 2 ? 0.25 : 0.5)));
  });

  test('a shader that writes memory runs even where the depth test fails', async () => {
    const fragment = `${COUNTER} ${shader('atomicAdd(&counter, 1); return p;')}`;
    const drawn = await draw({ size: SIZE, fragment, depthStencil: LESS, depthClear: 0, words: [0] });
    expect(drawn.words).toEqual([PIXELS]);
    expect(reds(drawn)).toEqual(eachPixel(SIZE, () => -1));
  });

  test('frag_depth is what is tested, and sample_mask drops samples', async () => {
    const fragment = `
      struct Result { @location(0) color: vec4f, @builtin(frag_depth) depth: f32, @builtin(sample_mask) mask: u32 }
      @fragment fn main(@builtin(position) p: vec4f) -> Result { return Result(vec4f(1), p.y / 8, u32(p.x) + 7); }`;
    const drawn = await draw({ size: SIZE, fragment, count: 4, depthStencil: LESS, depthClear: 0.25 });
    const samplesAt = (x, y) => [0, 1, 2, 3].map((sample) => (y < 2 && (x + 7) & (1 << sample) ? 1 : -1));
    expect(reds(drawn)).toEqual(eachPixel(SIZE, samplesAt).flat());
  });

  test('private variables start afresh for each invocation', async () => {
    const fragment = `var<private> sums = array(1.0, 2, 3); ${shader('sums[u32(p.y)] += 10; return vec4f(sums[1]);')}`;
    expect(reds(await draw({ size: SIZE, fragment }))).toEqual(eachPixel(SIZE, (x, y) => (y === 1 ? 12 : 2)));
  });

  test('a function too large to inline takes derivatives, and does not write for helpers', async () => {
    const doubling = (_, level) => `fn f${level + 1}(x: f32) -> f32 { return (f${level}(x) + f${level}(x)) / 2; }`;
    const fragment = `${COUNTER}
      fn f0(x: f32) -> f32 { atomicAdd(&counter, 1); return dpdx(x)${' + x - x'.repeat(150)}; }
      ${Array.from({ length: 7 }, doubling).join('\n')}
      ${shader('if p.x < 1 { discard; } return vec4f(f7(3 * p.x));')}`;
    const drawn = await draw({ size: [3, 1], fragment, words: [0] });
    expect(reds(drawn)).toEqual([-1, 3, 3]);
    expect(drawn.words).toEqual([2 * 2 ** 7]);
  });

  test('a shader that always discards draws nothing', async () => {
    const drawn = await draw({ size: SIZE, fragment: shader('loop { discard; if p.x < 0 { break; } } return p;') });
    expect(reds(drawn)).toEqual(eachPixel(SIZE, () => -1));
  });

  test.skipIf(!hasSpirvTools)('early fragment tests keep hidden fragments from running (needs glslang)', async () => {
    const fragment = glsl(`layout(early_fragment_tests) in; layout(binding = 0) buffer Counter { uint counter; };
      void main() { atomicAdd(counter, 1); discard; }`);
    const vertices = [...wholeScreen(SIZE, 0.25), ...wholeScreen(SIZE, 0.5)];
    expect((await draw({ size: SIZE, vertices, fragment, depthStencil: LESS, words: [0] })).words).toEqual([PIXELS]);
  });

  test.skipIf(!hasSpirvTools)("SPIR-V's kill ends the whole invocation from a function (needs glslang)", async () => {
    const fragment = glsl(`void check(float x) { if (x > 2) discard; }
      void main() {
        color = vec4(dFdx(gl_FragCoord.x));
        do check(gl_FragCoord.x); while (gl_FragCoord.x > 2);
      }`);
    expect(reds(await draw({ size: SIZE, fragment }))).toEqual(eachPixel(SIZE, (x) => (x < 2 ? 1 : -1)));
  });
});
