/** CUDA C++ for compute stages, which nvcc and NVRTC compile without any header. */
import { errorAt } from '../../base/diagnostics.ts';
import type { Module } from '../../ir/module.ts';
import { isIn } from '../../passes/legalise/pointers.ts';
import { cppPasses } from '../cpp/passes.ts';
import type { Target } from '../target.ts';
import { cudaHas } from './builtins.ts';
import { CUDA } from './layouts.ts';
import { writeCuda } from './module.ts';
import { requireWholeWarps } from './whole-warps.ts';

function requireCompute(module: Module): Module {
  const other = module.entryPoints.find(({ stage }) => stage !== 'compute');
  if (other) throw errorAt('unsupported', `CUDA has no ${other.stage} stage`, other.span);
  const handle = module.variables.find(({ type }) => type.kind === 'handle');
  if (handle) throw errorAt('unsupported', 'textures and samplers cannot be written as CUDA', handle.span);
  return module;
}

export const cudaTarget: Target = {
  name: 'cuda',
  passes: [
    requireCompute,
    requireWholeWarps,
    ...cppPasses({
      layouts: () => CUDA,
      builtins: { has: cudaHas },
      isThreaded: (variable) => !isIn(variable, 'workgroup'),
    }),
  ],
  write: writeCuda,
};
