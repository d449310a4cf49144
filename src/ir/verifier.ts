/**
 * The definition of well-formed IR. At every level:
 *
 * 1. A value is defined once, and is used only after its definition and inside the block that holds it.
 * 2. An instruction's op exists at the level, and its types and attribute are those that the op table asks for.
 * 3. A region has the operands, bodies and parameters of its form. A `switch` has one default and no value twice.
 * 4. Every block has ended. A jump's target encloses it, and its values have the types that the target takes.
 * 5. `Region.exits` lists exactly the jumps that leave the region.
 * 6. A region without exits is the last in its block, which then ends in `unreachable`. No other block does,
 *    but at the machine level, where an endless loop may lie inside a loop over lanes.
 * 7. A call has its callee's types, and the callee comes earlier in the module or kernel, so nothing recurses.
 * 8. An index into a struct is a constant that names a member of the result's type.
 *
 * At the high level:
 *
 * 9. There are no memories or cells, a function has at most one result, and an entry point's has none and no
 *    parameters. What an entry point's function reads and writes is among its inputs and outputs.
 *
 * Below it:
 *
 * 10. There is no `switch`, a `continue` ends its loop's body, and a `return` ends its function's.
 * 11. Values are scalars, or at the machine level vectors, apart from the results and records that only `extract`
 *     uses.
 * 12. A memory or a cell is named directly, as the first operand. Only a writable memory is written, a binding has a
 *     slot, a constant memory has its bytes, and a cell belongs to one function.
 * 13. Only a kernel's entry function has `id`. It has no results, and the parameters of its level.
 */
import type { Kernel, Module } from './module.ts';
import type { Block, Func, Jump, Level, Node, Operation, Parameter, Region, Value } from './nodes.ts';
import { isOp, typesOf, UNFINISHED } from './nodes.ts';
import { printExcerpt } from './text/printer.ts';
import type { Type } from './types.ts';
import { bool, isInteger, sameTypes, typeName, u32 } from './types.ts';
import type { Cell } from './values.ts';
import { isPlainType, operandProblem, operationProblem } from './verifier-operations.ts';
import { functionsOf, walkOperations } from './walk.ts';

export function verifyModule(module: Module): void {
  verifyInOrder(module.functions, 'high');
  for (const { name, func, inputs, outputs } of module.entryPoints) {
    if (!module.functions.includes(func)) fail(func, `the module lacks the function of the entry point '${name}'`);
    verifyEntrySignature(func, []);
    walkOperations(func.body, (operation) => {
      if (!isOp(operation, 'input') && !isOp(operation, 'output')) return;
      const listed = operation.op === 'input' ? inputs : outputs;
      if (!listed.includes(operation.attribute)) fail(func, `the entry point lacks this ${operation.op}`, operation);
    });
  }
}

export function verifyKernel(kernel: Kernel): void {
  verifyInOrder(functionsOf(kernel), kernel.level);
  verifyEntrySignature(kernel.entry, kernel.level === 'machine' ? [u32, u32, u32, u32] : []);
  for (const callee of kernel.callees) {
    walkOperations(callee.body, (operation) => {
      if (operation.op === 'id') fail(callee, 'only the entry function may ask for an id', operation);
    });
  }
}

export function verifyFunc(func: Func, level: Level): void {
  new FunctionVerifier(func, level).verify();
}

function verifyInOrder(functions: readonly Func[], level: Level): void {
  const earlier = new Set<Func>();
  const owners = new Map<Cell, Func>();
  for (const func of functions) {
    if (earlier.has(func)) fail(func, 'the function is listed twice');
    verifyFunc(func, level);
    walkOperations(func.body, (operation) => {
      if (isOp(operation, 'call') && !earlier.has(operation.attribute))
        fail(func, 'the callee is not listed before its caller', operation);
      const first = operation.operands.at(0);
      if (first?.kind !== 'cell') return;
      if ((owners.get(first) ?? func) !== func) fail(func, 'the cell belongs to another function', operation);
      owners.set(first, func);
    });
    earlier.add(func);
  }
}

function verifyEntrySignature(func: Func, parameters: readonly Type[]): void {
  if (!sameTypes(typesOf(func.parameters), parameters) || func.resultTypes.length > 0)
    fail(func, `an entry function takes ${spell(parameters)} and has no result`);
}

function fail(func: Func, problem: string, place?: Node | Jump): never {
  throw new Error(`invalid IR in @${func.name}: ${problem}${place ? `\n${printExcerpt(func, place)}` : ''}`);
}

const spell = (types: readonly Type[]) => `(${types.map(typeName).join(', ')})`;

class FunctionVerifier {
  readonly #func: Func;
  readonly #level: Level;
  readonly #defined = new Set<Value | Region>();
  readonly #visible = new Set<Value>();
  /** The exits that have been met so far, for each region around the current block. */
  readonly #enclosing = new Map<Region, Jump[]>();
  #place: Node | Jump | undefined;

  constructor(func: Func, level: Level) {
    this.#func = func;
    this.#level = level;
  }

