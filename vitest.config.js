import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { SkipReporter } from './test/support/skip-reporter.js';

export default defineConfig({
  test: {
    include: ['test/**/*.test.js', 'examples/*.test.js'],
    // By default one core is left idle, which on a machine with two doubles the time.
    maxWorkers: availableParallelism(),
    // Transforming src/ takes longer than most test files do.
    experimental: { fsModuleCache: true },
    testTimeout: 120_000,
    reporters: ['default', new SkipReporter()],
  },
});
