/** WGSL proves that control flow is uniform where other languages trust the author, so the output is put to that proof. */
import { errorAt, HeddleError } from '../../base/diagnostics.ts';
import type { Span } from '../../base/source.ts';
import { Source } from '../../base/source.ts';
import { checkUniformity } from '../../readers/wgsl/analysis/uniformity.ts';
import { checkProgram } from '../../readers/wgsl/check/program.ts';
import { parse } from '../../readers/wgsl/syntax/parser.ts';

/** Text that Heddle's reader cannot check, such as a built-in value that it lacks, is left to the device. */
function isProvedUniform(code: string): boolean {
  let isChecked = false;
  try {
    const { program } = checkProgram(parse(new Source('output.wgsl', code)), undefined);
    isChecked = true;
    checkUniformity(program.globals.filter((global) => global.kind === 'function'));
    return true;
  } catch (error) {
    if (error instanceof HeddleError) return !isChecked;
    throw error;
  }
}

/** Turns off as few rules as will do. That for barriers cannot be turned off, and is blamed on `barrier`. */
export function withUniformityDirectives(code: string, barrier: Span | undefined): string {
  const [derivatives, subgroups] = ['derivative', 'subgroup'].map((rule) => `diagnostic(off, ${rule}_uniformity);\n`);
  if (isProvedUniform(code)) return code;
  const enough = [derivatives, subgroups, derivatives + subgroups].find((directives) =>
    isProvedUniform(directives + code),
  );
  if (enough) return `${enough}\n${code}`;
  throw errorAt('unsupported', 'WGSL cannot prove that every invocation reaches each barrier', barrier);
}
