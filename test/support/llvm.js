import { describeEnvironment } from '../../src/api/index.ts';

export const hasLlvm = describeEnvironment().backends.some(({ name, available }) => name === 'llvm' && available);
