import type { Builder } from '../../ir/builder.ts';
import type { EntryPoint, Module } from '../../ir/module.ts';
import type { Operation, Value } from '../../ir/nodes.ts';
import type { Variable } from '../../ir/values.ts';
import { TRUE } from '../../ir/values.ts';
import { functionsCalledBy } from '../../ir/walk.ts';
import { deriveVariable, FunctionCopier, ModuleCopier } from './module-copier.ts';
import { variablesNamed } from './reach.ts';

/**
 * A copy that passes may change, with only these entry points and what they use. Without any it is a library, and
 * keeps every function.
 */
export function selectEntryPoints(module: Module, entryPoints: readonly EntryPoint[]): Module {
  const called = functionsCalledBy(entryPoints.length > 0 ? entryPoints.map(({ func }) => func) : module.functions);
  const functions = module.functions.filter((func) => called.has(func));
  const named = variablesNamed(functions);
  // A binding that only the language's rules call used stays, because a pipeline's layout is made from it.
  const used = new Set([...entryPoints.flatMap(({ variables }) => variables), ...named]);
  const variables = [...new Set([...module.variables.filter((variable) => used.has(variable)), ...used])];
  return new Cloner().copy({ ...module, functions, variables, entryPoints });
}

class Cloner extends ModuleCopier {
  protected override copyVariable(old: Variable): Variable {
    return deriveVariable(old);
  }

  protected override copierFor(builder: Builder): FunctionCopier {
    return new PrintDropper(builder, this);
  }
}

/** Only the CPU prints. */
class PrintDropper extends FunctionCopier {
  protected override copyOperation(operation: Operation): Value {
    return operation.op === 'print' ? TRUE : super.copyOperation(operation);
  }
}
