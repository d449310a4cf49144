/** The process that builds and runs piglit's files, so that a crash or a hang costs one test. */
import { compile, HeddleError } from '../../../src/api/index.ts';
import { isSet, rangeOf, readProgramTest } from './format.js';
import { readArgument } from './images.js';

const POINTER_BYTES = 8;

function failedWith(error) {
  const detail = error instanceof HeddleError ? error.message : error.stack.split('\n', 4).join('\n');
  const [message] = (error.diagnostics?.find(({ severity }) => severity === 'error') ?? error).message.split('\n');
  return { failure: { cause: message.replace(/\b\d+\b/g, 'N'), detail } };
}

/** piglit sets a `NULL` buffer with the size of a pointer: that much `__local` memory, or else a null pointer. */
function valueFor(argument, declared) {
  if (!argument.isNull) return argument.bytes();
  return declared?.kind === 'local' ? { localBytes: Math.max(argument.byteLength, POINTER_BYTES) } : null;
}

async function runTest(program, test) {
  const [inputs, outputs] = [test.arg_in, test.arg_out].map((lines) => lines.map(readArgument));
  const kernel = program.kernel(test.kernel_name);
  const declared = program.reflection.entryPoints.find(({ name }) => name === kernel.name).arguments;
  const values = [];
  for (const output of outputs) values[output.index] = output.junk();
  for (const input of inputs) values[input.index] = valueFor(input, declared[input.index]);
  const given = [];
  for (const argument of [...outputs, ...inputs]) given[argument.index] = argument.holding(values[argument.index]);
  await kernel.run(given, rangeOf(test));
  return judge(
    test,
    outputs.map((output) => output.mismatchesIn(values[output.index])),
  );
}

/** piglit takes any number where a file expects NaN or an infinity, and some of its files rely on that. */
const isOverlooked = ({ got, expected }) => !Number.isNaN(got) && !Number.isFinite(Number(expected));

/** A pass that overlooks something is marked. */
function judge(test, mismatchesByOutput) {
  const wrong = mismatchesByOutput.map((mismatches) => mismatches.find((mismatch) => !isOverlooked(mismatch)));
  if (isSet(test.expect_test_fail))
    return wrong.every(Boolean) ? {} : { failure: { cause: 'gave what it should not' } };
  const { detail } = wrong.find(Boolean) ?? {};
  return detail ? { failure: { cause: 'wrong values', detail } } : { isLenient: mismatchesByOutput.flat().length > 0 };
}

/** OpenCL reports an undefined function when it builds, so a build test makes every kernel's code. */
async function testBuild(building, config) {
  const mustFail = isSet(config.expect_build_fail);
  try {
    const program = await building;
    for (const { name } of program.reflection.entryPoints) program.kernel(name).emit('ir');
  } catch (error) {
    return mustFail && (error.code === 'invalid-shader' || error.message.includes('build option'))
      ? {}
      : failedWith(error);
  }
  return mustFail ? { failure: { cause: 'built, though it should not' } } : {};
}

/** Sends an outcome for each test from `first` on. */
async function runFile({ path, first, settings }) {
  const { config, tests, source } = readProgramTest(path);
  const building = compile(source, { ...settings, language: 'opencl', buildOptions: config.build_options });
  if (tests.length === 0) process.send(await testBuild(building, config));
  for (const test of tests.slice(first))
    process.send(await building.then((program) => runTest(program, test)).catch(failedWith));
}

export function servePiglit() {
  process.on('message', (request) => void runFile(request));
  process.on('disconnect', () => process.exit());
}
