import { expect, test } from 'vitest';
import { fixture } from '../formats/tables.js';
import { hasSpirvTools } from '../support/spirv.js';
import { workspace } from './command.js';

const SAXPY = 'run saxpy.wgsl --invocations 3 --bind params=params.csv';
const PARAMS = { 'params.csv': 'a;n\r\n0,5;3\r\n' };
const utf16 = (text) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le');

test('run takes and writes CSV and .npy, whatever the paths', () => {
  const { succeed, read } = workspace({ ...PARAMS, 'é=1.CSV': 'y,x\n10,2\n20,4\n30,6' });
  succeed(`${SAXPY} --bind x=é=1.CSV --bind y=é=1.CSV --out y=a=b.npy`);
  succeed(`${SAXPY} --bind x=[2,2,2] --bind y=a=b.npy --out y=y.csv`);
  expect(String(read('y.csv'))).toBe('12\n23\n34\n');
});

test('a bad value is named, and the output stays as it was', () => {
  const { attempt, read } = workspace({ ...PARAMS, 'x.csv': '1\n1e39\n3', 'y.csv': 'earlier' });
  const { status, stderr } = attempt(`${SAXPY} --bind x=x.csv --bind y=zeros:3 --out y=y.csv`);
  expect([status, String(read('y.csv'))]).toEqual([1, 'earlier']);
  expect(stderr).toContain(`x.csv, line 2: 'x[1]', of type f32, cannot hold "1e39"`);
});

test('map takes its parameters and indices from tables', () => {
  const source = 'fn sum(p: vec3f, gain: f32) -> f32 { return (p.x + p.y + p.z) * gain; }';
  const files = { 'f.wgsl': source, 'p.npy': fixture('i2-big-fortran.npy'), 'gain.csv': '2', 'i.csv': 'index\n1' };
  const { succeed, read } = workspace(files);
  succeed('map f.wgsl --bind p=p.npy --bind gain=gain.csv --indices i.csv --out ./a=b.csv');
  expect(String(read('a=b.csv'))).toBe('0\n24\n');
});

test('explain takes a uniform from a table', () => {
  const { succeed } = workspace({ 'params.csv': 'radius,size.x,size.y\n2,8,8' });
  expect(succeed('explain blur.wgsl --bind params=params.csv')).toContain('loop: 5 trips');
});

test('render reads a texture from a grid, and writes floats', () => {
  const source = `@group(0) @binding(0) var t: texture_2d<f32>;
    @fragment fn main(@builtin(position) p: vec4f) -> @location(0) vec4f {
      return vec4f(textureLoad(t, vec2u(p.xy), 0).x, -p.y, 0, 1);
    }`;
  const { succeed, read } = workspace({ 'f.wgsl': source, 't.npy': fixture('f4.npy') });
  const render = 'render f.wgsl --size 3x2 --bind t={"data":"t.npy","format":"r32float"}';
  succeed(`${render} --out a.csv`);
  expect(String(read('a.csv'))).toBe('0,-0.5,0,1,1,-0.5,0,1,2,-0.5,0,1\n3,-1.5,0,1,4,-1.5,0,1,5,-1.5,0,1\n');
  succeed(`${render} --out a.npy`);
  expect(String(read('a.npy'))).toContain("'shape': (2, 3, 4)");
});

test('a source in UTF-16 with CRLF has the lines and columns of the clean one', () => {
  const source = '// é\nfn f() {\n  let a = missing;\n}\n';
  const { attempt, write } = workspace({ 'a.wgsl': source });
  const clean = attempt('check a.wgsl').stderr;
  write('a.wgsl', utf16(source));
  expect(clean).toContain('a.wgsl:3:11');
  expect(attempt('check a.wgsl').stderr).toBe(clean);
});

test.skipIf(!hasSpirvTools)('a byte order mark in an included file is named (needs glslang)', () => {
  const source = '#version 450\n#extension GL_GOOGLE_include_directive : require\n#include "a.h"\nvoid main() {}';
  const { attempt } = workspace({ 'a.comp': utf16(source), 'a.h': '\ufeff#define A 1\n' });
  expect(attempt('check a.comp').stderr).toContain('a.h: glslang cannot include a file with a byte order mark');
});