  verify(): void {
    const { parameters, resultTypes, body } = this.#func;
    if (this.#level === 'high' && resultTypes.length > 1) this.#fail('a high-level function has at most one result');
    this.#carry([...typesOf(parameters), ...resultTypes]);
    this.#block(body, parameters);
  }

  #fail(problem: string): never {
    fail(this.#func, problem, this.#place);
  }

  #once(thing: Value | Region): void {
    if (this.#defined.has(thing)) this.#fail(`this ${thing.kind} is defined twice`);
    this.#defined.add(thing);
  }

  /** For the types that jumps and calls hand over. */
  #carry(types: readonly Type[]): void {
    const wrong = types.find((type) => !isPlainType(type, this.#level));
    if (wrong) this.#fail(`${typeName(wrong)} cannot be passed at the ${this.#level} level`);
  }

  #expect(values: readonly Value[], types: readonly Type[]): void {
    if (!sameTypes(typesOf(values), types)) this.#fail(`expected ${spell(types)}, found ${spell(typesOf(values))}`);
  }

  #visit(node: Node | Jump): void {
    this.#place = node;
    node.operands.forEach((operand, index) => {
      const isLocal = operand.kind === 'operation' || operand.kind === 'parameter';
      if (isLocal && !this.#visible.has(operand)) this.#fail(`operand ${index} is not visible here`);
      const problem = operandProblem(operand, index, node, this.#level);
      if (problem) this.#fail(problem);
    });
  }

  #block(block: Block, parameters: readonly Parameter[]): void {
    const locals: Value[] = [];
    const define = (value: Value) => {
      this.#once(value);
      this.#visible.add(value);
      locals.push(value);
    };
    parameters.forEach(define);
    let reachable = true;
    for (const node of block.nodes) {
      this.#visit(node);
      if (!reachable) this.#fail('this follows a region that has no exit');
      if (node.kind === 'operation') this.#operation(node);
      else reachable = this.#region(node);
      (node.kind === 'operation' ? [node] : node.results).forEach(define);
    }
    if (block.end === UNFINISHED) this.#fail('a block here has no jump at its end');
    this.#visit(block.end);
    const mayHideEndlessLoop = reachable && this.#level === 'machine';
    if (!mayHideEndlessLoop && reachable === (block.end.form === 'unreachable'))
      this.#fail("'unreachable' must follow a region that has no exit, and nothing else may");
    this.#jump(block);
    for (const value of locals) this.#visible.delete(value);
  }

  #operation(operation: Operation): void {
    const problem = operationProblem(operation, this.#level);
    if (problem) this.#fail(problem);
  }

  /** Says whether what follows the region can be reached. */
  #region(region: Region): boolean {
    this.#once(region);
    this.#form(region);
    this.#carry(typesOf([...region.parameters, ...region.results]));
    const exits: Jump[] = [];
    this.#enclosing.set(region, exits);
    for (const body of region.bodies) this.#block(body, region.parameters);
    this.#enclosing.delete(region);
    this.#place = region;
    const listed = new Set(region.exits);
    if (exits.length !== region.exits.length || !exits.every((exit) => listed.delete(exit)))
      this.#fail(`the region's list of ${region.exits.length} exits is not the ${exits.length} that leave it`);
    return exits.length > 0;
  }

  #form(region: Region): void {
    const { form, operands, parameters, bodies, cases } = region;
    const wanted = form === 'switch' ? cases?.length : form === 'if' ? 2 : 1;
    if (bodies.length !== wanted) this.#fail(`this ${form} has ${bodies.length} bodies`);
    if (form !== 'loop' && parameters.length > 0) this.#fail('only a loop has parameters');
    if (region.precedesContinuing && form !== 'block') this.#fail('only a block precedes a continuing part');
    if (form === 'switch') this.#switch(region);
    else this.#expect(operands, form === 'if' ? [bool] : typesOf(parameters));
  }

  #switch({ operands, cases = [] }: Region): void {
    if (this.#level !== 'high') this.#fail(`there is no switch at the ${this.#level} level`);
    if (operands.length !== 1 || !isInteger(operands[0].type)) this.#fail('a switch needs one integer');
    if (cases.filter(({ isDefault }) => isDefault).length !== 1) this.#fail('a switch needs exactly one default');
    const values = cases.flatMap((each) => each.values);
    if (new Set(values).size !== values.length) this.#fail('two cases have the same value');
  }

  #jump(block: Block): void {
    const { form, target, operands } = block.end;
    const anywhere = this.#level === 'high';
    if (form === 'unreachable') return this.#expect(operands, []);
    if (form === 'return') {
      if (!anywhere && block !== this.#func.body) this.#fail("a return must end its function's body");
      return this.#expect(operands, this.#func.resultTypes);
    }
    const exits = target && this.#enclosing.get(target);
    if (!target || !exits) return this.#fail("the jump's target does not enclose it");
    if (form === 'exit') exits.push(block.end);
    else if (target.form !== 'loop') this.#fail('only a loop can be continued');
    else if (!anywhere && block !== target.bodies[0]) this.#fail("a continue must end its loop's body");
    this.#expect(operands, typesOf(form === 'exit' ? target.results : target.parameters));
  }
}
