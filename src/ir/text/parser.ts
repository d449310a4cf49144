/**
 * Reads the text form that `printer.ts` describes. A name is declared before it is used. A block that is written
 * without a jump yields, or continues if it is a loop's body, or returns if it is a function's.
 */
import { HeddleError } from '../../base/diagnostics.ts';
import { Source } from '../../base/source.ts';
import type { Layout, MemberLayout } from '../layout.ts';
import type { EntryPoint, Kernel, Module, StageVariable } from '../module.ts';
import type { Func } from '../nodes.ts';
import type { StructType } from '../types.ts';
import type { BindingPoint, Constant, Literal } from '../values.ts';
import { Cell, Memory, Override, Variable } from '../values.ts';
import { FunctionParser } from './function-parser.ts';
import { TermParser } from './term-parser.ts';
import { Tokens } from './tokens.ts';

/** All that a text declares. */
export interface Program extends Module {
  readonly kernel: Kernel | undefined;
}

/** `name` is what errors call the text. */
export function parse(text: string, name = 'ir'): Program {
  return new DeclarationParser(new Tokens(new Source(name, text))).parse();
}

/** The last function in the text. Those before it are its callees. */
export function parseFunc(text: string): Func {
  return parse(text).functions.at(-1) ?? missing('function');
}

export function parseKernel(text: string): Kernel {
  return parse(text).kernel ?? missing("'kernel' line");
}

function missing(what: string): never {
  throw new HeddleError('invalid-shader', `the text has no ${what}`);
}

/** The text holds no expressions for overrides, so each must be given. */
function resolveOverrides(entryPoint: EntryPoint, given: ReadonlyMap<Override, Constant>): Map<Override, Literal> {
  const unset = entryPoint.overrides.find((override) => !given.has(override));
  if (unset) throw new HeddleError('invalid-constant', `the override '${unset.name}' needs a value`);
  return new Map(given);
}

class DeclarationParser extends TermParser {
  readonly #outputs = new Set<StageVariable>();
  readonly #entryPoints: EntryPoint[] = [];
  #kernel: Kernel | undefined;

  parse(): Program {
    while (this.tokens.peek() !== '') this.#declaration();
    const globals = [...this.globals.values()];
    return {
      functions: [...this.functions.values()],
      variables: globals.filter((value) => value.kind === 'variable'),
      overrides: globals.filter((value) => value.kind === 'override').filter((override) => override.declaration),
      entryPoints: this.#entryPoints,
      kernel: this.#kernel,
      resolveOverrides,
    };
  }

  #declaration(): void {
    const { tokens } = this;
    const word = tokens.take();
    if (word === 'struct') return this.#struct();
    if (word === 'layout') return this.#layout();
    if (word === 'entry') return this.#entryPoint();
    if (word === 'kernel') return this.#kernelLine();
    if (!/^(?:fn|memory|cell|override|variable|input|output)$/.test(word)) tokens.fail('expected a declaration');
    const name = tokens.name('@');
    if (this.functions.has(name) || this.globals.has(name) || this.stageVariables.has(name))
      tokens.fail(`@${name} is declared twice`);
    if (word !== 'fn') tokens.expect(':');
    if (word === 'fn') this.functions.set(name, new FunctionParser(this).parse(name));
    else if (word === 'memory') this.globals.set(name, this.#memory(name));
    else if (word === 'cell') this.globals.set(name, new Cell(this.type()));
    else if (word === 'variable') this.globals.set(name, this.#variable(name));
    else if (word === 'override') this.globals.set(name, this.#override(name));
    else this.#stageVariable(name, word === 'output');
  }

  #optionalData(): unknown {
    return this.tokens.peek() === '(' ? this.data() : undefined;
  }

  #struct(): void {
    const { tokens } = this;
    const name = tokens.take();
    const members = tokens.enclosed('{}', () => {
      const member = tokens.take();
      tokens.expect(':');
      return { name: member, type: this.type() };
    });
    this.structs.set(name, { kind: 'struct', name, members });
  }

