import type { Layout } from '../layout.ts';
import { naturalLayout } from '../layout.ts';
import type { StageVariable } from '../module.ts';
import type { Func } from '../nodes.ts';
import type { StructType, Type } from '../types.ts';
import { typeName } from '../types.ts';
import type { Cell, Literal, Memory, Override, Variable } from '../values.ts';
import { Names, spellConstant, spellData } from './spelling.ts';

type Global = Memory | Cell | Override | Variable;

/** Spells what lies outside functions, and declares each such thing in `lines` the first time that it is met. */
export class DeclarationPrinter {
  readonly lines: string[] = [];
  readonly #globals = new Names<Global | Func | StageVariable>();
  readonly #structs = new Names<StructType>();
  readonly #layouts = new Map<Layout, string>();
  readonly #layoutNames = new Names<string>();

  func(func: Func): string {
    return `@${this.#globals.of(func, func.name)}`;
  }

  value(value: Literal | Global): string {
    if (value.kind === 'constant') return spellConstant(value);
    if (value.kind === 'composite')
      return `${this.type(value.type)}(${(value.parts ?? []).map((part) => this.value(part)).join(', ')})`;
    const declared = this.#globals.has(value);
    const name = `@${this.#globals.of(value, value.kind === 'cell' ? 'cell' : value.name || value.kind)}`;
    if (!declared) this.lines.push(`${value.kind} ${name}: ${this.#describe(value).filter(Boolean).join(' ')}`);
    return name;
  }

  stageVariable(direction: 'input' | 'output', variable: StageVariable): string {
    const declared = this.#globals.has(variable);
    const { name: wanted, type, ...decorations } = variable;
    const name = `@${this.#globals.of(variable, wanted || direction)}`;
    if (!declared) this.lines.push(`${direction} ${name}: ${this.type(type)} ${spellData(decorations)}`);
    return name;
  }

  type(type: Type): string {
    if (type.kind === 'struct') return this.#struct(type);
    if (type.kind === 'pointer') return `ptr<${type.space}, ${this.#layout(type.layout)}>`;
    if (type.kind !== 'array') return typeName(type);
    if (type.count === undefined) return `array<${this.type(type.element)}>`;
    return `array<${this.type(type.element)}, ${typeof type.count === 'number' ? type.count : this.value(type.count)}>`;
  }

  #describe(value: Global): (string | false | undefined)[] {
    switch (value.kind) {
      case 'memory':
        return [
          `${value.space}[${value.size}]`,
          value.slot >= 0 && `slot ${value.slot}`,
          value.space === 'storage' && !value.writable && 'readonly',
          value.data && `= "${Array.from(value.data, (byte) => byte.toString(16).padStart(2, '0')).join('')}"`,
        ];
      case 'cell':
        return [this.type(value.type)];
      case 'override':
        return [this.type(value.type), value.declaration && spellData(value.declaration)];
      case 'variable':
        return [
          this.type(value.type),
          !value.writable && 'readonly',
          value.bindingPoint && spellData(value.bindingPoint),
          value.initializer && `= ${this.value(value.initializer)}`,
        ];
    }
  }

  #struct(type: StructType): string {
    const declared = this.#structs.has(type);
    const name = this.#structs.of(type, type.name);
    if (declared) return name;
    const members = type.members.map((member) => `${member.name}: ${this.type(member.type)}`);
    this.lines.push(`struct ${name} { ${members.join(', ')} }`);
    return name;
  }

  /** A natural layout is spelt as its type. */
  #layout(layout: Layout): string {
    if (layout.kind === 'scalar') return layout.atomic ? `atomic<${layout.type.name}>` : layout.type.name;
    let text = this.#layouts.get(layout);
    if (text !== undefined) return text;
    const description = this.#describeLayout(layout);
    const natural = naturalLayout(layout.type);
    if (layout === natural || description === this.#describeLayout(natural)) text = this.type(layout.type);
    else {
      const declared = this.#layoutNames.has(description);
      text = `$${this.#layoutNames.of(description)}`;
      if (!declared) this.lines.push(`layout ${text} = ${description}`);
    }
    this.#layouts.set(layout, text);
    return text;
  }

  #describeLayout(layout: Layout): string {
    const head = `${this.type(layout.type)} size ${layout.size} align ${layout.align}`;
    if (layout.kind === 'scalar') return head;
    if (layout.kind === 'sequence') return `${head} { ${this.#layout(layout.element)} every ${layout.stride} }`;
    return `${head} { ${layout.members.map((member) => `${this.#layout(member.layout)} at ${member.offset}`).join(', ')} }`;
  }
}
