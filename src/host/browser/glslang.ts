import type * as host from '../glslang.ts';
import { needsNode } from './needs-node.ts';

export const compileGlsl: typeof host.compileGlsl = needsNode('GLSL', 'the program glslang reads it');