  #numberAfter(word: string): number {
    this.tokens.expect(word);
    return this.tokens.integer();
  }

  #layout(): void {
    const name = this.tokens.name('$');
    this.tokens.expect('=');
    this.layouts.set(name, this.#compositeLayout());
  }

  #compositeLayout(): Layout {
    const { tokens } = this;
    const type = this.type();
    const extent = { size: this.#numberAfter('size'), align: this.#numberAfter('align') };
    if (type.kind === 'struct')
      return { kind: 'struct', type, ...extent, members: tokens.enclosed('{}', (index) => this.#member(type, index)) };
    if (!('element' in type)) return tokens.fail('only a composite has a layout of its own');
    tokens.expect('{');
    const element = this.layout();
    const stride = this.#numberAfter('every');
    tokens.expect('}');
    return { kind: 'sequence', type, ...extent, element, stride };
  }

  #member(type: StructType, index: number): MemberLayout {
    const layout = this.layout();
    const { name } = type.members.at(index) ?? this.tokens.fail(`${type.name} has only ${index} members`);
    return { name, layout, offset: this.#numberAfter('at') };
  }

  #memory(name: string): Memory {
    const { tokens } = this;
    const space = tokens.expect('private', 'workgroup', 'constant', 'uniform', 'storage');
    tokens.expect('[');
    const memory = new Memory(space, name, tokens.integer());
    tokens.expect(']');
    if (tokens.accept('slot')) memory.slot = tokens.integer();
    if (tokens.accept('readonly')) memory.writable = false;
    if (tokens.accept('=')) {
      const [, digits] = tokens.matching(/^"((?:[\da-f]{2})*)"$/, 'bytes in hexadecimal');
      memory.data = Uint8Array.from(digits.match(/../g) ?? [], (byte) => parseInt(byte, 16));
    }
    return memory;
  }

  #variable(name: string): Variable {
    const { tokens } = this;
    const type = this.type();
    if (type.kind !== 'pointer' && type.kind !== 'handle') return tokens.fail('expected a pointer or a handle');
    const variable = new Variable(type, name, !tokens.accept('readonly'));
    variable.bindingPoint = this.#optionalData() as BindingPoint | undefined;
    if (tokens.accept('=')) variable.initializer = this.#literalOrOverride();
    return variable;
  }

  #literalOrOverride(): Literal | Override {
    return this.tokens.peek().startsWith('@') ? this.override() : this.literal();
  }

  #override(name: string): Override {
    return new Override(this.type(), name, this.#optionalData() as Override['declaration']);
  }

  #stageVariable(name: string, isOutput: boolean): void {
    const variable = { name, type: this.type(), ...(this.data() as Partial<StageVariable>) };
    this.stageVariables.set(name, variable);
    if (isOutput) this.#outputs.add(variable);
  }

  #entryPoint(): void {
    const { tokens } = this;
    const name = tokens.take();
    const { span } = tokens;
    const func = this.reference('@', this.functions);
    const stage = tokens.expect('compute', 'vertex', 'fragment');
    tokens.expect('size');
    const workgroupSize = tokens.enclosed('()', () => {
      const value = this.#literalOrOverride();
      return value.kind === 'composite' ? tokens.fail('expected a scalar') : value;
    });
    tokens.expect('uses');
    const usable = new Map<string, object>([...this.globals, ...this.stageVariables]);
    const used = tokens.enclosed('()', () => this.reference('@', usable));
    const stageVariables = used.filter((thing): thing is StageVariable => !('kind' in thing));
    const inputs = stageVariables.filter((variable) => !this.#outputs.has(variable));
    const outputs = stageVariables.filter((variable) => this.#outputs.has(variable));
    const variables = used.filter((thing) => thing instanceof Variable);
    const overrides = used.filter((thing) => thing instanceof Override);
    this.#entryPoints.push({ name, stage, func, inputs, outputs, workgroupSize, variables, overrides, span });
  }

  #kernelLine(): void {
    const { tokens } = this;
    const entry = this.reference('@', this.functions);
    const level = tokens.expect('lowered', 'machine');
    tokens.expect('size');
    const [x = 1, y = 1, z = 1] = tokens.enclosed('()', () => tokens.integer());
    const callees = [...this.functions.values()].filter((func) => func !== entry);
    this.#kernel = { level, entry, callees, workgroupSize: [x, y, z] };
  }
}
