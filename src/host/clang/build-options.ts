/** OpenCL's build options. Only the standard ones pass, so none can make clang write a file or load a plugin. */
import { HeddleError } from '../../base/diagnostics.ts';

export interface BuildOptions {
  /** For clang. Each is one argument, and starts with a dash. */
  readonly flags: readonly string[];
  readonly includePaths: readonly string[];
  /** Whether the library's functions may be as inexact as OpenCL's relaxed limits allow. */
  readonly relaxed: boolean;
}

const RELAXING = ['-cl-fast-relaxed-math', '-cl-unsafe-math-optimizations'];
const PASSED = [
  ...RELAXING,
  ...['-cl-single-precision-constant', '-cl-mad-enable', '-cl-no-signed-zeros', '-cl-finite-math-only'],
  ...['-cl-std=CL1.0', '-cl-std=CL1.1', '-cl-std=CL1.2', '-w', '-Werror'],
];
/** Permissions that are not used, and requests that are always met. */
const IGNORED = [
  ...['-cl-denorms-are-zero', '-cl-opt-disable', '-cl-strict-aliasing', '-cl-uniform-work-group-size'],
  ...['-cl-no-subgroup-ifp', '-cl-fp32-correctly-rounded-divide-sqrt', '-cl-kernel-arg-info', '-g'],
];
const MACRO = /^[A-Za-z_]\w*(\([\w\s,.]*\))?(=[^\r\n]*)?$/;

export function readBuildOptions(given: string | readonly string[]): BuildOptions {
  const words = typeof given === 'string' ? splitWords(given) : given;
  const flags: string[] = [];
  const includePaths: string[] = [];
  for (let index = 0; index < words.length; index++) {
    const word = words[index];
    if (/^-[DI]/.test(word)) {
      const operand = word.slice(2) || words.at(++index);
      if (!operand || operand.includes('\0')) throw refusal(word, 'needs a value');
      if (word.startsWith('-I')) includePaths.push(operand);
      else if (MACRO.test(operand) && !operand.endsWith('\\')) flags.push(`-D${operand}`);
      else throw refusal(`-D ${operand}`, 'needs an identifier, and perhaps = and one line of text');
    } else if (PASSED.includes(word)) flags.push(word);
    else if (word.startsWith('-cl-std=')) throw refusal(word, 'is not supported: the language is OpenCL C 1.2', true);
    else if (!IGNORED.includes(word))
      throw refusal(word, `is not one of OpenCL's: -D, -I, ${[...PASSED, ...IGNORED].join(', ')}`);
  }
  return { flags, includePaths, relaxed: flags.some((flag) => RELAXING.includes(flag)) };
}

/** Quotes keep spaces in a word, and a backslash keeps a quote or a space. Nothing else is special. */
function splitWords(text: string): string[] {
  const piece = /\\(["' ])|"((?:\\"|[^"])*)"|'([^']*)'|(["'])/g;
  const words = text.match(/(?:\\["' ]|"(?:\\"|[^"])*"|'[^']*'|\S)+/g) ?? [];
  return words.map((word) =>
    word.replace(piece, (_whole, escaped?: string, double?: string, single?: string) => {
      const kept = escaped ?? double?.replaceAll('\\"', '"') ?? single;
      if (kept === undefined) throw refusal(word, 'has a quote that is not closed');
      return kept;
    }),
  );
}

function refusal(option: string, problem: string, isStandard = false): HeddleError {
  return new HeddleError(isStandard ? 'unsupported' : 'invalid-argument', `the build option '${option}' ${problem}`);
}
