/** OpenCL C to SPIR-V, by clang. Everything goes through pipes, and no shell sees any argument. */
import type { Diagnostic } from '../../base/diagnostics.ts';
import { HeddleError } from '../../base/diagnostics.ts';
import type { Source } from '../../base/source.ts';
import { builtin } from '../system.ts';
import type { Outcome, SourceFinder } from '../tools.ts';
import { isFolder, sourceFinder, startTool } from '../tools.ts';
import { readBuildOptions } from './build-options.ts';
import type { Translation } from './cache.ts';
import { TranslationCache } from './cache.ts';
import { clangFlags, translatorFlags } from './flags.ts';
import { parseClangLog } from './log.ts';
import type { Toolchain } from './toolchain.ts';
import { findToolchain, identityOf, missingTool } from './toolchain.ts';

export interface OpenClOptions {
  readonly buildOptions: string | readonly string[];
  /** Names are identifiers, and values have one line. */
  readonly defines: ReadonlyMap<string, string>;
  /** The first stands for the folder that the source is in. Without any, the working folder does. */
  readonly includePaths: readonly string[];
  readonly cacheFolder: string | undefined;
}

export interface CompiledOpenCl {
  readonly bytes: Uint8Array;
  readonly warnings: readonly Diagnostic[];
  /** The source that the module's debug lines have a name for. */
  readonly sources: SourceFinder;
  readonly relaxed: boolean;
}

interface Job {
  readonly toolchain: Toolchain;
  readonly source: Source;
  readonly sources: SourceFinder;
  readonly folder: string;
  readonly flags: readonly string[];
  readonly relaxed: boolean;
}

/** What clang and its translator call the text that is piped. */
const PIPED = ['<stdin>', './<stdin>'];
const MISMATCHED_STORE = /Inconsistent operand types/;
const EMPTY_ARRAY = /InvalidArraySize/;
const NO_BACK_END = /unknown target triple|unable to create target/;

export async function compileOpenCl(source: Source, options: OpenClOptions): Promise<CompiledOpenCl> {
  const path = builtin('node:path');
  const { relaxed, ...build } = readBuildOptions(options.buildOptions);
  const folder = path.resolve(options.includePaths.find(isFolder) ?? '.');
  const includePaths = [...options.includePaths, ...build.includePaths].map((each) => path.resolve(each));
  const flags = [
    ...Array.from(options.defines, ([name, value]) => `-D${name}=${value}`),
    ...build.flags,
    ...includePaths.map((each) => `-I${each}`),
  ];
  const sources = sourceFinder(source, PIPED, folder);
  const job = { toolchain: findToolchain(), source, sources, folder, flags, relaxed };
  const { bytes, log } = await recallOrTranslate(job, includePaths, options.cacheFolder);
  return { bytes, warnings: parseClangLog(log, source.name, sources), sources, relaxed };
}

async function recallOrTranslate(job: Job, includePaths: string[], cacheFolder?: string): Promise<Translation> {
  if (cacheFolder === undefined) return translate(job);
  const { toolchain, source, sources, flags, relaxed } = job;
  const inputs = [identityOf(toolchain), clangFlags(toolchain, flags, true), translatorFlags(relaxed), source.text];
  const cache = new TranslationCache(cacheFolder, inputs, sources);
  const recalled = cache.read();
  if (recalled) return recalled;
  const started = Date.now();
  const translation = await translate(job);
  cache.write(translation, ['.', ...includePaths], started);
  return translation;
}

async function translate(job: Job, debug = true, promotes = false): Promise<Translation> {
  const { toolchain, source, folder } = job;
  const front = startTool(toolchain.clang, clangFlags(toolchain, job.flags, debug), folder).finish(source.text);
  // Most of the translator's time goes on loading, which it can do while clang works.
  const translator =
    toolchain.translator && startTool(toolchain.translator, translatorFlags(job.relaxed, promotes), folder);
  try {
    const compiled = await front;
    if (!compiled.succeeded) throw refusal(job, compiled);
    const translated = (await translator?.finish(compiled.output)) ?? compiled;
    if (translated.succeeded) return { bytes: translated.output, log: compiled.errors };
    // It trips over the variable of a sampler that is passed on to a function, unless variables become values first.
    if (!promotes && MISMATCHED_STORE.test(translated.errors)) return await translate(job, debug, true);
    if (EMPTY_ARRAY.test(translated.errors))
      throw new HeddleError(
        'unsupported',
        `${source.name}: every array needs a length; for a flexible member, write [1]`,
      );
    // It cannot describe every type that it can translate.
    if (debug) return await translate(job, false, promotes);
    throw new HeddleError('unsupported', `${source.name}: llvm-spirv ${describeFailure(translated)}`);
  } finally {
    translator?.stop();
  }
}

function refusal({ toolchain, source, sources }: Job, outcome: Outcome): HeddleError {
  if (NO_BACK_END.test(outcome.errors.split('\n', 1)[0]) && !toolchain.translator)
    return missingTool(`'${toolchain.clang.command}' has neither a SPIR-V back end nor llvm-spirv`);
  const diagnostics = parseClangLog(outcome.errors, source.name, sources);
  const errors = diagnostics.filter(({ severity }) => severity === 'error');
  const unexplained = `${source.name}: clang ${describeFailure(outcome)}`;
  return new HeddleError('invalid-shader', errors.length > 0 ? errors : unexplained);
}

/** What follows the first lines is a stack dump. */
function describeFailure({ signal, errors }: Outcome): string {
  const [reason] = errors.split(/^(?:PLEASE submit|Stack dump)/m);
  return `${signal ? `crashed with ${signal}` : 'failed'}: ${reason.trim()}`;
}

/** By label. Throws a `HeddleError` that says what to install, if clang cannot be run. */
export async function describeClang(): Promise<Record<string, string>> {
  const { clang, translator } = findToolchain();
  const { output } = await startTool(clang, ['--version']).finish('');
  const version = /clang version (\S+)/.exec(output.toString())?.[1] ?? 'unknown';
  return { version, path: clang.command, 'SPIR-V from': translator?.command ?? 'its own back end' };
}
