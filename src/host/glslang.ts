/** GLSL to SPIR-V, by Khronos's `glslangValidator`. The text goes through a pipe, and no shell sees any argument. */
import type { Diagnostic } from '../base/diagnostics.ts';
import { HeddleError } from '../base/diagnostics.ts';
import type { Source } from '../base/source.ts';
import { parseGlslangLog } from './glslang-log.ts';
import { builtin, environmentVariable } from './system.ts';
import type { SourceFinder } from './tools.ts';
import { isFolder, sourceFinder, startTool } from './tools.ts';

export interface GlslOptions {
  readonly stage: keyof typeof STAGES;
  /** Names are identifiers, and values have one line. */
  readonly defines: ReadonlyMap<string, string>;
  readonly includePaths: readonly string[];
}

export interface CompiledGlsl {
  readonly bytes: Uint8Array;
  readonly warnings: readonly Diagnostic[];
  /** The source that the module's debug lines have a name for. */
  readonly sources: SourceFinder;
  /** If the source has none, the module has an empty one in its place, since glslang insists. */
  readonly hasMain: boolean;
}

const STAGES = { compute: 'comp', vertex: 'vert', fragment: 'frag' };
/** What glslang calls the text that it is piped. */
const PIPED = 'stdin';
/** Subgroups need Vulkan 1.1. */
const FLAGS = ['--stdin', '--target-env', 'vulkan1.1', '-g'];
/** For `call` and `map`. glslang crashes if one of those functions calls another that has no body. */
const KEEP_UNCALLED = '--keep-uncalled';
const NO_MAIN = 'Missing entry point';
const EMPTY_MAIN = '\nvoid main() {}\n';

const command = (): string => environmentVariable('HEDDLE_GLSLANG') ?? 'glslangValidator';

export async function compileGlsl(source: Source, options: GlslOptions): Promise<CompiledGlsl> {
  const [fs, path] = [builtin('node:fs'), builtin('node:path')];
  const scratch = makeScratchFolder();
  try {
    const output = path.join(scratch, 'shader.spv');
    const includePaths = options.includePaths.map((folder) => path.resolve(folder));
    // For piped text glslang searches its working folder first, so that must not be the process's own.
    const folder = includePaths.find(isFolder) ?? scratch;
    const flags = [
      ...[...FLAGS, '-S', STAGES[options.stage], '-o', output],
      ...[...options.defines].map(([name, value]) => `-D${name}=${value}`),
      ...includePaths.map((include) => includeFlag(include === folder ? '.' : include)),
    ];
    const sources = sourceFinder(source, [PIPED], folder);
    const compile = async (text: string): Promise<Outcome & { diagnostics: Diagnostic[] }> => {
      let outcome = await run([...flags, KEEP_UNCALLED], text, folder);
      if (outcome.signal) outcome = await run(flags, text, folder);
      return { ...outcome, diagnostics: parseGlslangLog(outcome.log, source.name, sources) };
    };
    const first = await compile(source.text);
    const hasMain = !lacksOnlyMain(first.diagnostics);
    const last = hasMain ? first : await compile(source.text + EMPTY_MAIN);
    if (!last.succeeded) throw markedInclude(last.log, sources) ?? refusal(source, last, last.diagnostics);
    return { bytes: fs.readFileSync(output), warnings: last.diagnostics, sources, hasMain };
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true });
  }
}

/** Throws a `HeddleError` that says what to install, if it cannot be run. */
export async function glslangVersion(): Promise<string> {
  const { log } = await run(['--version'], '');
  return /^Glslang Version: (?:\d+:)?(.*)$/m.exec(log)?.[1] ?? 'unknown';
}

interface Outcome {
  readonly succeeded: boolean;
  readonly log: string;
  /** What it crashed with. */
  readonly signal?: string;
}

async function run(flags: readonly string[], input: string, cwd?: string): Promise<Outcome> {
  const tool = { name: 'glslang', command: command(), missing };
  const { output, errors, ...ending } = await startTool(tool, flags, cwd).finish(input);
  return { ...ending, log: ending.signal ? '' : output.toString() + errors };
}

function missing(cause: Error): HeddleError {
  const advice =
    'install it (Debian and Ubuntu: apt install glslang-tools; macOS: brew install glslang; Windows: the Vulkan SDK), ' +
    'or set HEDDLE_GLSLANG to its path';
  return new HeddleError('missing-tool', `GLSL needs glslangValidator, and '${command()}' cannot be run: ${advice}`, {
    cause,
  });
}

/** glslang pastes an included file's path into the text, between quotes. */
function includeFlag(folder: string): string {
  if (!/["\r\n]/.test(folder)) return `-I${folder}`;
  const message = `glslang cannot include from ${JSON.stringify(folder)}, which has a quote or a line break`;
  throw new HeddleError('invalid-argument', message);
}

function makeScratchFolder(): string {
  const parent = builtin('node:os').tmpdir();
  try {
    return builtin('node:fs').mkdtempSync(builtin('node:path').resolve(parent, 'heddle-glsl-'));
  } catch (cause) {
    throw new HeddleError('file-error', `cannot make a temporary folder for glslang in ${parent}`, { cause });
  }
}

const isError = ({ severity }: Diagnostic): boolean => severity === 'error';

function lacksOnlyMain(diagnostics: readonly Diagnostic[]): boolean {
  const errors = diagnostics.filter(isError);
  return errors.length === 1 && errors[0].message.includes(NO_MAIN);
}

/** glslang reads included files itself, and takes a byte order mark for a stray token. */
function markedInclude(log: string, sources: SourceFinder): HeddleError | undefined {
  const file = /^ERROR: (.+?):1: /m.exec(log)?.[1];
  const source = file === undefined || file === PIPED ? undefined : sources(file);
  // UTF-16's mark is two bytes that UTF-8 has no characters for.
  if (!source || !/^(\ufeff|\ufffd{2})/.test(source.text)) return undefined;
  const problem = 'glslang cannot include a file with a byte order mark; save it as UTF-8 without one';
  return new HeddleError('invalid-shader', `${source.name}: ${problem}`);
}

function refusal({ name }: Source, { log, signal }: Outcome, diagnostics: readonly Diagnostic[]): HeddleError {
  // The linker finds no `main` in a text that did not compile.
  const errors = diagnostics.filter((each) => isError(each) && !each.message.includes(NO_MAIN));
  const unexplained = `${name}: glslang ${signal ? `crashed with ${signal}` : `failed: ${log.trim()}`}`;
  return new HeddleError('invalid-shader', errors.length > 0 ? errors : unexplained);
}
