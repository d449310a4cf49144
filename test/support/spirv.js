/** Khronos's tools, run directly. */
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export const hasSpirvTools = ['glslangValidator', 'spirv-as'].every((tool) => !spawnSync(tool, ['--version']).error);

/** The words of a GLSL shader, or of SPIR-V assembly. */
export function spirvOf(text, target = 'vulkan1.1', stage = 'comp') {
  const folder = mkdtempSync(join(tmpdir(), 'heddle-spirv-'));
  const flags = ['--target-env', target, '-o', join(folder, 'shader.spv')];
  try {
    if (/^\s*#version/m.test(text))
      execFileSync('glslangValidator', ['--stdin', '-S', stage, ...flags], { input: text });
    else execFileSync('spirv-as', ['-', ...flags], { input: text });
    return new Uint32Array(Uint8Array.from(readFileSync(flags.at(-1))).buffer);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
