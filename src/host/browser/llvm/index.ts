import type * as host from '../../llvm/index.ts';
import { needsNode } from '../needs-node.ts';

const refuse = needsNode("the 'llvm' back end", 'it loads libLLVM');

export const loadLlvm: typeof host.loadLlvm = refuse;
export const nativeEntry: typeof host.nativeEntry = refuse;
