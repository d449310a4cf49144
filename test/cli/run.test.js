import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import { PNG } from 'pngjs';
import { describe, expect, test } from 'vitest';
import { workspace } from './command.js';

const SAXPY = 'run saxpy.wgsl --invocations 3 --bind params={"n":3,"a":2}';

const shader = (type, body, before = '') => `${before}
@group(0) @binding(0) var<storage, read_write> data: ${type};
@compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) { ${body} }`;

/** The warning shows that the command has started. */
const ENDLESS = shader('atomic<u32>', 'while (atomicLoad(&data) == 0) {}', 'diagnostic(off, unknown_rule);');

describe('data', () => {
  test('given inline is printed as one object of the written buffers', () => {
    expect(workspace().succeed(`${SAXPY} --bind x=[1,2,3] --bind 0:2=[0.5,0,-1]`)).toBe('{"y":[2.5,4,5]}\n');
  });

  test('comes from files and goes to files', () => {
    const { succeed, read } = workspace({ 'x.json': '\ufeff[1,\r\n2, 3]', 'y.bin': Float32Array.of(10, 20, 30) });
    expect(succeed(`${SAXPY} --bind x=x.json --bind y=y.bin --out y=y.bin --out 0:2=y.json`)).toBe('');
    expect(read('y.bin')).toEqual(Buffer.from(Float32Array.of(12, 24, 36).buffer));
    expect(JSON.parse(read('y.json'))).toEqual([12, 24, 36]);
  });

  test('has zeros:N count the elements of the array that ends a struct', () => {
    const body = 'data.count = arrayLength(&data.items); data.items[1].z = 5;';
    const { succeed } = workspace({
      'a.wgsl': shader('List', body, 'struct List { count: u32, items: array<vec3f> }'),
    });
    expect(succeed('run a.wgsl --bind data=zeros:2')).toBe('{"data":{"count":2,"items":[[0,0,0],[0,0,5]]}}\n');
  });

  test('follows constants, in a source with a byte order mark and CRLF', () => {
    const source = shader('i32', 'data = select(0, n, on);', '\ufeffoverride n: i32;\n@id(4) override on = false;');
    const { succeed } = workspace({ 'a.wgsl': source.replaceAll('\n', '\r\n') });
    expect(succeed('run a.wgsl --bind data=0 --constant n=-7 --constant 4=true')).toBe('{"data":-7}\n');
  });
});

describe('a picture', () => {
  const pictureOf = (bytes) => {
    const { width, height, data } = PNG.sync.read(bytes);
    return { width, height, levels: [...data] };
  };

  test('is read, and written at the size of the input', () => {
    const input = PNG.sync.write({ width: 2, height: 1, data: Buffer.from([0, 90, 30, 255, 90, 0, 30, 255]) });
    const { succeed, read } = workspace({ 'in.png': input });
    const bindings = '--bind params={"size":[2,1],"radius":1} --bind source=in.png --bind blurred=zeros:2';
    succeed(`run blur.wgsl ${bindings} --out blurred=out.png`);
    expect(pictureOf(read('out.png'))).toEqual({ width: 2, height: 1, levels: [30, 60, 30, 255, 60, 30, 30, 255] });
  });

  test.each([
    ['array<f32>', '--bind data=zeros:3x2'],
    ['array<f32>', '--bind data=zeros:6 --size 3x2'],
    ['array<vec4f>', '--bind data=zeros:6 --invocations 3,2'],
    ['array<array<u32, 3>, 2>', '--bind data=zeros:2'],
  ])('in %s gets its size from %s', (type, options) => {
    const { succeed, read } = workspace({ 'a.wgsl': shader(type, '_ = &data;') });
    succeed(`run a.wgsl ${options} --out data=out.png`);
    expect(pictureOf(read('out.png'))).toMatchObject({ width: 3, height: 2 });
  });

  test('of the woven cloth is the same from SIMD code and from the interpreter', () => {
    const { succeed, read } = workspace();
    const options = '--constant width=16 --constant height=8 --invocations 16,8 --bind pixels=zeros:16x8 --math strict';
    for (const backend of ['wasm', 'interpreter']) {
      succeed(`run weave.wgsl ${options} --backend ${backend} --out pixels=${backend}.png`);
    }
    expect(new Set(pictureOf(read('wasm.png')).levels).size).toBeGreaterThan(100);
    expect(read('wasm.png')).toEqual(read('interpreter.png'));
  });
});

