// The child process: holds one engine and one kernel, and answers the parent's commands.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { kernelCommands } from './kernel-commands.mjs';
import { loadProblem, readExpected } from './problem.mjs';
import { serve, timed } from './serve.mjs';

async function load({ engine, dir, scale, expected }) {
  const driver = await import(`./driver-${engine.driver}.mjs`);
  return {
    driver,
    source: driver.sourceFile && readFileSync(join(dir, driver.sourceFile), 'utf8'),
    problem: await loadProblem(dir, scale),
    expectedOf: (buffer) => readExpected(buffer, expected),
  };
}

serve(kernelCommands({ load, timed }));
