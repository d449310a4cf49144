/** Runs piglit's OpenCL program tests. Each `[test]` section counts once, and so does a file that only has to build. */
import { existsSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { isSampled } from '../choose.js';
import { rangeOf, readProgramTest } from './format.js';
import { Supervisor } from './supervisor.js';

const FOLDERS = ['tests/cl/program', 'generated_tests/cl'];
const OPENCL_C_VERSION = 12;
const MOST_INVOCATIONS = 2 ** 20;
const GROUPS = ['no extension', 'double and half', 'other extensions'];

export const isPiglit = (root) => FOLDERS.some((folder) => existsSync(join(root, folder)));

function chooseFiles(root, { match = '', sample = 1 }) {
  const folders = FOLDERS.filter((folder) => existsSync(join(root, folder)));
  const names = folders.flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true }).map((name) => `${folder}/${name}`),
  );
  return names
    .filter((name) => /\.(cl|program_test)$/.test(name) && name.match(match) && isSampled(name, sample))
    .sort();
}

function groupOf({ require_device_extensions: extensions }) {
  return GROUPS[!extensions ? 0 : /cl_khr_fp(16|64)/.test(extensions) ? 1 : 2];
}

/** Why piglit itself would not run a file on an OpenCL C 1.2 device such as this. */
function reasonToSkip({ config, tests }) {
  if (config.clc_version_min > OPENCL_C_VERSION || config.clc_version_max < OPENCL_C_VERSION)
    return 'is for another version of OpenCL C';
  if (config.device_regex ?? config.platform_regex) return "is for one vendor's devices";
  const isHuge = (test) => rangeOf(test).local?.some((size) => size >= MOST_INVOCATIONS);
  return tests.length > 0 && tests.every(isHuge) ? 'asks for a workgroup that no device has' : undefined;
}

async function runFile(supervisor, root, file) {
  const programTest = readProgramTest(join(root, file));
  const names = programTest.tests.length > 0 ? programTest.tests.map(({ name }) => name) : ['build'];
  const skipped = reasonToSkip(programTest);
  const outcomes = skipped ? [] : await supervisor.run(join(root, file), names.length);
  const group = groupOf(programTest.config);
  return names.map((name, index) => ({ file, name, group, skipped, ...outcomes[index] }));
}

function printFailures(results) {
  const failed = results.filter(({ failure }) => failure);
  const details = failed.map(({ failure }) => failure.detail ?? failure.cause);
  failed.forEach(({ file, name }, index) => {
    const first = failed[details.indexOf(details[index])];
    console.log(`FAIL ${file}: ${name}: ${first === failed[index] ? details[index] : `as for ${first.name}`}`);
  });
}

function causeOf({ skipped, failure, isLenient }) {
  if (isLenient) return 'passed with another number where the file expects NaN or an infinity, as piglit allows';
  return skipped ? `skipped: ${skipped}` : failure && `failed: ${failure.cause}`;
}

function printCauses(results) {
  const causes = new Map();
  for (const result of results) {
    const cause = causeOf(result);
    if (cause) (causes.get(cause) ?? causes.set(cause, []).get(cause)).push(basename(result.file));
  }
  for (const [cause, files] of [...causes].sort(([, a], [, b]) => b.length - a.length)) {
    console.log(`${String(files.length).padStart(5)} ${cause}`);
    for (const file of new Set(files))
      console.log(`${String(files.filter((each) => each === file).length).padStart(10)} ${file}`);
  }
}

function tally(results) {
  const failed = results.filter(({ failure }) => failure).length;
  const skipped = results.filter((result) => result.skipped).length;
  return { passed: results.length - failed - skipped, failed, skipped };
}

function printGroups(results) {
  for (const group of GROUPS) {
    const members = results.filter((result) => result.group === group);
    const { passed, failed, skipped } = tally(members);
    const share = `${((100 * passed) / members.length).toFixed(2)}% of ${members.length}`;
    if (members.length > 0) console.log(`${group}: ${passed} passed, ${failed} failed, ${skipped} skipped (${share})`);
  }
}

/** Prints the failures as they come and a summary at the end, and gives the counts. */
export async function runPiglit(root, { backend, effort, jobs = 1, timeout = 60, ...filters }) {
  const waiting = chooseFiles(root, filters);
  const results = [];
  const work = async () => {
    const supervisor = new Supervisor({ root, settings: { backend, effort }, seconds: Number(timeout) });
    while (waiting.length > 0) {
      const ofFile = await runFile(supervisor, root, waiting.shift());
      printFailures(ofFile);
      results.push(...ofFile);
    }
    supervisor.stop();
  };
  await Promise.all(Array.from({ length: jobs }, work));
  printCauses(results);
  printGroups(results);
  return tally(results);
}
