/**
 * Puts the parameters of loops and the results of regions in variables, as source languages must. An `if` that can be
 * written as one expression keeps its result.
 */
import { Builder } from '../../ir/builder.ts';
import { naturalLayout } from '../../ir/layout.ts';
import type { Module } from '../../ir/module.ts';
import type { Block, Jump, Node, Parameter, Region, Value } from '../../ir/nodes.ts';
import { isOp } from '../../ir/nodes.ts';
import { bool, pointer, voidType } from '../../ir/types.ts';
import { constant } from '../../ir/values.ts';

/** `logical` is `&&` and `||`, and `choices` adds `?:`. */
type KeptResults = 'logical' | 'choices';

export function removeRegionValues(module: Module, keeps: KeptResults): Module {
  for (const func of module.functions) new ValueRemover(keeps).rewrite(func.body);
  return module;
}

/** What an arm gives if it computes nothing. Giving the condition back, as glslang does, is giving a constant. */
function givenBy({ operands: [condition], bodies }: Region, arm: number): Value | undefined {
  if (bodies[arm].nodes.length > 0) return undefined;
  const [value] = bodies[arm].end.operands;
  if (value === condition) return constant(bool, arm === 0);
  return isOp(condition, 'not') && condition.operands[0] === value ? constant(bool, arm !== 0) : value;
}

function isExpression(node: Node, keeps: KeptResults): boolean {
  if (node.kind === 'operation') return node.type !== voidType && node.op !== 'variable';
  if (node.form !== 'if' || node.results.length !== 1) return false;
  if (node.bodies.some(({ end }) => end.target !== node)) return false;
  const isLogical = node.results[0].type === bool && [0, 1].some((arm) => givenBy(node, arm)?.kind === 'constant');
  if (!isLogical && keeps === 'logical') return false;
  return node.bodies.every(({ nodes }) => nodes.every((inner) => isExpression(inner, keeps)));
}

class ValueRemover {
  readonly #keeps: KeptResults;
  readonly #variables = new Map<Value, Value>();
  /** The variables that the jumps to a region fill. */
  readonly #landings = new Map<Region, { exit: Value[]; continue: Value[] }>();

  constructor(keeps: KeptResults) {
    this.#keeps = keeps;
  }

  rewrite(block: Block): void {
    const { nodes } = block;
    block.nodes = [];
    const builder = new Builder(block);
    for (const node of nodes) {
      builder.span = node.span;
      node.operands = this.#loaded(builder, node.operands);
      if (node.kind === 'region') this.#region(builder, node);
      block.nodes.push(node);
    }
    this.#jump(builder, block.end);
  }

  /** A variable changes only on the way to its region's start or end, so it can be read anew at each use. */
  #loaded(builder: Builder, values: Value[]): Value[] {
    if (this.#variables.size === 0) return values;
    return values.map((value) => {
      const variable = this.#variables.get(value);
      return variable ? builder.emit('load', value.type, [variable]) : value;
    });
  }

  #declare(builder: Builder, parameter: Parameter, initial: Value[]): Value {
    const variable = builder.emit('variable', pointer('function', naturalLayout(parameter.type)), initial);
    if (variable.kind === 'operation') variable.name = parameter.name;
    return variable;
  }

  #region(builder: Builder, region: Region): void {
    if (isExpression(region, this.#keeps)) {
      region.bodies.forEach(({ end }, arm) => (end.operands = [givenBy(region, arm) ?? end.operands[0]]));
    } else if (region.parameters.length + region.results.length > 0) {
      this.#moveToVariables(builder, region);
    }
    for (const body of region.bodies) this.rewrite(body);
  }

  #moveToVariables(builder: Builder, region: Region): void {
    const { parameters, results, exits } = region;
    const carried = parameters.map((parameter, at) => this.#declare(builder, parameter, [region.operands[at]]));
    const left = results.map((result, at) => {
      // A loop's result that is always one of its parameters is already in that one's variable.
      const same = parameters.findIndex((parameter) => exits.every(({ operands }) => operands[at] === parameter));
      return same < 0 ? this.#declare(builder, result, []) : carried[same];
    });
    parameters.forEach((parameter, at) => this.#variables.set(parameter, carried[at]));
    results.forEach((result, at) => this.#variables.set(result, left[at]));
    this.#landings.set(region, { exit: left, continue: carried });
    if (region.form === 'loop') region.operands = [];
    region.parameters = [];
    region.results = [];
  }

  /** A result's own variable starts at zero, and only the exit that is taken stores to it. */
  #holds(variable: Value, value: Value): boolean {
    const isZero = value.kind === 'composite' ? !value.parts : value.kind === 'constant' && Number(value.bits) === 0;
    return (
      this.#variables.get(value) === variable ||
      (isZero && isOp(variable, 'variable') && variable.operands.length === 0)
    );
  }

  /** All is read before anything is stored, since parameters may trade places. */
  #jump(builder: Builder, jump: Jump): void {
    const variables = jump.target && this.#landings.get(jump.target)?.[jump.form === 'exit' ? 'exit' : 'continue'];
    if (!variables) {
      jump.operands = this.#loaded(builder, jump.operands);
      return;
    }
    const changes = (_: Value, at: number) => !this.#holds(variables[at], jump.operands[at]);
    const values = this.#loaded(builder, jump.operands.filter(changes));
    variables.filter(changes).forEach((variable, at) => builder.perform('store', [variable, values[at]]));
    jump.operands = [];
  }
}
