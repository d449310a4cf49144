/** A whole CUDA source. It lies in a namespace, so that the author's names may be those of C's library. */
import type { EntryPoint, Module } from '../../ir/module.ts';
import { isOp } from '../../ir/nodes.ts';
import { walkOperations } from '../../ir/walk.ts';
import { buffersMeasuredBy } from '../../passes/legalise/buffer-sizes.ts';
import { isIn } from '../../passes/legalise/pointers.ts';
import { signature, variablesOf, workgroupSizeOf } from '../cpp/arguments.ts';
import type { Placement, Written } from '../target.ts';
import { atom } from '../text/expression.ts';
import { printFunction } from '../text/function-printer.ts';
import { CudaDialect } from './dialect.ts';
import { isLibraryFunction } from './keywords.ts';

const MOST_THREADS = 1024;
const MOST_THREADS_IN_DEPTH = 64;

export function writeCuda(source: Module): Written {
  const entryPoints = source.entryPoints.map((each) =>
    isLibraryFunction(each.name) ? { ...each, name: `${each.name}_kernel` } : each,
  );
  const dialect = new CudaDialect({ ...source, entryPoints });
  const shared = source.variables
    .filter((variable) => isIn(variable, 'workgroup'))
    .map((variable) => dialect.sharedVariable(variable));
  const entries = new Set(entryPoints.map(({ func }) => func));
  const functions = source.functions.filter((func) => !entries.has(func)).map((func) => dialect.plainFunction(func));
  const bindings: Placement[] = [];
  const kernels = source.entryPoints.map((entryPoint) => printKernel(dialect, entryPoint, bindings));
  const body = [shared.join('\n'), ...functions, ...kernels].filter(Boolean).join('\n\n');
  const helpers = dialect.helpers.filter((helper) => body.includes(dialect.splats.get(helper) ?? ''));
  const code = ['namespace shader {', ...helpers, body, '}  // namespace shader\n'].join('\n\n');
  return { code, bindings, entryPointNames: entryPoints.map(({ func }) => dialect.names.of(func)) };
}

function printKernel(dialect: CudaDialect, entryPoint: EntryPoint, bindings: Placement[]): string {
  return printFunction(dialect, entryPoint.func, () => {
    const variables = variablesOf(entryPoint);
    const parameters = variables
      .filter((variable) => !isIn(variable, 'private', 'workgroup'))
      .map((variable, binding) => {
        const name = dialect.declare(variable);
        dialect.span = variable.span ?? entryPoint.span;
        bindings.push({ variable, name, binding, entryPoint, sizesOf: buffersMeasuredBy(variable) });
        return dialect.declarator(name, variable.type);
      });
    const privates = variables
      .filter((variable) => isIn(variable, 'private'))
      .map((variable) => dialect.privateVariable(variable));
    const [x, y, z] = workgroupSizeOf(entryPoint);
    if (x * y * z > MOST_THREADS || z > MOST_THREADS_IN_DEPTH)
      throw dialect.unsupported(
        `a CUDA block has at most ${MOST_THREADS} threads, and ${MOST_THREADS_IN_DEPTH} along z`,
        entryPoint.span,
      );
    const opening = `extern "C" __global__ void __launch_bounds__(${x * y * z}) ${dialect.names.of(entryPoint.func)}`;
    const header = `// Launch with blocks of ${x} x ${y} x ${z}.\n${signature(opening, parameters)}`;
    return { header, prologue: [...declareInputs(dialect, entryPoint), ...privates] };
  });
}

function declareInputs(dialect: CudaDialect, { func }: EntryPoint): string[] {
  dialect.inputs.clear();
  const lines: string[] = [];
  walkOperations(func.body, (operation) => {
    if (!isOp(operation, 'input') || dialect.inputs.has(operation.attribute)) return;
    const input = operation.attribute;
    const name = dialect.names.local(input.name);
    lines.push(`${dialect.constant(name, input.type, dialect.input(input))};`);
    dialect.inputs.set(input, atom(name));
  });
  return lines;
}
