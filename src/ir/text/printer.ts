/**
 * The text form, which `parser.ts` reads back. It holds everything but source spans.
 *
 *     memory @data: storage[4] slot 0
 *
 *     fn @sum(%end: u32) -> f32 {
 *       %total = loop (%at = 0u, %sum = 0f) {
 *         %done = ge %at, %end
 *         if %done { break %sum }
 *         %value: f32 = read @data, %at, true
 *         %0 = add %at, 4u
 *         %1 = add %sum, %value
 *         continue %0, %1
 *       }
 *       return %total
 *     }
 *
 * `yield` leaves the region that it stands directly in, and is left out if it has no values. `break` and `continue`
 * refer to the innermost loop, or to the region with their `^label`. A type is shown where it does not follow from
 * the operands, and an attribute stands in parentheses after its op.
 */
import type { EntryPoint, Kernel, Module } from '../module.ts';
import type { Block, Jump, Node, Operation, Region, SwitchCase, Value } from '../nodes.ts';
import { Func, isOp } from '../nodes.ts';
import type { Type } from '../types.ts';
import { sameType } from '../types.ts';
import { functionsOf } from '../walk.ts';
import { DeclarationPrinter } from './declaration-printer.ts';
import { impliedType } from './implied-type.ts';
import { Names, spellData } from './spelling.ts';

/** A function and the declarations that it needs, without the functions that it calls. */
export function printFunc(func: Func): string {
  return printSections(new DeclarationPrinter(), [func], () => []);
}

export function printKernel(kernel: Kernel): string {
  const declarations = new DeclarationPrinter();
  return printSections(declarations, functionsOf(kernel), () => [
    `kernel ${declarations.func(kernel.entry)} ${kernel.level} size(${kernel.workgroupSize.join(', ')})`,
  ]);
}

export function printModule(module: Module): string {
  const declarations = new DeclarationPrinter();
  for (const value of [...module.overrides, ...module.variables]) declarations.value(value);
  return printSections(declarations, module.functions, () =>
    module.entryPoints.map((entryPoint) => printEntryPoint(declarations, entryPoint)),
  );
}

const EXCERPT_LINES = { before: 12, after: 3 };

/** The lines around one instruction, with that one marked. The function need not be well formed. */
export function printExcerpt(func: Func, place: Node | Jump): string {
  const lines = new FunctionPrinter(new DeclarationPrinter()).print(func);
  const at = lines.findIndex((line) => line.nodes.includes(place));
  return lines
    .map((line, index) => `${index === at ? '>' : ' '} ${indented(line)}`)
    .slice(Math.max(0, at - EXCERPT_LINES.before), at + EXCERPT_LINES.after + 1)
    .join('\n');
}

function printSections(declarations: DeclarationPrinter, functions: readonly Func[], ending: () => string[]): string {
  const bodies = functions.map((func) => new FunctionPrinter(declarations).print(func).map(indented));
  const last = ending();
  const sections = [declarations.lines, ...bodies, last].filter((lines) => lines.length > 0);
  return sections.map((lines) => `${lines.join('\n')}\n`).join('\n');
}

function printEntryPoint(declarations: DeclarationPrinter, entryPoint: EntryPoint): string {
  const size = entryPoint.workgroupSize.map((value) => declarations.value(value));
  const uses = [
    ...entryPoint.inputs.map((input) => declarations.stageVariable('input', input)),
    ...entryPoint.outputs.map((output) => declarations.stageVariable('output', output)),
    ...[...entryPoint.variables, ...entryPoint.overrides].map((value) => declarations.value(value)),
  ];
  const func = declarations.func(entryPoint.func);
  return `entry ${entryPoint.name} ${func} ${entryPoint.stage} size(${size.join(', ')}) uses(${uses.join(', ')})`;
}

interface Line {
  depth: number;
  text: string;
  /** What the line shows. */
  readonly nodes: (Node | Jump)[];
}

const indented = ({ depth, text }: Line) => '  '.repeat(depth) + text;
const spaced = (...words: (string | false)[]) => words.filter(Boolean).join(' ');

class FunctionPrinter {
  readonly #declarations: DeclarationPrinter;
  readonly #names = new Names<Value>();
  readonly #labels = new Names<Region>();
  readonly #enclosing: Region[] = [];
  readonly #lines: Line[] = [];

  constructor(declarations: DeclarationPrinter) {
    this.#declarations = declarations;
  }

