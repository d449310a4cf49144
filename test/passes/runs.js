/** The `bind` and `run` lines of a pass test. */
import { expect } from 'vitest';
import { interpret } from '../../src/backends/interpreter/index.ts';
import { readBits, writeBits } from '../../src/ir/bits.ts';
import { Builder } from '../../src/ir/builder.ts';
import { Func } from '../../src/ir/nodes.ts';
import { parseFunc } from '../../src/ir/text/parser.ts';
import { spellConstant } from '../../src/ir/text/spelling.ts';
import { bool, u32 } from '../../src/ir/types.ts';
import { constantFromBits, Memory } from '../../src/ir/values.ts';
import { functionsOf, memoriesOf } from '../../src/ir/walk.ts';

const RUN = /^@(?<name>\S+)\((?<given>.*?)\)(?: == (?<results>.*?))?(?: leaves @(?<memory>\S+) = (?<contents>.*))?$/;

/** A bare number has the type that its place asks for, and in a memory is a `u32`. */
function constantsOf(text = '', types = []) {
  const items = text.split(/\s*,\s*/);
  const typed = items.map((item, at) => (/^-?[\d.]+$/.test(item) ? item + (types[at] ?? u32).name : item));
  return parseFunc(`fn @f() { return ${typed} }`).body.end.operands;
}

const inMemory = (type) => (type === bool ? u32 : type);

/** Hands `visit` each of the things with its byte offset, one after another, and gives their size. */
function layOut(things, visit = () => {}) {
  return things.reduce((offset, thing) => (visit(thing, offset), offset + thing.type.bits / 8), 0);
}

function bytesOf(constants) {
  const view = new DataView(new ArrayBuffer(layOut(constants)));
  layOut(constants, ({ type, bits }, offset) => writeBits(view, offset, type, bits));
  return new Uint8Array(view.buffer);
}

function expectContents(bytes, expected, message) {
  const found = [];
  layOut(expected, ({ type }, offset) => {
    found.push(constantFromBits(type, readBits(new DataView(bytes.buffer), offset, inMemory(type))));
  });
  expect(found.map(spellConstant), message).toEqual(expected.map(spellConstant));
}

/** A kernel that calls `func`, and writes its results to the binding in `slot`. */
function calling(kernel, func, given, slot) {
  const entry = new Func('run', [], []);
  const builder = new Builder(entry.body);
  const output = Object.assign(new Memory('storage', 'results', 0), { slot });
  const types = func.parameters.map((parameter) => parameter.type);
  layOut(builder.call(func, constantsOf(given, types)), (result, offset) =>
    builder.write(output, offset, builder.convert(result, inMemory(result.type))),
  );
  builder.return();
  return { ...kernel, entry, callees: functionsOf(kernel) };
}

/** Each line is `{ kind, text }`. `moment` goes into the message of a failure. */
export function expectRuns(lines, kernel, moment) {
  const functions = functionsOf(kernel);
  const memories = [...memoriesOf(functions)].filter((memory) => memory.slot >= 0);
  const bound = new Map();
  for (const { kind, text } of lines) {
    if (kind === 'bind') {
      bound.set(...text.slice(1).split(' = '));
      continue;
    }
    const { name, given, results, memory, contents } = RUN.exec(text).groups;
    const func = functions.find((each) => each.name === name);
    const bindings = [];
    for (const each of memories) bindings[each.slot] = bytesOf(constantsOf(bound.get(each.name)));
    const returned = new Uint8Array(8 * func.resultTypes.length);
    const caller = calling(kernel, func, given, bindings.push(returned) - 1);
    Array.from(interpret(caller, { bindings, workgroups: [1, 1, 1] }));
    const message = `${text}, ${moment}`;
    expect(results ?? contents, `what ${text} should give`).toBeDefined();
    expectContents(returned, constantsOf(results, func.resultTypes), message);
    if (memory)
      expectContents(bindings[memories.find((each) => each.name === memory).slot], constantsOf(contents), message);
  }
}
