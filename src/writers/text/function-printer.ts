/** Turns a function's regions into statements. It expects what `removeRegionValues` and `simplifyExits` leave. */
import type { Block, Func, Node, Operation, Region, Value } from '../../ir/nodes.ts';
import { isOp } from '../../ir/nodes.ts';
import type { ScalarType } from '../../ir/types.ts';
import { bool, partCount, voidType } from '../../ir/types.ts';
import { constantFromBits } from '../../ir/values.ts';
import { walk } from '../../ir/walk.ts';
import type { Dialect } from './dialect.ts';
import type { Expression } from './expression.ts';
import { atom, binary, not, swizzle } from './expression.ts';
import { Folding } from './folding.ts';
import type { Logic, Piece } from './idioms.ts';
import { Idioms } from './idioms.ts';
import type { Simple, Statement } from './statements.ts';
import { braced } from './statements.ts';
import { wrap } from './wrapping.ts';

/** What comes before a function's statements. */
export interface Opening {
  /** All up to the brace. */
  readonly header: string;
  readonly prologue?: readonly string[];
}

/** `open` is given the parameters' names, and may claim more local names. Print callees before their callers. */
export function printFunction(dialect: Dialect, func: Func, open: (parameters: string[]) => Opening): string {
  dialect.effects.learn(func);
  return dialect.names.scoped(() => {
    const printer = new FunctionPrinter(dialect, func);
    dialect.span = func.span;
    const { header, prologue = [] } = open(printer.nameParameters());
    const [opening, ...lines] = braced(header, [...prologue, ...dialect.lines(printer.statements(func.body))]);
    return [opening, ...lines.map(wrap)].join('\n');
  });
}

/** What a function without parameters returns, if that is one expression. */
export function printResult(dialect: Dialect, func: Func): Expression | undefined {
  return new FunctionPrinter(dialect, func).result();
}

function pieceOf({ value, components }: Piece, whole: Expression): Expression {
  if (!components) return whole;
  const isWhole = components.length === partCount(value.type) && components.every((at, index) => at === index);
  return isWhole ? whole : swizzle(whole, components);
}

class FunctionPrinter {
  readonly #dialect: Dialect;
  readonly #func: Func;
  readonly #idioms: Idioms;
  readonly #folding: Folding;
  readonly #named = new Map<Value, { readonly expression: Expression; readonly depth: number }>();
  /** The `if` that gives each result. */
  readonly #sources = new Map<Value, Region>();
  /** When each variable is last mentioned and each region ends, counted in nodes. */
  readonly #ends = new Map<Value | Region, number>();
  #reach = 0;

