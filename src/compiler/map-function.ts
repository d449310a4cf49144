/** A module's function as something to call from outside: what it takes, gives and uses. */
import { errorAt, HeddleError } from '../base/diagnostics.ts';
import { naturalLayout } from '../ir/layout.ts';
import type { Module, StageVariable } from '../ir/module.ts';
import { ELEMENT_INDEX, standInFor } from '../ir/module.ts';
import type { Func, Jump, Node, Operation, Parameter, Value } from '../ir/nodes.ts';
import { isOp } from '../ir/nodes.ts';
import type { OpName } from '../ir/ops/index.ts';
import type { Type } from '../ir/types.ts';
import { pointer, typeName } from '../ir/types.ts';
import type { Literal, Override } from '../ir/values.ts';
import { Variable, zero } from '../ir/values.ts';
import { functionsCalledBy, loopsOf, walk, walkOperations } from '../ir/walk.ts';
import type { OverrideValues } from './overrides.ts';
import { givenOverrides } from './overrides.ts';
import type { Pipeline } from './shader.ts';
import { resizeModule } from './shader.ts';
import { listNames } from './wording.ts';

/** A value that goes into the function or comes out of it, once for each element. */
export interface Port {
  readonly name: string;
  readonly type: Type;
  /** A parameter, or what stands for an entry point's stage variable. Absent for the function's result. */
  readonly holder?: Parameter | Variable;
  /** What an input is if the caller leaves it out. */
  readonly fallback?: Literal | undefined;
}

export interface MappedFunction {
  readonly func: Func;
  /** The parameters, except for `buffers`. */
  readonly inputs: readonly Port[];
  /** The result if there is one, then the pointers that the function may write through. */
  readonly outputs: readonly Port[];
  /** Pointers to uniform and storage memory. Like bindings, they are shared by all elements. */
  readonly buffers: ReadonlyMap<Parameter, Variable>;
  /** Private variables for the element's index and, in an entry point, for its inputs and outputs. */
  readonly standIns: ReadonlyMap<StageVariable, Variable>;
  /** Its overrides and bindings, as the pipeline of a stand-in entry point that cannot run. */
  readonly context: Pipeline;
  /** The parameters and variables whose memory it may change. */
  readonly written: ReadonlySet<Value>;
  readonly hasLoops: boolean;
}

const WORKGROUP = 'a workgroup';
const STAGE = 'a vertex or fragment stage';
const NEEDS: Partial<Record<OpName, string>> = {
  barrier: WORKGROUP,
  workgroupUniformLoad: WORKGROUP,
  subgroup: WORKGROUP,
  subgroupBallot: WORKGROUP,
  subgroupShuffle: WORKGROUP,
  subgroupScan: WORKGROUP,
  input: 'an entry point',
  output: STAGE,
  discard: STAGE,
  derivative: STAGE,
};
const TAKES_DERIVATIVES = /^texture(Sample(Compare)?(Bias)?|QueryLevel)$/;

/** The function of that name, or else the default one, or the only one that is not an entry point. */
function findFunction({ functions, entryPoints, defaultFunction }: Module, name: string | undefined): Func {
  const plain = functions.filter((func) => !func.probe && !entryPoints.some((entry) => entry.func === func));
  const found =
    name === undefined
      ? (defaultFunction ?? (plain.length === 1 ? plain[0] : undefined))
      : (plain.find((func) => func.name === name) ?? entryPoints.find((entry) => entry.name === name)?.func);
  if (found) return found;
  const names = listNames([...plain, ...entryPoints]);
  const problem = name === undefined ? 'name the function' : `there is no function '${name}'`;
  throw new HeddleError('invalid-argument', `${problem}; the shader has ${names}`);
}

/** Finds every reason why the function cannot run by itself, and compiles nothing. */
export function mapFunction(declared: Module, name: string | undefined, constants: OverrideValues): MappedFunction {
  // Its parameters have lost their signs, and pointers among them look like integers.
  if (declared.addressType)
    throw new HeddleError('unsupported', "OpenCL's functions cannot be called or mapped: run a kernel that calls them");
  const module = resizeModule(declared, constants);
  const func = findFunction(module, name);
  const reached = reachedFrom(module, func);
  const written = writtenPointers(reached);
  const entryPoint = module.entryPoints.find((entry) => entry.func === func);
  const standIns = new Map<StageVariable, Variable>();
  const portOf = (variable: StageVariable): Port => {
    const { name, type } = variable;
    const holder = new Variable(pointer('private', naturalLayout(type)), name, true);
    standIns.set(variable, holder);
    return { name, type, holder };
  };
  portOf(ELEMENT_INDEX);
  const ports = entryPoint
    ? { inputs: entryPoint.inputs.map(portOf), outputs: entryPoint.outputs.map(portOf), buffers: new Map() }
    : portsOf(module, func, written);
  for (const list of [ports.inputs, ports.outputs]) checkDistinct(func, list);
  for (const { body } of reached) walkOperations(body, (operation) => checkOperation(func, operation, standIns));
  const hasLoops = reached.some(({ body }) => loopsOf(body).length > 0);
  return { func, ...ports, standIns, context: contextOf(module, func, reached, constants), written, hasLoops };
}

