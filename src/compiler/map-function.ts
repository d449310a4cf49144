/** A module's function as something to call from outside: what it takes, gives and uses. */
import { errorAt, HeddleError } from '../base/diagnostics.ts';
import type { EntryPoint, Module } from '../ir/module.ts';
import { ELEMENT_INDEX } from '../ir/module.ts';
import type { Func, Jump, Node, Operation, Parameter, Value } from '../ir/nodes.ts';
import { isOp } from '../ir/nodes.ts';
import type { OpName } from '../ir/ops/index.ts';
import type { Type } from '../ir/types.ts';
import { typeName } from '../ir/types.ts';
import type { Literal, Override } from '../ir/values.ts';
import { Variable, zero } from '../ir/values.ts';
import { loopsOf, walk, walkOperations } from '../ir/walk.ts';
import type { OverrideValues } from './overrides.ts';
import { givenOverrides } from './overrides.ts';
import type { Pipeline } from './shader.ts';
import { resizeModule } from './shader.ts';

/** A value that goes into the function or comes out of it, once for each element. */
export interface Port {
  readonly name: string;
  readonly type: Type;
  /** Absent for the function's result. */
  readonly parameter?: Parameter;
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

/** The function of that name, or else the default or the only one. An overload is named as in `scale(f32, u32)`. */
function findFunction(module: Module, name: string | undefined): Func {
  if (name === undefined && module.defaultFunction) return module.defaultFunction;
  const candidates = module.functions.filter((func) => !module.entryPoints.some((entry) => entry.func === func));
  const found = candidates.filter((func) => name === undefined || func.name === name || overloadName(func) === name);
  if (found.length === 1) return found[0];
  const entryPoint = module.entryPoints.find((entry) => entry.name === name);
  if (entryPoint) {
    const message = `'${name}' is an entry point and needs its ${entryPoint.stage} stage, so it is not a plain function`;
    throw errorAt('unsupported', message, entryPoint.span);
  }
  const quoted = (names: string[]) => names.map((name) => `'${name}'`).join(', ');
  if (name !== undefined && found.length > 1)
    throw new HeddleError(
      'invalid-argument',
      `'${name}' is overloaded; name one of ${quoted(found.map(overloadName))}`,
    );
  const names = quoted(candidates.map((func) => func.name)) || 'only entry points';
  const problem = name === undefined ? 'name the function' : `there is no function '${name}'`;
  throw new HeddleError('invalid-argument', `${problem}; the shader has ${names}`);
}

function overloadName({ name, parameters }: Func): string {
  const types = parameters.map(({ type }) => typeName(type.kind === 'pointer' ? type.layout.type : type));
  return `${name}(${types.join(', ')})`;
}

/** Finds every reason why the function cannot run by itself, and compiles nothing. */
export function mapFunction(declared: Module, name: string | undefined, constants: OverrideValues): MappedFunction {
  const module = resizeModule(declared, constants);
  const func = findFunction(module, name);
  const reached = reachedFrom(module, func);
  const written = writtenPointers(reached);
  const inputs: Port[] = [];
  const buffers = new Map<Parameter, Variable>();
  for (const [index, parameter] of func.parameters.entries()) {
    const { type, name = `${index}` } = parameter;
    checkType(func, name, type);
    if (type.kind !== 'pointer')
      inputs.push({ name, type, parameter, fallback: module.parameterDefaults?.get(parameter) });
    else if (type.space === 'uniform' || type.space === 'storage')
      buffers.set(parameter, new Variable(type, name, written.has(parameter)));
    else {
      const target = type.layout.type;
      inputs.push({ name, type: target, parameter, fallback: written.has(parameter) ? zero(target) : undefined });
    }
  }
  const pointers = inputs.filter(({ parameter }) => parameter && written.has(parameter));
  const resultName = pointers.some((port) => port.name === 'result') ? 'return' : 'result';
  const outputs = [...func.resultTypes.map((type) => ({ name: resultName, type })), ...pointers];
  const hasLoops = reached.some(({ body }) => loopsOf(body).length > 0);
  return { func, inputs, outputs, buffers, context: contextOf(module, func, reached, constants), written, hasLoops };
}

function contextOf(module: Module, func: Func, reached: readonly Func[], constants: OverrideValues): Pipeline {
  const used = new Set<Variable | Override>();
  for (const { body } of reached) {
    walk(body, (node) => {
      if (node.kind === 'operation') checkOperation(func, node);
      for (const operand of node.operands)
        if (operand.kind === 'variable' || operand.kind === 'override') used.add(operand);
    });
  }
  const variables = module.variables.filter((variable) => used.has(variable));
  for (const { name, type, initializer } of variables) {
    checkType(func, name, type);
    if (initializer?.kind === 'override') used.add(initializer);
  }
  const overrides = module.overrides.filter((override) => used.has(override));
  const { name, span } = func;
  const standIn: EntryPoint = {
    name,
    stage: 'compute',
    func,
    inputs: [],
    outputs: [],
    workgroupSize: [],
    variables,
    overrides,
    span,
  };
  return {
    module,
    entryPoint: standIn,
    overrides: module.resolveOverrides(standIn, givenOverrides(module, constants)),
    workgroupSize: [1, 1, 1],
    workgroupBytes: 0,
    bindings: variables.filter(({ bindingPoint }) => bindingPoint),
  };
}

function checkOperation(func: Func, operation: Operation): void {
  const { op, attribute, span } = operation;
  const need = NEEDS[op];
  const input = isOp(operation, 'input') ? operation.attribute : undefined;
  if (!need || (input && input.builtin === ELEMENT_INDEX.builtin)) return;
  const what = input?.name ?? (op !== 'barrier' && typeof attribute === 'string' ? attribute : op);
  throw errorAt('unsupported', `'${func.name}' cannot run by itself: '${what}' needs ${need}`, span);
}

function checkType(func: Func, name: string, type: Type): void {
  const refuse = (reason: string) =>
    errorAt('unsupported', `'${func.name}' cannot run by itself: '${name}' ${reason}`, func.span);
  if (type.kind === 'handle') throw refuse(`is a ${typeName(type)}, and only buffers can be bound`);
  if (type.kind === 'pointer' && type.space === 'workgroup') throw refuse(`needs ${WORKGROUP}`);
}

/** Callees first. */
function reachedFrom(module: Module, root: Func): Func[] {
  const reached = new Set([root]);
  for (const { body } of reached) walkOperations(body, (node) => isOp(node, 'call') && reached.add(node.attribute));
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

function rootOf(pointer: Value): Value {
  let root = pointer;
  while (isOp(root, 'access')) root = root.operands[0];
  return root;
}
