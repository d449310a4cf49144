import { defineConfig } from 'vitest/config';
import { SkipReporter } from './test/support/skip-reporter.js';

export default defineConfig({
  test: {
    include: ['test/**/*.test.js', 'examples/*.test.js'],
    testTimeout: 120_000,
    reporters: ['default', new SkipReporter()],
  },
});
