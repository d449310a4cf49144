/** Compiles and runs OpenCL C through the library, on each back end. */
import { execFileSync } from 'node:child_process';
import { describe } from 'vitest';
import { compile } from '../../src/api/index.ts';
import { clangFlags, translatorFlags } from '../../src/host/clang/flags.ts';
import { findToolchain } from '../../src/host/clang/toolchain.ts';
import { hasClang } from '../support/clang.js';
import { hasLlvm } from '../support/llvm.js';

const SETTINGS = [{ backend: 'interpreter' }, { backend: 'wasm', effort: 'full' }, { backend: 'llvm', effort: 'full' }];

export const compileOpenCl = (source, options) => compile(source, { language: 'opencl', ...options });

/** Runs a kernel, which is the source's only one unless `entry` names it. Any other option goes to `compile`. */
export async function runOpenCl(source, args, { entry, global = 1, local, offset, onPrint, ...options } = {}) {
  const program = await compileOpenCl(source, options);
  return program.kernel(entry).run(args, { global, local, offset, onPrint });
}

/** As another toolchain might make it: with pointers of either size, and no debug information. */
export function spirvOfOpenCl(source, pointerBits = 64) {
  const toolchain = findToolchain();
  const narrowed = { spir64: 'spir', spirv64: 'spirv32' };
  const flags = clangFlags(toolchain, ['-w'], false).map((flag) => (pointerBits === 32 && narrowed[flag]) || flag);
  const output = execFileSync(toolchain.clang.command, flags, { input: source, stdio: 'pipe' });
  return toolchain.translator
    ? execFileSync(toolchain.translator.command, translatorFlags(false), { input: output })
    : output;
}

export function describeOpenCl(title, body) {
  describe.skipIf(!hasClang)(`${title} (needs clang)`, body);
}

/** `body` is given the options that choose each back end. */
export function describeOnEachBackend(title, body) {
  for (const settings of SETTINGS) {
    const needsLlvm = settings.backend === 'llvm';
    const needs = `(needs clang${needsLlvm ? ' and libLLVM' : ''})`;
    describe.skipIf(!hasClang || (needsLlvm && !hasLlvm))(`${title} on ${settings.backend} ${needs}`, () =>
      body(settings),
    );
  }
}
