/** Khronos's `spirv-as` and `spirv-opt`, through pipes. */
import { execFileSync } from 'node:child_process';

const pipe = (tool, flags, input) =>
  execFileSync(tool, [...flags, '-', '-o', '-'], { input, maxBuffer: Infinity, stdio: 'pipe' });

export const assemble = (text, target = 'vulkan1.1') => pipe('spirv-as', ['--target-env', target], text);

export const optimise = (bytes, passes = ['-O']) => pipe('spirv-opt', passes, bytes);
