/** Finds clang and its translator to SPIR-V by their files alone, since running either takes tens of milliseconds. */
import { HeddleError } from '../../base/diagnostics.ts';
import { builtin, environmentVariable } from '../system.ts';
import type { Tool } from '../tools.ts';

export interface Toolchain {
  readonly clang: Tool;
  /** The major one, if its path shows it. */
  readonly version: number | undefined;
  /** `llvm-spirv`. Without it, clang's own SPIR-V back end is used. */
  readonly translator: Tool | undefined;
}

const OLDEST_VERSION = 14;
/** Before this, clang's SPIR-V back end was an experiment that was not built. */
const OLDEST_WITH_BACK_END = 20;

const ADVICE =
  'install clang and llvm-spirv of one version (Debian and Ubuntu: apt install clang-15 llvm-spirv-15), or a clang ' +
  `from ${OLDEST_WITH_BACK_END} on that has the SPIR-V back end; HEDDLE_CLANG and HEDDLE_LLVM_SPIRV give their paths`;

export function missingTool(problem: string, cause?: Error): HeddleError {
  return new HeddleError('missing-tool', `OpenCL C needs clang, and ${problem}: ${ADVICE}`, cause && { cause });
}

/** A pair comes first, because only the translator keeps lines and the names and signs of types. */
export function findToolchain(): Toolchain {
  const programs = listPrograms();
  const [chosen, chosenTranslator] = ['HEDDLE_CLANG', 'HEDDLE_LLVM_SPIRV'].map(environmentVariable);
  const clangs = chosen ? [programs.get(chosen) ?? chosen] : clangsAmong(programs);
  const candidates = clangs.map((command) => {
    const version = versionOf(command);
    const translator = chosenTranslator ?? programs.get(`llvm-spirv-${version}`) ?? translatorBeside(command);
    return {
      clang: tool('clang', command),
      version,
      translator: translator ? tool('llvm-spirv', translator) : undefined,
    };
  });
  const found =
    candidates.find(({ translator }) => translator) ??
    candidates.find(({ version = Infinity }) => version >= OLDEST_WITH_BACK_END);
  if (found) return found;
  throw missingTool(clangs.length > 0 ? `'${clangs[0]}' has no llvm-spirv of its version` : 'there is none in PATH');
}

/** Differs once either program has been replaced. */
export function identityOf({ clang, translator }: Toolchain): unknown {
  return [clang, translator].map((each) => {
    const facts = each && builtin('node:fs').statSync(each.command, { throwIfNoEntry: false });
    return [each?.command, facts?.size, facts?.mtimeMs];
  });
}

function tool(name: string, command: string): Tool {
  return { name, command, missing: (cause) => missingTool(`'${command}' cannot be run`, cause) };
}

let listed: { readonly folders: string; readonly programs: ReadonlyMap<string, string> } | undefined;

/** The paths of the programs in `PATH` that matter here, by name. */
function listPrograms(): ReadonlyMap<string, string> {
  const path = builtin('node:path');
  const folders = environmentVariable('PATH') ?? '';
  if (listed?.folders === folders) return listed.programs;
  const programs = new Map<string, string>();
  for (const folder of folders.split(path.delimiter).filter((each) => path.isAbsolute(each))) {
    // One search of the joined names is much faster, in cold code, than a test of each.
    const found = namesIn(folder)
      .join('/')
      .matchAll(/(?<=^|\/)((?:clang|llvm-spirv)(?:-\d+)?)(?:\.exe)?(?=\/|$)/g);
    for (const [file, name] of found) if (!programs.has(name)) programs.set(name, path.join(folder, file));
  }
  listed = { folders, programs };
  return programs;
}

function namesIn(folder: string): string[] {
  try {
    return builtin('node:fs').readdirSync(folder);
  } catch {
    return [];
  }
}

/** The newest first. */
function clangsAmong(programs: ReadonlyMap<string, string>): string[] {
  return [...programs]
    .filter(([name]) => name.startsWith('clang'))
    .map(([, command]) => ({ command, version: versionOf(command) ?? OLDEST_VERSION }))
    .filter(({ version }) => version >= OLDEST_VERSION)
    .sort((a, b) => b.version - a.version)
    .map(({ command }) => command);
}

/** A plain `clang` is a link to a name or a folder that has the version. */
function versionOf(command: string): number | undefined {
  const fs = builtin('node:fs');
  const real = fs.existsSync(command) ? fs.realpathSync.native(command) : '';
  const digits = /clang-(\d+)(?:\.exe)?$/.exec(command) ?? /(?:clang|llvm)[-@/](\d+)[^/]*(?:\/bin\/clang)?$/.exec(real);
  return digits ? Number(digits[1]) : undefined;
}

function translatorBeside(command: string): string | undefined {
  const translator = command.replace(/clang((?:-\d+)?(?:\.exe)?)$/, 'llvm-spirv$1');
  return translator !== command && builtin('node:fs').existsSync(translator) ? translator : undefined;
}
