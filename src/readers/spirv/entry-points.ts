/** Entry points: their inputs and outputs, their workgroup size and what they use. */
import type { EntryPoint, Stage, StageVariable } from '../../ir/module.ts';
import type { Func, Value } from '../../ir/nodes.ts';
import { isOp } from '../../ir/nodes.ts';
import { partCount, sameType, scalarOf, u32 } from '../../ir/types.ts';
import type { Constant, Override, Variable } from '../../ir/values.ts';
import { constant } from '../../ir/values.ts';
import { functionsCalledBy, walkOperations } from '../../ir/walk.ts';
import type { Instruction } from './binary.ts';
import type { FunctionSource } from './call-graph.ts';
import type { Constants } from './constants.ts';
import type { Globals, StageInterface } from './definitions.ts';
import type { Frame } from './functions.ts';
import { readFunction } from './functions.ts';
import type { Emitter } from './instructions/emitter.ts';
import { asPointer } from './instructions/memory.ts';
import { ALL_LANES, LANE, lanesUpTo } from './instructions/subgroups.ts';
import { canLeave, isComputeInput } from './stage-variables.ts';

export interface EntryContext {
  readonly globals: Globals;
  readonly constants: Constants;
  readonly variables: readonly Variable[];
  readonly sources: ReadonlyMap<number, FunctionSource>;
  readonly modes: readonly Instruction[];
}

const STAGES: Readonly<Record<string, Stage | undefined>> = {
  GLCompute: 'compute',
  Vertex: 'vertex',
  Fragment: 'fragment',
};

/** Which lanes a builtin such as `SubgroupLtMask` holds. These are worked out from the lane, and are no inputs. */
const maskRelation = ({ builtin }: StageVariable) => /^subgroup_(..)_mask$/.exec(builtin ?? '')?.[1];

function readInput(emitter: Emitter, input: StageVariable): Value {
  const relation = maskRelation(input);
  if (!relation) return emitter.emit('input', input.type, [], input);
  const upTo = lanesUpTo(emitter, relation === 'le' || relation === 'gt');
  const lanes =
    relation === 'eq' ? emitter.add(upTo, 1) : relation[0] === 'g' ? emitter.apply('xor', upTo, ALL_LANES) : upTo;
  return emitter.emit('construct', input.type, [lanes, ...new Array<Value>(3).fill(constant(u32, 0))]);
}

/** Fills the input variables at the start, and hands on the output variables at each return. */
function frameOf(listed: ReadonlyMap<Variable, StageInterface>): Frame {
  const eachPart = (emitter: Emitter, ofInputs: boolean, act: (pointer: Value, part: StageVariable) => void) =>
    listed.forEach(({ isInput, parts }, variable) => {
      if (isInput !== ofInputs) return;
      const isStruct = asPointer(emitter, variable).type.layout.kind === 'struct';
      parts.forEach((part, index) => act(isStruct ? emitter.access(variable, index) : variable, part));
    });
  return {
    enter: (emitter) =>
      eachPart(emitter, true, (pointer, part) => {
        const [value, { type }] = [readInput(emitter, part), asPointer(emitter, pointer).type.layout];
        emitter.perform('store', [pointer, sameType(type, part.type) ? value : emitter.bitcast(value, scalarOf(type))]);
      }),
    leave: (emitter) =>
      eachPart(emitter, false, (pointer, part) =>
        emitter.perform('output', [emitter.emit('load', part.type, [pointer])], part),
      ),
  };
}

function listedInterfaces(instruction: Instruction, { scope, interfaces }: Globals): Map<Variable, StageInterface> {
  const listed = new Map<Variable, StageInterface>();
  for (const id of instruction.wordsFrom(instruction.afterString(2))) {
    const variable = scope.find(instruction, id) as Variable;
    const found = interfaces.get(variable);
    if (found) listed.set(variable, found);
  }
  return listed;
}

