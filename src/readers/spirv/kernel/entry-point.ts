/**
 * An OpenCL kernel as a compute entry point. Kernels may call each other, so each is read as an ordinary function.
 * The entry point fills the built-in variables, and calls that function with its arguments.
 */
import type { EntryPoint, KernelArgument, KernelSignature } from '../../../ir/module.ts';
import { Func } from '../../../ir/nodes.ts';
import { bool, pointer, u32 } from '../../../ir/types.ts';
import type { Constant, Override } from '../../../ir/values.ts';
import { constant, FALSE, Variable } from '../../../ir/values.ts';
import { addressedBy } from '../addressed-variables.ts';
import { UniqueNames } from '../annotations.ts';
import type { Instruction } from '../binary.ts';
import { cLayout } from '../c-layouts.ts';
import type { FunctionSource } from '../call-graph.ts';
import type { EntryContext } from '../entry-points.ts';
import { declaredSize, usesOf } from '../entry-points.ts';
import { Emitter } from '../instructions/emitter.ts';
import { declareArgument, passArgument, runOverride } from './arguments.ts';
import type { SourceTypes } from './source-types.ts';
import { OFFSET_TYPE } from './work-items.ts';

const USUAL_LOCAL_SIZE = 64;
const USUAL_LOCAL_WORDS = 1024;

/** llvm-spirv makes an entry point a function that only hands its parameters on to the kernel proper. */
function withoutForwarding(source: FunctionSource, { sources }: EntryContext): FunctionSource {
  const [, call, end] = source.body;
  if (source.body.length !== 4 || call.name !== 'FunctionCall' || end.name !== 'Return') return source;
  const callee = sources.get(call.word(2));
  const isSame = call.wordsFrom(3).join() === source.parameters.map((parameter) => parameter.word(1)).join();
  // Only the translator's own has no line.
  return callee && isSame && !call.span && callee.header.word(3) === source.header.word(3) ? callee : source;
}

function declareArguments(
  kernel: string,
  { parameters }: FunctionSource,
  { globals }: EntryContext,
  sourceTypes: SourceTypes,
): KernelArgument[] {
  const [names, described] = [new UniqueNames(), sourceTypes.ofKernel(kernel, parameters.length)];
  return parameters.map((parameter, position) => {
    const name = names.take(globals.annotations.of(parameter.word(1)).name ?? `argument${position}`);
    return declareArgument(globals, { parameter, name, position, source: described[position] });
  });
}

function offsetVariable(binding: number): Variable {
  const variable = new Variable(pointer('uniform', cLayout(OFFSET_TYPE)), 'the global offset', false);
  variable.bindingPoint = { group: 0, binding };
  return variable;
}

export function readKernel(instruction: Instruction, context: EntryContext, sourceTypes: SourceTypes): EntryPoint {
  const { globals, constants } = context;
  const [model, name] = [instruction.enumerant('ExecutionModel', 0), instruction.string(2)];
  if (model !== 'Kernel') instruction.refuse(`among kernels, the execution model ${model}`);
  const listed = context.sources.get(instruction.word(1)) ?? instruction.fail("the entry point's function is missing");
  const source = withoutForwarding(listed, context);
  const kernel = globals.functions.get(source.id) ?? instruction.fail(`the kernel '${name}' is not defined`);
  if (kernel.resultTypes.length > 0) source.header.fail('a kernel has no result');

  const args = declareArguments(name, source, context, sourceTypes);
  const localSize = declaredSize(instruction, context) ?? [...'xyz'].map((axis) => runOverride(u32, `local ${axis}`));
  const [dimensions, isOffset] = [runOverride(u32, 'work dimensions'), runOverride(bool, 'is offset')];
  const offset = offsetVariable(args.length);
  const uses = usesOf(kernel);
  const builtins = globals.workItems.among(uses);

  const func = new Func(name, [], []);
  const emitter = new Emitter(func.body, globals, globals.scope, source.header);
  func.span = emitter.span = kernel.span;
  for (const variable of builtins)
    globals.workItems.fill(emitter, variable, { dimensions, isOffset, offset, localSize });
  const passed = args.map((argument, index) => passArgument(emitter, argument, source.parameters[index]));
  emitter.call(kernel, passed);
  emitter.return();

  const variables = [
    ...args.map(({ variable }) => variable),
    offset,
    ...builtins,
    ...addressedBy(kernel, context.variables),
  ];
  for (const { variable } of args) variable.span = kernel.span;
  const cooperates = uses.has('barrier') || builtins.some((each) => globals.workItems.builtinOf(each)?.isGrouped);
  const hasLocalMemory = variables.some(({ type }) => type.kind === 'pointer' && type.space === 'workgroup');
  const signature: KernelSignature = {
    arguments: args,
    dimensions: builtins.some((variable) => variable.name === 'WorkDim') ? dimensions : undefined,
    isOffset,
    offset,
    usesWorkgroups: cooperates || hasLocalMemory,
    racesInGroups: hasLocalMemory && !cooperates,
  };
  const overrides = [...new Set([...constants.declared.values(), ...runOverrides(signature, localSize)])];
  return {
    name,
    stage: 'compute',
    func,
    inputs: [],
    outputs: [],
    workgroupSize: localSize,
    variables,
    overrides,
    signature,
    span: func.span,
  };
}

/** The overrides that a dispatch gives. Those that a module declares have an id. */
function runOverrides(signature: KernelSignature, localSize: EntryPoint['workgroupSize']): Override[] {
  return [
    ...localSize,
    signature.dimensions,
    signature.isOffset,
    ...signature.arguments.map(({ words, isNull }) => words ?? isNull),
  ].filter(
    (value): value is Override =>
      value?.kind === 'override' && !!value.declaration && value.declaration.id === undefined,
  );
}

/** The defaults describe a usual run along one axis, which is what `explain` reports on. */
export function resolveRunOverrides(
  { signature, workgroupSize }: EntryPoint,
  given: ReadonlyMap<Override, Constant>,
): [Override, Constant][] {
  if (!signature) return [];
  const usual = (override: Override) => {
    if (override.type === bool) return FALSE;
    if (override === workgroupSize[0]) return constant(u32, USUAL_LOCAL_SIZE);
    return constant(u32, signature.arguments.some(({ words }) => words === override) ? USUAL_LOCAL_WORDS : 1);
  };
  return runOverrides(signature, workgroupSize).map((override) => [override, given.get(override) ?? usual(override)]);
}
