import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Builder } from '../../src/ir/builder.ts';
import { Func, Parameter } from '../../src/ir/nodes.ts';
import { parse, parseFunc, parseKernel } from '../../src/ir/text/parser.ts';
import { printFunc, printKernel, printModule } from '../../src/ir/text/printer.ts';
import { f16, f32, f64, i64, u32 } from '../../src/ir/types.ts';
import { constantFromBits } from '../../src/ir/values.ts';
import { verifyKernel, verifyModule } from '../../src/ir/verifier.ts';

const HIGH = `override @length: u32 (id: 3, hasDefault: false)
struct Counter { hits: u32, frame: mat2x2<f32> }
layout $0 = vec2<f32> size 8 align 8 { f32 every 8 }
layout $1 = mat2x2<f32> size 16 align 8 { $0 every 4 }
layout $2 = Counter size 32 align 16 { atomic<u32> at 0, $1 at 16 }
variable @counter: ptr<storage, $2> (group: 0, binding: 1)
variable @tile: ptr<workgroup, array<f32, @length>>
variable @seed: ptr<private, vec2<u32>> = vec2<u32>(1u, 2u)
variable @image: texture_storage_2d_array<rgba8unorm, write> (group: 1, binding: 0)
variable @shadow: texture_depth_multisampled_2d readonly (group: 1, binding: 1)
input @id: vec3<u32> (builtin: global_invocation_id)
override @derived: u32

fn @pick(%from: ptr<function, array<f32, 4>>, %choice: i32) -> f32 {
  %picked = switch %choice {
    case -1, 2 {
      %0 = access %from, %choice
      %1 = load %0
      yield %1
    }
    case 3, default {
      return 0.1f
    }
  }
  return %picked
}

fn @main() {
  %id = input(@id)
  %swapped: vec2<u32> = shuffle([1, 0]) %id
  %values: ptr<function, array<f32, 4>> = variable array<f32, 4>()
  loop {
    block continuing ^0 {
      %0 = call @pick(%values, -7i)
      %1 = lt %0, f32(0x7f800000)
      if %1 { break ^0 }
      %2 = access @counter, 0u
      %3 = atomic(compareExchange) %2, 0u, 1u
    }
    %4 = subgroup(subgroupAny) true
    if %4 { break }
    continue
  }
  barrier(workgroup)
  return
}

entry main @main compute size(@derived, 1u, 1u) uses(@id, @counter, @tile, @length)
`;

const LOWERED = `memory @table: constant[4] = "00ff107f"
memory @input: storage[16] slot 0 readonly
memory @output: storage[4] slot 1

fn @both(%x: u32) -> u32, bool {
  %0 = eq %x, 0u
  return %x, %0
}

fn @main() {
  %x = id(of: global, axis: 0)
  %byte: u32 = read(1) @table, 2u, true
  %pair: array<u32, 2> = readRecord(stride: 0) @input, 0u, true
  %word = extract %pair, 1u
  %0 = call @both(%word)
  %valid = extract %0, 1u
  %a, %b = loop ^0 (%i = 0u, %wide = -1i64) {
    loop {
      %done = ge %i, %x
      if %done { break ^0 %i, %wide }
      break
    }
    %next = add %i, 1u
    continue %next, %wide
  }
  %larger = if %valid {
    yield %a
  } else {
    yield %byte
  }
  %old = update(max) @output, 0u, %valid, %larger
  return
}

kernel @main lowered size(8, 2, 1)
`;

const MACHINE = `memory @tile: workgroup[64]
cell @cell: vec4<f32>

fn @main(%x: u32, %y: u32, %z: u32, %count: u32) {
  declare(true) @tile
  set @cell, vec4<f32>(0f, -0f, 1e-45f, 1.5f)
  %0 = get @cell
  %1 = lt %0, vec4<f32>()
  %2 = any %1
  write @tile, 0u, %2, %0
  return
}

kernel @main machine size(4, 1, 1)
`;

describe('text comes back as it was written', () => {
  test('a module', () => {
    const module = parse(HIGH);
    verifyModule(module);
    expect(printModule(module)).toBe(HIGH);
  });

  test.each([
    ['lowered', LOWERED],
    ['machine', MACHINE],
  ])('a %s kernel', (_, text) => {
    const kernel = parseKernel(text);
    verifyKernel(kernel);
    expect(printKernel(kernel)).toBe(text);
  });

  test.each([
    [f16, fc.nat(0xffff)],
    [f32, fc.nat(0xffffffff)],
    [f64, fc.bigInt(0n, 2n ** 64n - 1n)],
    [i64, fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n)],
  ])('every bit of a constant of type $name', (type, patterns) => {
    const keepsBits = (bits) => {
      const func = new Func('f', [], [type]);
      new Builder(func.body).return([constantFromBits(type, bits)]);
      return parseFunc(printFunc(func)).body.end.operands[0].bits === bits;
    };
    fc.assert(fc.property(patterns, keepsBits), { seed: 1, numRuns: 500 });
  });
});

test('names that clash or hold other characters stay apart', () => {
  const parameters = ['a', 'a', 'a.1', 'größe }', '1'].map((name) => new Parameter(u32, name));
  const func = new Func('f g', parameters, []);
  new Builder(func.body).return();
  expect(printFunc(func)).toContain('fn @f_g(%a: u32, %a.1: u32, %a.1.1: u32, %größe__: u32, %_: u32) {');
  expect(printFunc(parseFunc(printFunc(func)))).toBe(printFunc(func));
});

test.each([
  ['fn @f() {\n  %a = add %b, 1u\n}', 'ir:2:12: error: %b is not defined'],
  ['fn @f() {\n  %a = plus 1u, 1u\n}', "ir:2:8: error: there is no op 'plus'"],
  ['fn @f() { %a = add 1, 1u }', 'a constant needs the suffix of its type'],
  ['fn @f() { %a = add -1u, 1u }', 'u32 cannot hold -1'],
  ['fn @f() { %a = convert 1u }', 'the type of %a does not follow'],
  ['fn @f(%a: u32, %a: u32) {}', '%a is defined twice'],
  ['fn @f() { break }', 'there is nothing here to break'],
  ['fn @f() {', 'the text ends too early'],
])('refuses %j', (text, message) => {
  expect(() => parse(text)).toThrow(message);
});
