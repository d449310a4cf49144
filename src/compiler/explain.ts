/** Tells an author what the optimiser sees in a kernel, and what it makes of it. */
import type { UniformSource } from '../analysis/dispatch-facts.ts';
import { rankUniforms } from '../analysis/uniforms.ts';
import type { Kernel } from '../ir/module.ts';
import type { Operation } from '../ir/nodes.ts';
import { isOp } from '../ir/nodes.ts';
import { functionsOf, memoryOf } from '../ir/walk.ts';
import { cloneKernel } from '../passes/clone.ts';
import { inlineUniforms } from '../passes/inline-uniforms.ts';
import { lower } from '../passes/lower/index.ts';
import { promoteMemories } from '../passes/promote-memories.ts';
import { simplify } from '../passes/simplify.ts';
import { holdInWords } from '../passes/words/index.ts';
import type { AccessKind } from '../simd/access-kinds.ts';
import { accessKinds } from '../simd/access-kinds.ts';
import type { LoopReport, Place } from './explain-loops.ts';
import { LoopExplainer, placeOf } from './explain-loops.ts';
import { KernelCompiler } from './kernel-compiler.ts';
import type { Pipeline } from './shader.ts';
import { SourceText } from './source-text.ts';

export type { InductionVariableReport, LoopReport } from './explain-loops.ts';

export interface AccessReport extends Place {
  readonly variable: string;
  readonly kind: AccessKind;
  readonly operation: 'read' | 'write' | 'atomic';
}

export interface EntryPointReport {
  readonly name: string;
  /** In source order. */
  readonly loops: LoopReport[];
  /** What the kernel would be specialised on, best first. */
  readonly inlinedUniforms: string[];
  /** Those of buffers and of workgroup variables, in source order. */
  readonly accesses: AccessReport[];
}

export interface ExplainSettings {
  readonly specialize: boolean;
  /** The value of a uniform, if it was given. */
  readonly uniform: (source: UniformSource) => number | undefined;
}

/** Nothing that is reported depends on the machine or on fusing. */
const SETTINGS = { math: 'strict', target: { lanes: 4, registers: 16, fusedMultiplyAdd: false } } as const;
const BEST_FIRST: readonly AccessKind[] = ['uniform', 'contiguous', 'strided', 'scattered'];

export function explainPipeline(pipeline: Pipeline, { specialize, uniform }: ExplainSettings): EntryPointReport {
  const { entryPoint, workgroupSize, bindings } = pipeline;
  const compiler = new KernelCompiler(pipeline, SETTINGS);
  const sources = specialize ? rankUniforms(compiler.general).map(({ source }) => source) : [];
  const uniforms = sources.flatMap((source) => {
    const value = uniform(source);
    return value === undefined ? [] : [{ source, value }];
  });
  const plain = plainKernel(pipeline, compiler);
  const specialised = cloneKernel(plain);
  inlineUniforms(specialised, uniforms);

  const text = new SourceText(bindings);
  const loops = new LoopExplainer(entryPoint.func, plain, text, { workgroupSize, uniform });
  const main = entryPoint.span?.source;
  // OpenCL's indices have 64 bits, and their shapes show only in words.
  const kernels = [plain, specialised].map((kernel) => (pipeline.module.addressType ? inWords(kernel) : kernel));
  const accesses = new Map(kernels.flatMap((kernel) => [...accessesOf(kernel, pipeline)]));
  return {
    name: entryPoint.name,
    loops: loops.explain(compiler.optimised({ effort: 'full', aliased: false, uniforms }), main),
    inlinedUniforms: sources.flatMap((source) => text.pathsOf(source)),
    accesses: [...accesses.values()].sort((a, b) => a.start - b.start).map(({ report }) => report),
  };
}

function inWords(kernel: Kernel): Kernel {
  const words = holdInWords(cloneKernel(kernel));
  for (const func of functionsOf(words)) simplify(func);
  return words;
}

/**
 * Closer to the source than the general kernel: what is dead, or never repeats, is still there. But C counts and
 * indexes in 64 bits, which the analyses can follow only once they are simplified words.
 */
function plainKernel(pipeline: Pipeline, compiler: KernelCompiler): Kernel {
  if (pipeline.module.addressType) return compiler.general;
  const kernel = lower(pipeline, false);
  promoteMemories(kernel);
  return kernel;
}

/** One access in the source may have become many, and is as slow as the worst of them. */
function accessesOf(
  kernel: Kernel,
  { entryPoint, bindings }: Pipeline,
): Map<string, { start: number; report: AccessReport }> {
  const main = entryPoint.span?.source;
  const accesses = new Map<string, { start: number; report: AccessReport }>();
  for (const [access, kind] of accessKinds(kernel)) {
    const [memory, { span }] = [memoryOf(access), access];
    if (!span || !memory || memory.space === 'private' || memory.space === 'constant') continue;
    // The buffer that holds what is printed comes after the author's.
    if (memory.slot >= bindings.length) continue;
    const report = { ...placeOf(span, main), variable: memory.name, kind, operation: operationOf(access) };
    const key = `${span.source.name} ${span.start} ${span.end} ${report.operation} ${memory.name}`;
    const known = accesses.get(key)?.report.kind;
    if (!known || BEST_FIRST.indexOf(kind) > BEST_FIRST.indexOf(known))
      accesses.set(key, { start: span.start, report });
  }
  return accesses;
}

function operationOf(access: Operation): AccessReport['operation'] {
  return isOp(access, 'update') ? 'atomic' : access.type.kind === 'void' ? 'write' : 'read';
}
