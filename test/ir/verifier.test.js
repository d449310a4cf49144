import { describe, expect, test } from 'vitest';
import { Block } from '../../src/ir/nodes.ts';
import { parse, parseFunc, parseKernel } from '../../src/ir/text/parser.ts';
import { verifyFunc, verifyKernel, verifyModule } from '../../src/ir/verifier.ts';

const DECLARATIONS = `
  memory @data: storage[4] slot 0
  memory @settings: uniform[4] slot 1
  memory @unbound: storage[4]
  memory @own: private[4]
  cell @cell: u32
  override @size: u32
  struct Pair { count: u32, weight: f32 }
  fn @twice(%n: u32) -> u32 { return %n }
`;

/** In a body, `|` stands for a line break. */
const funcOf = (body) => parseFunc(`${DECLARATIONS} fn @f(%n: u32, %c: bool) { ${body.replaceAll('|', '\n')} }`);

describe('refuses', () => {
  test.each([
    ['high', 'if %c { %a = add %n, 1u } | %b = add %a, 1u', 'operand 0 is not visible'],
    ['high', 'loop (%i = 0u) { break } | %b = add 1u, %i', 'operand 1 is not visible'],
    ['high', '%a: u32 = add %n, 1i', "'add' cannot take (u32, i32) and give u32"],
    ['high', '%a: u32 = convert', "'convert' cannot take ()"],
    ['high', '%a = add(2) %n, %n', "'add' takes no attribute"],
    ['high', 'barrier', 'the attribute does not suit'],
    ['high', '%a: vec2<f32> = shuffle([0, 2]) vec2<f32>()', 'the attribute does not suit'],
    ['high', '%a: f32 = extract Pair(), 0u', 'must name a member of this type'],
    ['high', '%a: u32 = extract Pair(), %n', 'must name a member of this type'],
    ['high', '%a = neg vec2<f32>(1f, 1u)', 'the parts of operand 0 do not make its type'],
    ['high', 'if %n {}', 'expected (bool), found (u32)'],
    ['high', '%a = if %c { yield 1u }', 'expected (u32), found ()'],
    ['high', 'loop (%i = 0u) { if %c { break } | continue 1f }', 'expected (u32), found (f32)'],
    ['high', 'block ^first {} | break ^first', 'exits is not the 1 that leave it'],
    ['high', 'loop ^first { break } | continue ^first', 'target does not enclose it'],
    ['high', 'block ^only { continue ^only } | unreachable', 'only a loop can be continued'],
    ['high', 'return 1u', 'expected (), found (u32)'],
    ['high', 'loop {} | barrier(workgroup) | unreachable', 'follows a region that has no exit'],
    ['high', 'loop {}', "'unreachable' must follow"],
    ['high', 'if %c { unreachable }', "'unreachable' must follow"],
    ['high', 'switch %n { case 1 {} }', 'exactly one default'],
    ['high', 'switch %n { case 1 {} case 1, default {} }', 'two cases have the same value'],
    ['high', '%a = call @twice(1f)', "do not have the callee's types"],
    ['high', '%a: f32 = call @twice(1u)', "does not have the callee's type"],
    ['high', '%a: u32 = byteLength @data', 'a memory cannot stand here'],
    ['lowered', '%a = sin 1f', "there is no 'sin' at the lowered level"],
    ['lowered', '%a = neg vec2<f32>()', 'cannot have at the lowered level'],
    ['lowered', '%a: vec2<f32> = read @data, 0u, true', 'there is no vec2<f32> at the lowered level'],
    ['lowered', '%a = add @size, 1u', 'there is no override'],
    ['lowered', 'switch %n { case default {} }', 'there is no switch'],
    ['lowered', 'if %c { return }', "a return must end its function's body"],
    ['lowered', 'loop { if %c { continue } | break }', "a continue must end its loop's body"],
    ['lowered', 'write @settings, 0u, true, %n', 'the memory is read-only'],
    ['lowered', 'write @unbound, 0u, true, %n', 'has a slot if and only if'],
    ['lowered', 'write(2) @data, 0u, true, 1f', 'only a u32 is narrowed'],
    ['lowered', '%a = update(compareExchange) @data, 0u, true, %n', 'the attribute does not suit'],
    ['lowered', 'update(add) @data, 0u, true, %n', 'the atomic has the wrong types'],
    ['lowered', 'declare(true) @data', 'needs private or workgroup memory'],
    ['lowered', 'writeRecord(stride: 8) @data, 0u, true, %n, %n', 'the attribute does not suit'],
    ['lowered', '%a = id(of: index, axis: 1)', 'the attribute does not suit'],
    ['machine', 'barrier(workgroup)', "there is no 'barrier' at the machine level"],
    ['machine', 'declare(false) @own', 'the attribute does not suit'],
    ['machine', '%a = add @cell, 1u', 'a cell is the first operand of get and set alone'],
    ['machine', '%a = get %n', 'a cell is the first operand of get and set alone'],
    ['machine', '%a = extract vec4<u32>(), 4u', 'a constant in range'],
  ])('at the %s level: %s', (level, body, message) => {
    const func = funcOf(body);
    expect(() => verifyFunc(func, level)).toThrow(message);
  });

  test.each([
    ['a stale exit', ([region]) => region.exits.push(region.exits[0]), 'list of 3 exits is not the 2'],
    ['a lost exit', ([region]) => region.exits.pop(), 'list of 1 exits is not the 2'],
    ['a node that stands twice', (nodes) => nodes.push(nodes[1]), 'this operation is defined twice'],
    ['a missing arm', ([region]) => region.bodies.pop(), 'this if has 1 bodies'],
    ['an unfinished block', ([region]) => (region.bodies[0] = new Block()), 'has no jump at its end'],
  ])('%s', (_, damage, message) => {
    const func = funcOf('if %c {} | %a = add %n, 1u');
    verifyFunc(func, 'high');
    damage(func.body.nodes);
    expect(() => verifyFunc(func, 'high')).toThrow(message);
  });

  test.each([
    ['fn @g() { %a = id(of: local, axis: 0) } fn @f() {} kernel @f lowered size(1)', 'only the entry function'],
    ['fn @g() {} fn @f() { call @g() } kernel @g lowered size(1)', 'not listed before its caller'],
    ['fn @f() {} kernel @f machine size(1)', 'takes (u32, u32, u32, u32)'],
    [
      'cell @c: u32 fn @g() { set @c, 0u } fn @f() { set @c, 0u } kernel @f machine size(1)',
      'belongs to another function',
    ],
  ])('the kernel %s', (text, message) => {
    expect(() => verifyKernel(parseKernel(text))).toThrow(message);
  });

  test('an input that the entry point does not list', () => {
    const text = 'input @i: u32 (location: 0) fn @f() { %i = input(@i) } entry f @f vertex size() uses()';
    expect(() => verifyModule(parse(text))).toThrow('the entry point lacks this input');
  });
});

test('the message marks the instruction at fault', () => {
  const func = funcOf('%a = add %n, 1u | if %c { %b: u32 = mul %a, 2f }');
  expect(() => verifyFunc(func, 'high')).toThrow(
    [
      "invalid IR in @f: 'mul' cannot take (u32, f32) and give u32",
      '  fn @f(%n: u32, %c: bool) {',
      '    %a = add %n, 1u',
      '    if %c {',
      '>     %b: u32 = mul %a, 2f',
    ].join('\n'),
  );
});