describe('a failure names its cause and writes nothing', () => {
  const files = {
    'wrong.wgsl': '@compute @workgroup_size(1)\nfn main() { let a = nothing; }',
    'endless.wgsl': ENDLESS,
    'short.bin': new Uint8Array(4),
    'ragged.bin': new Uint8Array(6),
    'broken.json': '[1, 2',
  };
  const BOUND = `${SAXPY} --bind x=[1,2,3] --bind y=zeros:3`;

  test.each([
    ['run wrong.wgsl', 1, /wrong\.wgsl:2:21: error: .*nothing.*\n.*let a = nothing;.*\n +\^{7}\n/],
    ['run absent.wgsl', 1, /cannot read absent\.wgsl: no such file/],
    ['run saxpy.wgsl --global 4', 2, /are for OpenCL/],
    ['run saxpy.wgsl --build-options=-w', 2, /is for OpenCL/],
    ['run saxpy.wgsl --bind x=local:4', 2, /is for OpenCL/],
    [`${BOUND} --entry other`, 1, /no compute entry point 'other'/],
    [`${BOUND} --constant size=1`, 1, /no override 'size'/],
    [`${BOUND} --bind z=1`, 1, /no binding 'z'; it has 'params', 'x', 'y'/],
    [`${SAXPY} --bind y=zeros:3`, 1, /binding 'x'.* is missing/],
    [`${SAXPY} --bind x=zeros:3`, 1, /binding 'y' is missing/],
    ['run saxpy.wgsl --bind params=short.bin --bind x=[1] --bind y=[1]', 1, /'params' has 4 bytes.* at least 8/],
    [`${SAXPY} --bind x=ragged.bin`, 1, /ragged\.bin has 6 bytes, which is not a whole number of the 4-byte/],
    [`${SAXPY} --bind x=absent.json`, 1, /cannot read absent\.json/],
    [`${SAXPY} --bind x=broken.json`, 1, /broken\.json is not valid JSON/],
    [`${SAXPY} --bind x=[1,"two"]`, 1, /'x\[1\]', of type f32, cannot hold "two"/],
    [`${SAXPY} --bind x=zeros:0`, 1, /too small for 'x'/],
    [`${SAXPY} --bind x=zeros:99999999999`, 1, /too large for 'x'/],
    [`${BOUND} --out x=absent/x.json`, 1, /cannot write absent\/x\.json: no such file/],
    [`${BOUND} --out x=x.png --size 2x2`, 1, /'x' holds 3 pixels, which is not 2x2/],
    [`${BOUND} --out x=x.png`, 2, /add --size WxH/],
    [`${BOUND} --out x=x.txt`, 2, /\.json, \.csv, \.npy, \.bin or \.png/],
    [`${BOUND} --out x=y.json`, 2, /two outputs would go to y\.json/],
    [`${BOUND} --bind x=[1]`, 2, /'x' is given twice/],
    [`${BOUND} --bind 0:1=[1]`, 2, /'x' is bound twice/],
    [`${BOUND} --workgroups 1`, 2, /cannot be used with/],
    ['run saxpy.wgsl --bind x', 2, /a name, then =/],
    ['run saxpy.wgsl --workgroups 1,2,3,4', 2, /one to three whole numbers/],
    ['run saxpy.wgsl --backend cuda', 2, /wasm, llvm, interpreter/],
    ['run saxpy.wgsl --threads 0', 2, /'threads' must be a whole number from 1/],
    ['run saxpy.wgsl --unheard-of', 2, /unknown option/],
  ])('%s', (line, status, message) => {
    const { attempt, list } = workspace(files);
    const before = list();
    const result = attempt(`${line} --out y=y.json`);
    expect(result.stderr).toMatch(message);
    expect(result.stderr).not.toMatch(/^\s+at /m);
    expect({ status: result.status, stdout: result.stdout, files: list() }).toEqual({
      status,
      stdout: '',
      files: before,
    });
  });

  test.each(['1', '2'])('a timeout on %s threads leaves an earlier output as it was', (threads) => {
    const { attempt, read } = workspace({ ...files, 'out.json': 'earlier' });
    const { status, stderr } = attempt(
      `run endless.wgsl --bind data=0 --out data=out.json --timeout 0.3 --threads ${threads}`,
    );
    expect(stderr).toContain('timed out after 0.3 s');
    expect([status, String(read('out.json'))]).toEqual([1, 'earlier']);
  });

  test('Ctrl-C ends an endless loop', async () => {
    const { start, list } = workspace(files);
    const child = start('run endless.wgsl --bind data=0 --out data=out.json --timeout 30');
    await once(child.stderr, 'data');
    await setTimeout(500);
    child.kill('SIGINT');
    // On a busy machine it may still be compiling, and then the signal itself ends it.
    const [status, signal] = await once(child, 'exit');
    expect([130, 'SIGINT']).toContain(status ?? signal);
    expect(list()).not.toContain('out.json');
  });
});
