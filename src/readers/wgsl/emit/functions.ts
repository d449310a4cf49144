/** Functions, entry points and overrides' definitions as functions of the IR. */
import { Builder } from '../../../ir/builder.ts';
import type { StageVariable } from '../../../ir/module.ts';
import { Func, Parameter, type Value } from '../../../ir/nodes.ts';
import type { Override } from '../../../ir/values.ts';
import type { StageIo, UserFunction } from '../tree.ts';
import { type Type, VOID } from '../types.ts';
import { ExpressionEmitter } from './expressions.ts';
import type { Globals } from './globals.ts';
import { StatementEmitter } from './statements.ts';

function emitBody(
  source: UserFunction,
  builder: Builder,
  globals: Globals,
  args: readonly Value[],
  emitReturn: (result: Value | undefined) => void,
): void {
  const expressions = new ExpressionEmitter(builder, globals);
  source.parameters.forEach((parameter, i) => expressions.locals.set(parameter, args[i]));
  new StatementEmitter(builder, globals, expressions, emitReturn).emitAll(source.body.statements, {});
  if (builder.reachable) builder.return();
}

/** The language has no way to print, so a shader calls an empty function that a GPU will ignore. */
const PROBE = /^heddle_(print|assert)_?(.*)/;

export function emitFunction(source: UserFunction, globals: Globals): Func {
  const parameters = source.parameters.map(({ type, name }) => new Parameter(globals.typeOf(type), name));
  const func = new Func(source.name, parameters, source.type === VOID ? [] : [globals.typeOf(source.type)]);
  func.span = source.span;
  const match = source.isEmpty && PROBE.exec(source.name);
  if (match) func.probe = { kind: match[1] === 'print' ? 'print' : 'assertion', label: match[2] };
  const builder = new Builder(func.body);
  emitBody(source, builder, globals, parameters, (result) => builder.return(result && [result]));
  return func;
}

export function emitDefinition(override: Override, globals: Globals): Func | undefined {
  const expression = globals.definitions.get(override);
  if (!expression) return undefined;
  const func = new Func(override.name, [], [override.type]);
  func.span = expression.span;
  const builder = new Builder(func.body);
  builder.return([new ExpressionEmitter(builder, globals).emit(expression)]);
  return func;
}

/** One for each member of a structure, or one for anything else. */
function stageVariables(globals: Globals, datum: { name: string; type: Type; io?: StageIo }): StageVariable[] {
  const data = datum.type.kind === 'struct' ? datum.type.members : [datum];
  return data.map(({ name, type, io }) => ({ name, type: globals.typeOf(type), ...io }));
}

export interface StageFunction {
  readonly func: Func;
  readonly inputs: readonly StageVariable[];
  readonly outputs: readonly StageVariable[];
}

export function emitStageFunction(source: UserFunction, globals: Globals): StageFunction {
  const func = new Func(source.name, [], []);
  func.span = source.span;
  const builder = new Builder(func.body);
  const inputs = source.parameters.map((parameter) => stageVariables(globals, parameter));
  const outputs =
    source.type === VOID ? [] : stageVariables(globals, { name: 'result', type: source.type, io: source.resultIo });
  const args = source.parameters.map(({ type, span }, i) => {
    builder.span = span;
    const parts = inputs[i].map((input) => builder.emit('input', input.type, [], input));
    return type.kind === 'struct' ? builder.emit('construct', globals.typeOf(type), parts) : parts[0];
  });
  emitBody(source, builder, globals, args, (result) => {
    if (result) {
      const isStruct = result.type.kind === 'struct';
      outputs.forEach((output, i) =>
        builder.perform('output', [isStruct ? builder.extract(result, i) : result], output),
      );
    }
    builder.return();
  });
  return { func, inputs: inputs.flat(), outputs };
}
