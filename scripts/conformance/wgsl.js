import { HeddleError } from '../../src/base/diagnostics.ts';
import { readShader } from '../../src/compiler/shader.ts';
import { compileRunnable } from './compile.js';

export function checkValidWgsl(text, name) {
  compileRunnable(readShader(text, { name }).module);
  return 'accepted';
}

export function checkInvalidWgsl(text, name) {
  try {
    readShader(text, { name });
  } catch (error) {
    const isPlaced = ({ severity, line, column }) => severity === 'error' && line >= 1 && column >= 1;
    if (error instanceof HeddleError && error.diagnostics.some(isPlaced)) return 'refused with a position';
    throw new Error(`refused without a position: ${error.message}`, { cause: error });
  }
  throw new Error('an invalid shader was accepted');
}
