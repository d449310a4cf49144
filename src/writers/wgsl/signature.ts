/** An entry point's function as WGSL has it, with parameters and a result in the place of `input` and `output`. */
import { Builder } from '../../ir/builder.ts';
import type { EntryPoint, StageVariable } from '../../ir/module.ts';
import type { Jump, Operation, Value } from '../../ir/nodes.ts';
import { Func, isOp, Parameter } from '../../ir/nodes.ts';
import type { StructType, Type } from '../../ir/types.ts';
import { zero } from '../../ir/values.ts';
import { countUses, walkOperations } from '../../ir/walk.ts';
import { FunctionCopier } from '../../passes/legalise/module-copier.ts';

/** A parameter or a result: one stage variable, or a struct with one for each member. */
export interface Port {
  readonly type: Type;
  readonly variables: readonly StageVariable[];
}

export interface Signature {
  readonly func: Func;
  readonly parameters: readonly Port[];
  readonly result: Port | undefined;
}

/** Whether the author's struct can carry these as the attributes of its members. */
type StructClaim = (struct: StructType, variables: readonly StageVariable[]) => boolean;

function mirrors(type: Type, variables: readonly StageVariable[]): type is StructType {
  if (type.kind !== 'struct' || type.members.length !== variables.length) return false;
  return type.members.every(
    ({ name, type: own }, index) => name === variables[index].name && own === variables[index].type,
  );
}

/** The structs that are built from inputs which nothing else uses. */
function inputStructs({ func }: EntryPoint, claim: StructClaim): Map<Operation, Port> {
  const uses = countUses(func.body);
  const structs = new Map<Operation, Port>();
  for (const node of func.body.nodes) {
    if (!isOp(node, 'construct')) continue;
    const variables = node.operands.flatMap((part) =>
      isOp(part, 'input') && uses.get(part) === 1 ? [part.attribute] : [],
    );
    if (mirrors(node.type, variables) && claim(node.type, variables)) structs.set(node, { type: node.type, variables });
  }
  return structs;
}

function resultOf({ name, func, outputs }: EntryPoint, claim: StructClaim): Port | undefined {
  if (outputs.length === 0) return undefined;
  let source: Type | undefined;
  walkOperations(func.body, ({ op, operands: [value] }) => {
    if (op === 'output' && isOp(value, 'extract')) source ??= value.operands[0].type;
  });
  if (source && mirrors(source, outputs) && claim(source, outputs)) return { type: source, variables: outputs };
  if (outputs.length === 1) return { type: outputs[0].type, variables: outputs };
  const type: StructType = {
    kind: 'struct',
    name: `${name[0]?.toUpperCase()}${name.slice(1)}Output`,
    members: outputs,
  };
  claim(type, outputs);
  return { type, variables: outputs };
}

export function signatureOf(entryPoint: EntryPoint, claim: StructClaim): Signature {
  const structs = inputStructs(entryPoint, claim);
  const ports = new Map([...structs.values()].flatMap((port) => port.variables.map((variable) => [variable, port])));
  const parameters = [
    ...new Set(entryPoint.inputs.map((input) => ports.get(input) ?? { type: input.type, variables: [input] })),
  ];
  const result = resultOf(entryPoint, claim);
  const func = new Func(
    entryPoint.name,
    parameters.map(({ type, variables }) => new Parameter(type, type.kind === 'struct' ? 'input' : variables[0].name)),
    result ? [result.type] : [],
  );
  func.span = entryPoint.span;
  const signature = { func, parameters, result };
  new PortCopier(signature, structs).copyBlock(entryPoint.func.body);
  return signature;
}

class PortCopier extends FunctionCopier {
  readonly #result: Port | undefined;
  readonly #structs: ReadonlyMap<Operation, Port>;
  readonly #parameters = new Map<StageVariable, Parameter>();
  /** The outputs since the last return. */
  readonly #outputs = new Map<StageVariable, Value>();

  constructor({ func, parameters, result }: Signature, structs: ReadonlyMap<Operation, Port>) {
    super(new Builder(func.body));
    this.#result = result;
    this.#structs = structs;
    parameters.forEach(({ variables }, index) =>
      variables.forEach((each) => this.#parameters.set(each, func.parameters[index])),
    );
  }

  protected override copyOperation(operation: Operation): Value {
    if (this.#structs.has(operation)) return this.value(operation.operands[0]);
    if (isOp(operation, 'input')) return this.#parameters.get(operation.attribute) as Parameter;
    if (!isOp(operation, 'output')) return super.copyOperation(operation);
    const value = this.value(operation.operands[0]);
    this.#outputs.set(operation.attribute, value);
    return value;
  }

  protected override copyJump(jump: Jump): void {
    if (jump.form !== 'return' || !this.#result) return super.copyJump(jump);
    this.builder.return([this.#gather(this.#result)]);
    this.#outputs.clear();
  }

  #gather({ type, variables }: Port): Value {
    if (this.#outputs.size === 0) return zero(type);
    const parts = variables.map((variable) => this.#outputs.get(variable) ?? zero(variable.type));
    if (type.kind !== 'struct') return parts[0];
    const [whole, ...others] = parts.map((part, index) => wholeOf(part, index));
    const isWhole = whole?.type === type && others.every((other) => other === whole);
    return isWhole ? whole : this.builder.emit('construct', type, parts);
  }
}

function wholeOf(part: Value, index: number): Value | undefined {
  const [whole, at] = isOp(part, 'extract') ? part.operands : [];
  return at?.kind === 'constant' && at.value === index ? whole : undefined;
}
