/** The library: `import { compile } from 'heddle'`. */
export type { Diagnostic, ErrorCode, Severity } from '../base/diagnostics.ts';
export { HeddleError } from '../base/diagnostics.ts';
export type { Finding, FindingKind, FindingSide } from '../base/findings.ts';
export { FindingsError } from '../base/findings-log.ts';
export type {
  ArgumentReflection,
  BindingReflection,
  EntryPointReflection,
  FunctionReflection,
  LayoutReflection,
  MemberReflection,
  OverrideReflection,
  Reflection,
  StageVariableReflection,
} from '../compiler/reflection.ts';
export type { BackendReport, Environment } from '../runtime/index.ts';
export { describeEnvironment } from '../runtime/index.ts';
export type { PlainValue, TypedArray } from '../values/index.ts';
export { alloc, free } from './alloc.ts';
export type { Bindings, BindingValue } from './bindings.ts';
export type {
  AccessReport,
  EntryPointReport,
  ExplainOptions,
  Explanation,
  InductionVariableReport,
  LoopReport,
} from './explain.ts';
export { explain } from './explain.ts';
export type { CallOptions, Inputs, MapOptions, ShaderFunction } from './function.ts';
export type { Kernel, KernelStatistics, RunOptions, RunReport } from './kernel.ts';
export type { LaunchOptions, Size } from './launcher.ts';
export type { ArrayView } from './map/columns.ts';
export type { MapOutput, MapResult } from './map/operands.ts';
export type { IndexRange } from './map/selection.ts';
export type { CompileOptions, Constants, Program } from './program.ts';
export { compile } from './program.ts';
export type { KernelSampler, SamplerDescriptor } from './samplers.ts';
export type { TextureData } from './textures.ts';
export type { TargetName, TranslatedBinding, TranslatedNames, TranslateOptions } from './translate.ts';
export { translate } from './translate.ts';
export type { Language, ShaderSource, SourceOptions } from './sources.ts';
