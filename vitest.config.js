import { readdirSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join, posix, sep } from 'node:path';
import { defineConfig } from 'vitest/config';
import { Sequencer } from './test/support/sequencer.js';
import { SkipReporter } from './test/support/skip-reporter.js';

/** Signs that a test changes what a process has only one of, or counts its workers or the bytes in its heap. */
const NEEDS_OWN_PROCESS = /\bvi\.(mock|stub)|\binstall\(|on\('worker'|allocatedBytes|setFlagsFromString/;

/** `npm run test:long` runs these: Chromium, the fuzzers and the soak. */
const LONG = /^test\/(browser\/|playground\/page\.|random\/random\.|fuzz\/(fuzz|generated)\.|runtime\/soak\.)/;

const testsIn = (folder) =>
  readdirSync(join(import.meta.dirname, folder), { recursive: true })
    .filter((name) => name.endsWith('.test.js'))
    .map((name) => posix.join(folder, ...name.split(sep)));
const tests = ['test', 'examples'].flatMap(testsIn);
const isAlone = (path) => NEEDS_OWN_PROCESS.test(readFileSync(join(import.meta.dirname, path), 'utf8'));

const projectsFor = (group, paths) => [
  { extends: true, test: { name: `${group}-alone`, include: paths.filter(isAlone) } },
  {
    extends: true,
    test: {
      name: `${group}-shared`,
      include: paths.filter((path) => !isAlone(path)),
      // Loading the compiler and warming it up takes longer than most test files do.
      isolate: false,
      // Node loads src/ itself, because Vitest makes every use of an imported name a call of a getter.
      server: { deps: { external: [/\/src\/.*\.ts$/] } },
      setupFiles: ['test/support/shared-process.js'],
    },
  },
];

// No test uses TLS, and Node 20 would read these certificates in each of the hundreds of processes that they start.
delete process.env.NODE_EXTRA_CA_CERTS;

export default defineConfig({
  test: {
    // By default one core is left idle, which on a machine with two doubles the time.
    maxWorkers: availableParallelism(),
    // Transforming src/ takes longer than most test files do.
    experimental: { fsModuleCache: true },
    // No core is idle, so what V8 does on other threads is not free.
    execArgv: ['--min-semi-space-size=32', '--single-threaded-gc', '--no-turbo-inlining'],
    sequence: { sequencer: Sequencer },
    testTimeout: 120_000,
    reporters: ['default', new SkipReporter()],
    projects: [
      ...projectsFor(
        'usual',
        tests.filter((path) => !LONG.test(path)),
      ),
      ...projectsFor(
        'long',
        tests.filter((path) => LONG.test(path)),
      ),
    ],
  },
});