/** The variables, inputs and barriers in all the instructions that a function reaches. */
export function usesOf(entry: Func): Set<Value | StageVariable | 'barrier'> {
  const uses = new Set<Value | StageVariable | 'barrier'>();
  for (const func of functionsCalledBy([entry])) {
    walkOperations(func.body, (operation) => {
      for (const operand of operation.operands) if (operand.kind === 'variable') uses.add(operand);
      if (isOp(operation, 'input')) uses.add(operation.attribute);
      if (operation.op === 'barrier') uses.add('barrier');
    });
  }
  return uses;
}

export function declaredSize(
  instruction: Instruction,
  { constants, modes }: EntryContext,
): (Constant | Override)[] | undefined {
  const nameOf = (mode: Instruction) => mode.enumerant('ExecutionMode', 1);
  const mode = modes.find((each) => each.word(0) === instruction.word(1) && /^LocalSize(Id)?$/.test(nameOf(each)));
  const sizesIn = (given: Instruction) =>
    [2, 3, 4].map((at) =>
      nameOf(given) === 'LocalSize' ? constant(u32, given.word(at)) : constants.sizeAt(given, at),
    );
  const sizes = constants.workgroupSize ?? (mode && sizesIn(mode));
  if (sizes?.some((size) => size.kind === 'constant' && size.value < 1))
    instruction.fail('a workgroup cannot be empty');
  return sizes;
}

function fragmentModes(instruction: Instruction, { modes }: EntryContext): Partial<EntryPoint> {
  const own = modes.filter((mode) => mode.word(0) === instruction.word(1));
  const names = own.map((mode) => mode.enumerant('ExecutionMode', 1).toLowerCase());
  return {
    earlyFragmentTests: names.includes('earlyfragmenttests'),
    depthPromise: (['greater', 'less', 'unchanged'] as const).find((promise) => names.includes(`depth${promise}`)),
  };
}

export function readEntryPoint(instruction: Instruction, context: EntryContext): EntryPoint {
  const { globals, constants } = context;
  const model = instruction.enumerant('ExecutionModel', 0);
  const stage = STAGES[model] ?? instruction.refuse(`the execution model ${model}`);
  const source = context.sources.get(instruction.word(1)) ?? instruction.fail("the entry point's function is missing");
  const listed = listedInterfaces(instruction, globals);
  const partsOf = (ofInputs: boolean) =>
    [...listed.values()].flatMap(({ isInput, parts }) => (isInput === ofInputs ? parts : []));
  const [inputs, outputs] = [partsOf(true), partsOf(false)];
  const stray = stage === 'compute' ? (outputs.at(0) ?? inputs.find((input) => !isComputeInput(input))) : undefined;
  if (stray) instruction.fail(`'${stray.name}' cannot enter or leave a compute stage`);
  const misplaced = outputs.find((output) => !canLeave(stage, output));
  if (misplaced) instruction.fail(`the builtin of '${misplaced.name}' is no output of a ${stage} stage`);
  if ([...inputs, ...outputs].some(({ builtin, type }) => builtin === 'sample_mask' && partCount(type) > 1))
    globals.cpuOnly ??= { what: 'a sample mask of more than one word', span: instruction.span };

  const name = instruction.string(2);
  const func = readFunction(globals, source, name, frameOf(listed));
  if (func.parameters.length + func.resultTypes.length > 0)
    source.header.fail('an entry point has no parameters or result');
  const uses = usesOf(func);
  const variables = context.variables.filter((variable) => uses.has(variable));
  const unlisted = variables.find((variable) => globals.interfaces.has(variable) && !listed.has(variable));
  if (unlisted) instruction.fail(`'${unlisted.name}' is used but is not in the entry point's interface`);
  return {
    name,
    stage,
    func,
    inputs: [...inputs.filter((input) => !maskRelation(input)), ...(uses.has(LANE) ? [LANE] : [])],
    outputs,
    workgroupSize:
      stage === 'compute' ? (declaredSize(instruction, context) ?? instruction.fail('there is no workgroup size')) : [],
    variables,
    // A specialisation constant may shape any type, so each counts as used.
    overrides: [...constants.declared.values()],
    span: func.span,
    ...(stage === 'fragment' && fragmentModes(instruction, context)),
  };
}
