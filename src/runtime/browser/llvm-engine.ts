import { needsNode } from '../../host/browser/needs-node.ts';
import type * as native from '../llvm-engine.ts';

const refuse = needsNode("the 'llvm' back end", 'it loads libLLVM');

export const llvmEngine: typeof native.llvmEngine = refuse;
export const linkNative: typeof native.linkNative = refuse;