  print(func: Func): Line[] {
    const parameters = func.parameters.map((parameter) => this.#definition(parameter, undefined));
    const results = func.resultTypes.map((type) => this.#declarations.type(type)).join(', ');
    const text = spaced(`fn ${this.#declarations.func(func)}(${parameters.join(', ')})`, results && `-> ${results}`);
    this.#lines.push({ depth: 0, text: `${text} {`, nodes: [] });
    this.#block(func.body);
    this.#lines.push({ depth: 0, text: '}', nodes: [] });
    return this.#lines;
  }

  #line(text: string, ...nodes: (Node | Jump)[]): Line {
    const line = { depth: this.#enclosing.length + 1, text, nodes };
    this.#lines.push(line);
    return line;
  }

  #value(value: Value): string {
    const isLocal = value.kind === 'operation' || value.kind === 'parameter';
    return isLocal ? `%${this.#names.of(value, value.name)}` : this.#declarations.value(value);
  }

  #values(values: readonly Value[]): string {
    return values.map((value) => this.#value(value)).join(', ');
  }

  #definition(value: Value, implied: Type | undefined): string {
    const name = this.#value(value);
    return implied && this.#isImplied(value.type, implied) ? name : `${name}: ${this.#declarations.type(value.type)}`;
  }

  /** Pointers to one type may still differ in their layouts. */
  #isImplied(type: Type, implied: Type): boolean {
    if (!sameType(type, implied)) return false;
    return type.kind !== 'pointer' || this.#declarations.type(type) === this.#declarations.type(implied);
  }

  #block(block: Block): void {
    for (const node of block.nodes) {
      if (node.kind === 'operation') this.#line(this.#operation(node), node);
      else this.#region(node);
    }
    const jump = this.#jump(block.end);
    if (jump !== 'yield') this.#line(jump, block.end);
    else this.#lines[this.#lines.length - 1].nodes.push(block.end);
  }

  #operation(operation: Operation): string {
    const { op, type, operands, attribute } = operation;
    const implied = attribute instanceof Func ? type : impliedType(op, operands, attribute);
    const result = type.kind !== 'void' && `${this.#definition(operation, implied)} =`;
    if (attribute instanceof Func)
      return spaced(result, `${op} ${this.#declarations.func(attribute)}(${this.#values(operands)})`);
    return spaced(result, op + this.#attribute(operation), this.#values(operands));
  }

  #attribute(operation: Operation): string {
    if (operation.attribute === undefined) return '';
    if (isOp(operation, 'input') || isOp(operation, 'output'))
      return `(${this.#declarations.stageVariable(operation.op, operation.attribute)})`;
    return spellData(operation.attribute);
  }

  #region(region: Region): void {
    const implied = region.exits.at(0)?.operands;
    const results = region.results.map((result, index) => this.#definition(result, implied?.at(index)?.type));
    const operands = this.#regionOperands(region);
    const first = this.#lines.length;
    const head = this.#line('', region);
    region.bodies.forEach((body, index) => {
      const start = this.#lines.length;
      if (region.cases) this.#line(`${caseHead(region.cases[index])} {`);
      else if (index > 0) this.#line('} else {');
      this.#enclosing.push(region);
      this.#block(body);
      this.#enclosing.pop();
      if (region.cases) this.#line('}');
      else if (index > 0 && this.#lines.length === start + 1) head.nodes.push(...this.#lines.splice(start)[0].nodes);
    });
    if (region.cases) for (const line of this.#lines.slice(first + 1)) line.depth++;
    // Only the jumps inside show whether a label is needed.
    const label = this.#labels.has(region) && `^${this.#labels.of(region)}`;
    const form = region.precedesContinuing ? `${region.form} continuing` : region.form;
    head.text = spaced(results.length > 0 && `${results.join(', ')} =`, form, label, operands, '{');
    if (region.form === 'if' && this.#lines.length === first + 2 && region.bodies[0].nodes.length === 0) {
      const [jump] = this.#lines.splice(first + 1);
      head.text += ` ${jump.text} }`;
      head.nodes.push(...jump.nodes);
    } else this.#line('}');
  }

  #regionOperands({ form, operands, parameters }: Region): string {
    if (form !== 'loop' || operands.length === 0) return this.#values(operands);
    const starts = operands.map((operand, index) =>
      spaced(
        index < parameters.length && `${this.#definition(parameters[index], operand.type)} =`,
        this.#value(operand),
      ),
    );
    return `(${starts.join(', ')})`;
  }

  #jump({ form, target, operands }: Jump): string {
    const values = this.#values(operands);
    if (!target) return spaced(form, values);
    if (form === 'exit' && target.form !== 'loop' && target === this.#enclosing.at(-1)) return spaced('yield', values);
    const isInnermostLoop = target === this.#enclosing.findLast((region) => region.form === 'loop');
    return spaced(form === 'exit' ? 'break' : form, !isInnermostLoop && `^${this.#labels.of(target)}`, values);
  }
}

function caseHead({ values, isDefault }: SwitchCase): string {
  return `case ${[...values, ...(isDefault ? ['default'] : [])].join(', ')}`;
}
