/** Reads the files of piglit's cl-program-tester: a `[config]` section, any `[test]` sections, and a program. */
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const SECTION = /^\s*\[(config|test)\]\s*$/;
const SETTING = /^\s*(\w+)\s*:\s*(.*?)\s*$/;
const INLINE_SOURCE = /^\s*\[program source\].*$/m;

/** Without comments, and with each line that ends in a backslash joined to the next. */
function linesOf(text) {
  const joined = text.replace(/#.*/g, '').replace(/\\[ \t\r]*\n/g, ' ');
  return joined.split('\n').filter((line) => line.trim() !== '');
}

/** A test inherits the settings of `[config]`. Its `arg_in` and `arg_out` lines are gathered in lists. */
function readSections(text) {
  const config = {};
  const tests = [];
  for (const line of linesOf(text)) {
    const [, section] = SECTION.exec(line) ?? [];
    if (section === 'test') tests.push({ ...config, name: `test ${tests.length + 1}`, arg_in: [], arg_out: [] });
    if (section) continue;
    const [, key, value] = SETTING.exec(line) ?? [];
    if (!key) throw new Error(`the line '${line}' is neither a section nor a setting`);
    const settings = tests.at(-1) ?? config;
    if (Array.isArray(settings[key])) settings[key].push(value);
    else settings[key] = value;
  }
  return { config, tests };
}

/** A `.cl` file has its sections in a comment. A `.program_test` has its source at the end, or names its file. */
export function readProgramTest(path) {
  const text = readFileSync(path, 'utf8');
  if (path.endsWith('.cl')) return { ...readSections(/\/\*!([^]*?)!\*\//.exec(text)?.[1] ?? ''), source: text };
  const [sections, inline] = text.split(INLINE_SOURCE);
  const { config, tests } = readSections(sections);
  return { config, tests, source: inline ?? readFileSync(join(dirname(path), config.program_source_file), 'utf8') };
}

export const isSet = (flag) => flag === 'true' || flag === '1';

/** The options of `run` for a test. */
export function rangeOf({ dimensions = '1', global_size = '1', local_size, global_offset }) {
  const axes = (text) =>
    text && text.toUpperCase() !== 'NULL' ? text.split(/\s+/, Number(dimensions)).map(Number) : undefined;
  return { global: axes(global_size), local: axes(local_size), offset: axes(global_offset) };
}
