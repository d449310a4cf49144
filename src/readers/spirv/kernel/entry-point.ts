/**
 * An OpenCL kernel as a compute entry point. Kernels may call each other, so each is read as an ordinary function.
 * The entry point fills the built-in variables, and calls that function with its arguments.
 */
import { UniqueNames } from '../../../base/unique-names.ts';
import type { EntryPoint, KernelArgument, KernelSignature } from '../../../ir/module.ts';
import { Func, isOp } from '../../../ir/nodes.ts';
import { bool, pointer, u32 } from '../../../ir/types.ts';
import { Variable } from '../../../ir/values.ts';
import type { Instruction } from '../binary.ts';
import { cLayout } from '../c-layouts.ts';
import type { FunctionSource } from '../call-graph.ts';
import type { Globals } from '../definitions.ts';
import type { EntryContext } from '../entry-points.ts';
import { declaredSize, usesOf } from '../entry-points.ts';
import { Emitter } from '../instructions/emitter.ts';
import { addressedBy } from './addressed-variables.ts';
import { declareArgument, passArgument } from './arguments.ts';
import { runOverride, runOverrides } from './run-overrides.ts';
import type { SourceTypes } from './source-types.ts';
import { kernelSource } from './sources.ts';
import type { Range } from './work-items.ts';
import { OFFSET_TYPE } from './work-items.ts';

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

/** What a dispatch gives besides the arguments, of which there are `count`. */
function declareRange(instruction: Instruction, context: EntryContext, count: number): Range {
  const offset = new Variable(pointer('uniform', cLayout(OFFSET_TYPE)), 'the global offset', false);
  offset.bindingPoint = { group: 0, binding: count };
  return {
    localSize: declaredSize(instruction, context) ?? [...'xyz'].map((axis) => runOverride(u32, `local ${axis}`)),
    dimensions: runOverride(u32, 'work dimensions'),
    isOffset: runOverride(bool, 'is offset'),
    offset,
  };
}

function grouping(
  { workItems }: Globals,
  variables: readonly Variable[],
  hasBarrier: boolean,
): Pick<KernelSignature, 'usesWorkgroups' | 'racesInGroups'> {
  const cooperates = hasBarrier || variables.some((variable) => workItems.builtinOf(variable)?.isGrouped);
  const hasLocalMemory = variables.some(({ type }) => type.kind === 'pointer' && type.space === 'workgroup');
  return { usesWorkgroups: cooperates || hasLocalMemory, racesInGroups: hasLocalMemory && !cooperates };
}

function functionOf({ functions }: Globals, { id, header }: FunctionSource, name: string): Func {
  const kernel = functions.get(id) ?? header.fail(`the kernel '${name}' is not defined`);
  return kernel.resultTypes.length === 0 ? kernel : header.fail('a kernel has no result');
}

export function readKernel(instruction: Instruction, context: EntryContext, sourceTypes: SourceTypes): EntryPoint {
  const { globals, constants } = context;
  const [model, name] = [instruction.enumerant('ExecutionModel', 0), instruction.string(2)];
  if (model !== 'Kernel') instruction.refuse(`among kernels, the execution model ${model}`);
  const source = kernelSource(instruction, context.sources);
  const kernel = functionOf(globals, source, name);
  const args = declareArguments(name, source, context, sourceTypes);
  const range = declareRange(instruction, context, args.length);
  const { localSize, isOffset, offset } = range;
  const uses = usesOf(kernel);
  const builtins = globals.workItems.among(uses);

  const func = new Func(name, [], []);
  const emitter = new Emitter(func.body, globals, globals.scope, source.header);
  func.span = emitter.span = kernel.span;
  for (const { variable } of args) variable.span = kernel.span;
  for (const variable of builtins) globals.workItems.fill(emitter, variable, range);
  const passed = args.map((argument, index) => passArgument(emitter, argument, source.parameters[index]));
  emitter.call(kernel, passed);
  emitter.return();

  const variables = [
    ...args.map(({ variable }) => variable),
    offset,
    ...builtins,
    ...addressedBy(kernel, context.variables),
  ];
  const dimensions = builtins.some((variable) => variable.name === 'WorkDim') ? range.dimensions : undefined;
  const signature = {
    arguments: args,
    dimensions,
    isOffset,
    offset,
    ...grouping(globals, variables, uses.has('barrier')),
  };
  return {
    name,
    stage: 'compute',
    func,
    inputs: [...new Set(func.body.nodes.flatMap((node) => (isOp(node, 'input') ? node.attribute : [])))],
    outputs: [],
    workgroupSize: localSize,
    variables,
    overrides: [...constants.declared.values(), ...runOverrides(signature, localSize)],
    signature,
    span: func.span,
  };
}
