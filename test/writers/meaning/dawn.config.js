/** `npm run test:dawn`. Dawn is one of the benchmark's peers, so `npm test` cannot count on it. */
import { defineConfig } from 'vitest/config';
import { peerEngine } from '../../../bench/lib/engines.mjs';

// The loader reads its paths when a process starts, so the tests' processes must inherit them.
Object.assign(process.env, peerEngine('lavapipe').env);

export default defineConfig({
  test: { include: ['test/writers/meaning/dawn.js'], testTimeout: 120_000, maxConcurrency: 1 },
});