  constructor(dialect: Dialect, func: Func) {
    this.#dialect = dialect;
    this.#func = func;
    this.#idioms = new Idioms(func.body, dialect);
    this.#folding = new Folding(func.body, this.#idioms, dialect);
    for (const region of this.#idioms.logic.keys()) this.#sources.set(region.results[0], region);
    let time = 0;
    walk(func.body, (node) => {
      time++;
      for (const operand of node.operands) if (isOp(operand, 'variable')) this.#ends.set(operand, time);
      if (node.kind === 'jump' && node.target) this.#ends.set(node.target, time);
    });
  }

  nameParameters(): string[] {
    return this.#func.parameters.map((parameter) => {
      const name = this.#dialect.names.local(parameter.name ?? 'value');
      this.#bind(parameter, this.#dialect.parameter(parameter, name));
      return name;
    });
  }

  result(): Expression | undefined {
    const { nodes, end } = this.#func.body;
    return nodes.every((node) => this.#folding.folded.has(node)) ? this.#value(end.operands[0]) : undefined;
  }

  /** `owner` is the region that the block belongs to. */
  statements(block: Block, owner?: Region): Statement[] {
    return [...this.#sequence(block.nodes), ...this.#jump(block, owner)];
  }

  #bind(value: Value, expression: Expression): void {
    this.#named.set(value, { expression, depth: this.#dialect.names.depth });
  }

  #name(value: Value, hint: string | undefined): string {
    const name = this.#dialect.names.local(hint ?? 'tmp');
    this.#bind(value, atom(name));
    return name;
  }

  #value(value: Value): Expression {
    const named = this.#named.get(value);
    if (named) {
      this.#reach = Math.max(this.#reach, named.depth);
      return named.expression;
    }
    if (value.kind === 'operation') return this.#operation(value);
    return value.kind === 'parameter' ? this.#logic(this.#sources.get(value) as Region) : this.#dialect.leaf(value);
  }

  #operation(operation: Operation): Expression {
    const args = this.#operands(operation);
    const pieces = this.#idioms.pieces.get(operation)?.map((piece, index) => pieceOf(piece, args[index]));
    return pieces?.length === 1 ? pieces[0] : this.#dialect.operation(operation, pieces ?? args);
  }

  #operands(operation: Operation): Expression[] {
    const dialect = this.#dialect;
    dialect.span = operation.span ?? dialect.span;
    const args = this.#idioms.operandsOf(operation).map((operand) => this.#value(operand));
    dialect.span = operation.span ?? dialect.span;
    return args;
  }

  #logic(region: Region): Expression {
    const { operator, isNegated, arm } = this.#idioms.logic.get(region) as Logic;
    const left = this.#value(region.operands[0]);
    return binary(isNegated ? not(left) : left, operator, this.#value(arm.end.operands[0]));
  }

  #simple(text: string, role?: Pick<Simple, 'declares' | 'assigns'>): Simple {
    return { kind: 'simple', text, reach: this.#reach, ...role };
  }

  #sequence(nodes: readonly Node[]): Statement[] {
    const statements: Statement[] = [];
    let previous: Node | undefined;
    for (const node of nodes) {
      if (this.#folding.folded.has(node)) continue;
      this.#reach = 0;
      if (node.kind === 'operation') {
        const own = this.#statement(node);
        const lines = this.#dialect.takeEmitted();
        if (lines.length > 0) statements.push({ kind: 'lines', lines });
        if (own) statements.push(own);
      } else if (node.form === 'loop') {
        const start = previous && this.#isCounter(previous, node) ? (statements.pop() as Simple) : undefined;
        statements.push(this.#loop(node, start));
        if (start?.declares) this.#dialect.names.release(start.declares);
      } else statements.push(...(node.form === 'switch' ? [this.#switch(node)] : this.#if(node)));
      previous = node;
    }
    return statements;
  }

  #statement(operation: Operation): Statement | undefined {
    const dialect = this.#dialect;
    const { op, type, name: hint } = operation;
    if (op === 'store') return this.#store(operation);
    if (op === 'variable' && type.kind === 'pointer') {
      const initial = this.#operands(operation).at(0);
      const declares = this.#name(operation, hint);
      return this.#simple(dialect.variable(declares, type.layout, initial), { declares });
    }
    const value = this.#operation(operation);
    if (dialect.isEmitted(value)) return void this.#bind(operation, value);
    if (type === voidType) {
      if (op === 'call') return this.#simple(value.text);
      return value.text ? { kind: 'lines', lines: [`${value.text};`] } : undefined;
    }
    if (hint === undefined && !this.#folding.isUsed(operation)) return this.#simple(dialect.ignore(operation, value));
    const declares = this.#name(operation, hint);
    return this.#simple(dialect.constant(declares, type, value), { declares });
  }

  #store(store: Operation): Statement | undefined {
    const [place, value] = this.#operands(store);
    const update = this.#idioms.updates.get(store);
    const text = update
      ? this.#dialect.update(store, update, place, value)
      : this.#dialect.operation(store, [place, value]).text;
    return text ? this.#simple(text, { assigns: place.text }) : undefined;
  }

  #scoped(block: Block, owner: Region): Statement[] {
    return this.#dialect.names.scoped(() => this.statements(block, owner));
  }

  #if(region: Region): Statement[] {
    const dialect = this.#dialect;
    if (this.#folding.isLogic(region)) {
      const value = this.#logic(region);
      const declares = this.#name(region.results[0], region.results[0].name ?? 'condition');
      return [this.#simple(dialect.constant(declares, bool, value), { declares })];
    }
    const results = region.results.map((result) => {
      const declares = this.#name(result, result.name);
      return this.#simple(dialect.result(declares, result.type), { declares });
    });
    const condition = this.#value(region.operands[0]);
    const reach = this.#reach;
    const [then, otherwise] = region.bodies.map((body) => this.#arm(body, region));
    const isReversed = then.length === 0 && otherwise.length > 0;
    const arms = isReversed
      ? { condition: not(condition), then: otherwise, otherwise: then }
      : { condition, then, otherwise };
    return [...results, { kind: 'if', reach, ...arms }];
  }

  /** The arm that `&&` or `||` skips gives a constant, even where the IR names the condition again. */
  #arm(body: Block, region: Region): Statement[] {
    const logic = this.#idioms.logic.get(region);
    if (!logic || logic.arm === body) return this.#scoped(body, region);
    return [this.#simple(`${this.#value(region.results[0]).text} = ${logic.operator === '||'}`)];
  }

  #switch(region: Region): Statement {
    const { operands, bodies, cases = [] } = region;
    const type = operands[0].type as ScalarType;
    return {
      kind: 'switch',
      selector: this.#value(operands[0]),
      cases: cases.map(({ values, isDefault }, index) => ({
        labels: values.map((bits) => this.#dialect.leaf(constantFromBits(type, bits)).text),
        isDefault,
        body: this.#scoped(bodies[index], region),
        isOpen: bodies[index].end.target === region,
      })),
    };
  }

  /** A scalar variable that is declared just before a loop, and not mentioned after it. */
  #isCounter(node: Node, loop: Region): boolean {
    if (!isOp(node, 'variable') || node.type.kind !== 'pointer' || node.type.layout.kind !== 'scalar') return false;
    return (this.#ends.get(node) ?? Infinity) <= (this.#ends.get(loop) ?? 0);
  }

  #loop(region: Region, start: Simple | undefined): Statement {
    const { names } = this.#dialect;
    const [block] = region.bodies;
    const at = block.nodes.findIndex((node) => node.kind === 'region' && node.precedesContinuing);
    return names.scoped(() => {
      const loop = { kind: 'loop', depth: names.depth, start } as const;
      if (at < 0) return { ...loop, head: [], body: this.statements(block, region), continuing: [] };
      const rest = block.nodes[at] as Region;
      const head = this.#sequence(block.nodes.slice(0, at));
      const body = this.statements(rest.bodies[0], rest);
      return {
        ...loop,
        head,
        body,
        continuing: [...this.#sequence(block.nodes.slice(at + 1)), ...this.#jump(block, region)],
      };
    });
  }

  #jump(block: Block, owner: Region | undefined): Statement[] {
    const { form, target, operands } = block.end;
    this.#reach = 0;
    const values = operands.map((operand) => this.#value(operand));
    if (form === 'return') {
      const lines = this.#dialect.return(values.at(0), block === this.#func.body);
      return lines.length > 0 ? [{ kind: 'lines', lines }] : [];
    }
    if (!target) return [];
    if (form === 'continue') return target === owner ? [] : [{ kind: 'continue' }];
    if (target !== owner || target.form === 'loop') return [{ kind: target.precedesContinuing ? 'continue' : 'break' }];
    return values.map((value, index) => this.#simple(`${this.#value(target.results[index]).text} = ${value.text}`));
  }
}
