import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';

test('the particles stop where they die', () => {
  const path = fileURLToPath(new URL('../../examples/particles.js', import.meta.url));
  // The upward speeds in the four steps of a quarter second are 6, 4, 2 and 0.
  expect(execFileSync(process.execPath, [path], { encoding: 'utf8' }).trim().split('\n')).toEqual([
    'step 1: 75000 alive',
    'step 2: 50000 alive',
    'step 3: 25000 alive',
    'step 4: 0 alive',
    'the first four ended at heights 1.5, 2.5, 3, 3',
  ]);
});
