/** The library: `import { compile } from 'heddle'`. */
export type { Diagnostic, ErrorCode, Severity } from '../base/diagnostics.ts';
export { HeddleError } from '../base/diagnostics.ts';
export type * from '../compiler/reflection.ts';
export type { BackendReport, Environment } from '../runtime/index.ts';
export { describeEnvironment } from '../runtime/index.ts';
export type { PlainValue, TypedArray } from '../values/index.ts';
export { alloc, free } from './alloc.ts';
export type { Bindings, BindingValue } from './bindings.ts';
export type * from './explain.ts';
export { explain } from './explain.ts';
export type { CallOptions, Inputs, MapOptions, ShaderFunction } from './function.ts';
export type { Kernel, KernelStatistics, RunOptions, RunReport, Size } from './kernel.ts';
export type { ArrayView } from './map/columns.ts';
export type { MapOutput, MapResult } from './map/operands.ts';
export type { IndexRange } from './map/selection.ts';
export type { CompileOptions, Constants, Program } from './program.ts';
export { compile } from './program.ts';
export type { Language, ShaderSource, SourceOptions } from './sources.ts';
