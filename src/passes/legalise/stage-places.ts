/**
 * For a target whose inputs and outputs are variables that any function can use. A private variable that is only
 * filled from an input, or is handed to an output at every return, becomes that input or output:
 *
 *     uv_copy = input uv; ... output color = color_copy; return   →   ...; return
 *
 * `EntryPoint.standIns` then says which variables those are. The module must have at most one entry point.
 */
import { Builder } from '../../ir/builder.ts';
import type { Module, StageVariable } from '../../ir/module.ts';
import type { Func, Node, Operation, Value } from '../../ir/nodes.ts';
import { Block, isOp } from '../../ir/nodes.ts';
import type { PointerType } from '../../ir/types.ts';
import { Variable, zero } from '../../ir/values.ts';
import { countUses, walk, walkOperations } from '../../ir/walk.ts';
import { isIn, layoutAt, rootOf } from './pointers.ts';

const isPrivate = (value: Value): value is Variable & { type: PointerType } =>
  value.kind === 'variable' && isIn(value, 'private');

export function placeStageVariables(module: Module, suits: (variable: StageVariable) => boolean): Module {
  const entryPoint = module.entryPoints.at(0);
  if (!entryPoint) return module;
  const { func } = entryPoint;
  dropUnusedLoads(func);
  const variables = splitBlocks(module, func);
  const standIns = new Map<StageVariable, Variable>();
  const dropped = new Set<Node>();
  const taken = new Set<Variable>();
  for (const { stageVariable, variable, copies } of [...inputsOf(module, func), ...outputsOf(func)]) {
    if (!suits(stageVariable) || taken.has(variable) || standIns.has(stageVariable)) continue;
    standIns.set(stageVariable, variable);
    taken.add(variable);
    for (const copy of copies) dropped.add(copy);
  }
  for (const block of blocksOf(func.body)) block.nodes = block.nodes.filter((node) => !dropped.has(node));
  initialise(
    func,
    entryPoint.outputs.flatMap((output) => standIns.get(output) ?? []),
  );
  return { ...module, variables, entryPoints: [{ ...entryPoint, variables, standIns }] };
}

interface Match {
  readonly stageVariable: StageVariable;
  readonly variable: Variable;
  readonly copies: readonly Operation[];
}

function blocksOf(block: Block): Block[] {
  return [block, ...block.nodes.flatMap((node) => (node.kind === 'region' ? node.bodies.flatMap(blocksOf) : []))];
}

/** The instructions at the start of a block, or at its end, that do nothing but move values. */
function movesOf(nodes: readonly Node[], ops: readonly string[]): Operation[] {
  const end = nodes.findIndex((node) => node.kind !== 'operation' || !ops.includes(node.op));
  return (end < 0 ? nodes : nodes.slice(0, end)) as Operation[];
}

const openingOf = ({ body }: Func) => movesOf(body.nodes, ['input', 'access', 'bitcast', 'store']);
const closingOf = ({ nodes }: Block) => movesOf(nodes.toReversed(), ['output', 'access', 'load']);

/** Those that are left where an output has been dropped would keep their members alive. */
function dropUnusedLoads({ body }: Func): void {
  const uses = countUses(body);
  for (const block of blocksOf(body))
    block.nodes = block.nodes.filter((node) => !isOp(node, 'load') || uses.has(node) || node.name !== undefined);
}

function inputsOf({ functions }: Module, entry: Func): Match[] {
  const writes = new Map<Value, number>();
  for (const { body } of functions) {
    walkOperations(body, ({ op, operands }) => {
      if (op === 'load' || op === 'access') return;
      for (const root of operands.map(rootOf)) writes.set(root, (writes.get(root) ?? 0) + 1);
    });
  }
  return openingOf(entry).flatMap((store) => {
    const [variable, value] = store.operands;
    const isCopy = store.op === 'store' && isPrivate(variable) && isOp(value, 'input') && writes.get(variable) === 1;
    return isCopy ? { stageVariable: value.attribute, variable, copies: [store] } : [];
  });
}

function outputsOf(entry: Func): Match[] {
  const sources = new Map<StageVariable, { variables: Set<Value | undefined>; copies: Operation[] }>();
  for (const block of blocksOf(entry.body)) {
    const closing = new Set<Node | Value>(block.end.form === 'return' ? closingOf(block) : []);
    for (const node of block.nodes) {
      if (!isOp(node, 'output')) continue;
      const [value] = node.operands;
      const found = sources.get(node.attribute) ?? { variables: new Set(), copies: [] };
      sources.set(node.attribute, found);
      found.variables.add(closing.has(value) && isOp(value, 'load') ? value.operands[0] : undefined);
      found.copies.push(node);
    }
  }
  return [...sources].flatMap(([stageVariable, { variables, copies }]) => {
    const [variable] = variables;
    return variables.size === 1 && variable && isPrivate(variable) ? { stageVariable, variable, copies } : [];
  });
}

/** An output starts with no value, so it is given its variable's unless that would be overwritten unseen. */
function initialise({ body }: Func, outputs: readonly Variable[]): void {
  const firstUses = new Map<Value, Operation>();
  for (const node of body.nodes) {
    if (node.kind === 'region' || node.op === 'call') break;
    for (const operand of node.operands) if (!firstUses.has(operand)) firstUses.set(operand, node);
  }
  const builder = new Builder(new Block());
  for (const variable of outputs) {
    const initial = variable.initializer ?? zero(layoutAt(variable).type);
    if (firstUses.get(variable)?.op !== 'store') builder.perform('store', [variable, initial]);
  }
  body.nodes = [...builder.current.nodes, ...body.nodes];
}

/** The structs whose members are filled from inputs or handed to outputs, and that are only used member by member. */
function blocksAmong({ functions }: Module, entry: Func): Set<Value> {
  const places = [
    ...openingOf(entry).flatMap(({ op, operands }) =>
      op === 'store' && isOp(operands[1], 'input') ? operands[0] : [],
    ),
    ...blocksOf(entry.body)
      .flatMap(closingOf)
      .flatMap(({ op, operands }) => (op === 'output' && isOp(operands[0], 'load') ? operands[0].operands : [])),
  ];
  const blocks = new Set<Value>(
    places.map(rootOf).filter((root) => isPrivate(root) && root.type.layout.kind === 'struct' && !root.initializer),
  );
  for (const { body } of functions) {
    walkOperations(body, ({ op, operands }) => {
      if (op !== 'access') for (const operand of operands) blocks.delete(operand);
    });
  }
  return blocks;
}

/** Gives each member of such a struct a variable of its own, and returns the module's variables. */
function splitBlocks(module: Module, entry: Func): Variable[] {
  const members = new Map([...blocksAmong(module, entry)].map((block) => [block, new Map<number, Variable>()]));
  const memberOf = (value: Value): Value => {
    const [block, index] = isOp(value, 'access') ? value.operands : [];
    const parts = block && members.get(block);
    if (!parts || !isPrivate(block) || block.type.layout.kind !== 'struct' || index.kind !== 'constant') return value;
    const name = `${block.name}_${block.type.layout.members[index.value].name}`;
    const part = parts.get(index.value) ?? new Variable(value.type as PointerType, name, true);
    parts.set(index.value, part);
    return part;
  };
  for (const { body } of module.functions) {
    walk(body, (node) => (node.operands = node.operands.map(memberOf)));
    for (const block of blocksOf(body))
      block.nodes = block.nodes.filter((node) => !isOp(node, 'access') || !members.has(node.operands[0]));
  }
  return module.variables.flatMap((variable) => [...(members.get(variable)?.values() ?? [variable])]);
}