function portsOf(
  module: Module,
  func: Func,
  written: ReadonlySet<Value>,
): Pick<MappedFunction, 'inputs' | 'outputs' | 'buffers'> {
  const inputs: Port[] = [];
  const buffers = new Map<Parameter, Variable>();
  for (const [index, holder] of func.parameters.entries()) {
    const { type, name = `${index}` } = holder;
    checkType(func, name, type);
    if (type.kind === 'handle') throw refusal(func, `'${name}' is a ${typeName(type)}, which only a binding can be`);
    if (type.kind !== 'pointer') inputs.push({ name, type, holder, fallback: module.parameterDefaults?.get(holder) });
    else if (type.space === 'uniform' || type.space === 'storage')
      buffers.set(holder, new Variable(type, name, written.has(holder)));
    else {
      const target = type.layout.type;
      inputs.push({ name, type: target, holder, fallback: written.has(holder) ? zero(target) : undefined });
    }
  }
  const pointers = inputs.filter(({ holder }) => holder && written.has(holder));
  const resultName = pointers.some((port) => port.name === 'result') ? 'return' : 'result';
  return { inputs, outputs: [...func.resultTypes.map((type) => ({ name: resultName, type })), ...pointers], buffers };
}

function contextOf(module: Module, func: Func, reached: readonly Func[], constants: OverrideValues): Pipeline {
  const used = new Set<Variable | Override>();
  for (const { body } of reached) {
    walk(body, ({ operands }) => {
      for (const operand of operands) if (operand.kind === 'variable' || operand.kind === 'override') used.add(operand);
    });
  }
  const variables = module.variables.filter((variable) => used.has(variable));
  for (const { name, type, initializer } of variables) {
    checkType(func, name, type);
    if (initializer?.kind === 'override') used.add(initializer);
  }
  const overrides = module.overrides.filter((override) => used.has(override));
  const standIn = standInFor(func, variables, overrides);
  return {
    module,
    entryPoint: standIn,
    overrides: module.resolveOverrides(standIn, givenOverrides(module, constants)),
    workgroupSize: [1, 1, 1],
    workgroupBytes: 0,
    bindings: variables.filter(({ bindingPoint }) => bindingPoint),
  };
}

function refusal(func: Func, reason: string, span = func.span): HeddleError {
  return errorAt('unsupported', `'${func.name}' cannot run by itself: ${reason}`, span);
}

function checkOperation(func: Func, operation: Operation, standIns: MappedFunction['standIns']): void {
  const { op, attribute, span } = operation;
  if (isOp(operation, 'texture') && TAKES_DERIVATIVES.test(operation.attribute.builtin))
    throw refusal(func, `'${operation.attribute.builtin}' needs a fragment stage to find its level`, span);
  const need = NEEDS[op];
  const variable = isOp(operation, 'input') || isOp(operation, 'output') ? operation.attribute : undefined;
  if (!need || (variable && standIns.has(variable))) return;
  const what = variable?.name ?? (op !== 'barrier' && typeof attribute === 'string' ? attribute : op);
  throw refusal(func, `'${what}' needs ${need}`, span);
}

function checkType(func: Func, name: string, type: Type): void {
  if (type.kind === 'pointer' && type.space === 'workgroup') throw refusal(func, `'${name}' needs ${WORKGROUP}`);
}

function checkDistinct(func: Func, ports: readonly Port[]): void {
  const repeated = ports.find(({ name }, index) => ports.findIndex((port) => port.name === name) !== index);
  if (repeated) throw refusal(func, `two of its inputs, or two of its outputs, are called '${repeated.name}'`);
}

/** Callees first. */
function reachedFrom(module: Module, root: Func): Func[] {
  const reached = functionsCalledBy([root]);
  return module.functions.filter((func) => reached.has(func));
}

/** The pointers whose targets may change. The functions must come callees first. */
function writtenPointers(functions: readonly Func[]): Set<Value> {
  const written = new Set<Value>();
  const writesThrough = (node: Node | Jump, position: number): boolean => {
    if (node.kind !== 'operation') return true;
    if (isOp(node, 'call')) return written.has(node.attribute.parameters[position]);
    return node.op !== 'load' && node.op !== 'access' && node.op !== 'arrayLength';
  };
  for (const { body } of functions) {
    walk(body, (node) => {
      node.operands.forEach((operand, position) => {
        if (operand.type.kind === 'pointer' && writesThrough(node, position)) written.add(rootOf(operand));
      });
    });
  }
  return written;
}

function rootOf(target: Value): Value {
  let root = target;
  while (isOp(root, 'access')) root = root.operands[0];
  return root;
}
