import type * as host from '../../clang/index.ts';
import { needsNode } from '../needs-node.ts';

export const compileOpenCl: typeof host.compileOpenCl = needsNode('OpenCL C', 'the program clang reads it');
