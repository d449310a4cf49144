/** A sandbox's script whose target fails in the way that its input says. */
import { serve } from '../../scripts/fuzz/checker.js';
import { HeddleError } from '../../src/base/diagnostics.ts';

serve({
  patience: 0.3,
  check(input) {
    const text = Buffer.from(input).toString();
    if (text.includes('refuse')) throw new HeddleError('invalid-data', 'no');
    if (text.includes('disguise')) throw new HeddleError('invalid-data', 'damaged: Cannot read properties of null');
    if (text.includes('bug')) throw new TypeError(`a slip at ${text.indexOf('bug')}`);
    if (text.includes('exit')) process.exit(3);
    while (text.includes('hang'));
  },
});
