import { wrap } from '../bits.ts';
import type { SwitchCase, Value } from '../nodes.ts';
import { Block, Func, Jump, Operation, Parameter, Region } from '../nodes.ts';
import type { Attribute, OpName } from '../ops/index.ts';
import { OPS } from '../ops/index.ts';
import type { Type } from '../types.ts';
import { voidType } from '../types.ts';
import { impliedType } from './implied-type.ts';
import type { TermParser } from './term-parser.ts';
import type { Tokens } from './tokens.ts';

interface Definition {
  readonly name: string;
  readonly type: Type | undefined;
}

const REGION_FORMS = ['block', 'if', 'switch', 'loop'] as const;
const JUMP_WORDS = ['yield', 'break', 'continue', 'return', 'unreachable'] as const;

const isOpName = (word: string): word is OpName => Object.hasOwn(OPS, word);

/** Reads one function, just as it is written: whether it is well formed is the verifier's question. */
export class FunctionParser {
  readonly #terms: TermParser;
  readonly #tokens: Tokens;
  readonly #values = new Map<string, Value>();
  readonly #labels = new Map<string, Region>();
  readonly #enclosing: Region[] = [];

  constructor(terms: TermParser) {
    this.#terms = terms;
    this.#tokens = terms.tokens;
  }

  /** Starts after the function's name. */
  parse(name: string): Func {
    const tokens = this.#tokens;
    const parameters = tokens.enclosed('()', () => this.#parameter(this.#definition(), undefined));
    const func = new Func(name, parameters, tokens.accept('->') ? tokens.list(() => this.#terms.type()) : []);
    func.body = this.#block();
    return func;
  }

  #definition(): Definition {
    const name = this.#tokens.name('%');
    return { name, type: this.#tokens.accept(':') ? this.#terms.type() : undefined };
  }

  #define<Defined extends Operation | Parameter>(name: string, value: Defined): Defined {
    if (this.#values.has(name)) this.#tokens.fail(`%${name} is defined twice`);
    if (!/^\d/.test(name)) value.name = name;
    this.#values.set(name, value);
    return value;
  }

  #typeOf({ name, type }: Definition, implied: Type | undefined): Type {
    return type ?? implied ?? this.#tokens.fail(`the type of %${name} does not follow from its operands`);
  }

  #parameter(definition: Definition, implied: Type | undefined): Parameter {
    return this.#define(definition.name, new Parameter(this.#typeOf(definition, implied)));
  }

  #value(): Value {
    const next = this.#tokens.peek();
    if (next.startsWith('%')) return this.#terms.reference('%', this.#values);
    return next.startsWith('@') ? this.#terms.reference('@', this.#terms.globals) : this.#terms.literal();
  }

  #valuesOnLine(): Value[] {
    return this.#tokens.atLineEnd ? [] : this.#tokens.list(() => this.#value());
  }

  #block(): Block {
    const tokens = this.#tokens;
    const block = new Block();
    tokens.expect('{');
    while (tokens.peek() !== '}' && !JUMP_WORDS.some((word) => word === tokens.peek())) {
      const results = tokens.peek().startsWith('%') ? tokens.list(() => this.#definition()) : [];
      if (results.length > 0) tokens.expect('=');
      const form = REGION_FORMS.find((word) => tokens.accept(word));
      block.nodes.push(form ? this.#region(form, results) : this.#operation(results));
    }
    block.end = tokens.peek() === '}' ? this.#impliedJump() : this.#jump();
    tokens.expect('}');
    return block;
  }

  #operation(results: readonly Definition[]): Operation {
    const tokens = this.#tokens;
    const word = tokens.take();
    const op = isOpName(word) ? word : tokens.fail(`there is no op '${word}'`);
    if (results.length > 1) tokens.fail('an instruction has at most one result');
    const { span } = tokens;
    const attribute = this.#attribute(op);
    const operands = op === 'call' ? tokens.enclosed('()', () => this.#value()) : this.#valuesOnLine();
    if (results.length === 0) return new Operation(op, voidType, operands, attribute, span);
    const type = this.#typeOf(results[0], impliedType(op, operands, attribute));
    return this.#define(results[0].name, new Operation(op, type, operands, attribute, span));
  }

  #attribute(op: OpName): Attribute {
    const terms = this.#terms;
    if (op === 'call') return terms.reference('@', terms.functions);
    if (op !== 'input' && op !== 'output') return this.#tokens.peek() === '(' ? (terms.data() as Attribute) : undefined;
    this.#tokens.expect('(');
    const variable = terms.reference('@', terms.stageVariables);
    this.#tokens.expect(')');
    return variable;
  }

  #region(form: Region['form'], results: readonly Definition[]): Region {
    const tokens = this.#tokens;
    const region = new Region(form, [], [], tokens.span);
    region.precedesContinuing = tokens.accept('continuing');
    if (tokens.peek().startsWith('^')) this.#labels.set(tokens.name('^'), region);
    if (form === 'if' || form === 'switch') region.operands.push(this.#value());
    else if (form === 'loop' && tokens.peek() === '(') tokens.enclosed('()', () => this.#loopParameter(region));
    this.#enclosing.push(region);
    if (form === 'switch') this.#cases(region);
    else region.bodies.push(this.#block());
    if (form === 'if') region.bodies.push(tokens.accept('else') ? this.#block() : this.#emptyBlock());
    this.#enclosing.pop();
    const implied = region.exits.at(0)?.operands;
    region.results = results.map((result, index) => this.#parameter(result, implied?.at(index)?.type));
    return region;
  }

  #loopParameter(loop: Region): void {
    const definition = this.#definition();
    this.#tokens.expect('=');
    const initial = this.#value();
    loop.operands.push(initial);
    loop.parameters.push(this.#parameter(definition, initial.type));
  }

  #cases(region: Region): void {
    const tokens = this.#tokens;
    const { type } = region.operands[0];
    const selector = type.kind === 'scalar' ? type : tokens.fail('a switch needs a scalar');
    const cases: SwitchCase[] = [];
    tokens.expect('{');
    while (tokens.expect('case', '}') === 'case') {
      const words = tokens.list(() => tokens.matching(/^(?:-?\d+|default)$/, "a whole number or 'default'")[0]);
      const values = words.filter((word) => word !== 'default').map((word) => wrap(selector, BigInt(word)));
      cases.push({ values, isDefault: values.length < words.length });
      region.bodies.push(this.#block());
    }
    region.cases = cases;
  }

  #emptyBlock(): Block {
    const block = new Block();
    block.end = this.#impliedJump();
    return block;
  }

  #impliedJump(): Jump {
    const region = this.#enclosing.at(-1);
    if (!region) return new Jump('return', undefined, []);
    return region.form === 'loop' ? new Jump('continue', region, []) : exit(region, []);
  }

  #jump(): Jump {
    const tokens = this.#tokens;
    const word = tokens.expect(...JUMP_WORDS);
    if (word === 'return' || word === 'unreachable') return new Jump(word, undefined, this.#valuesOnLine());
    const target = tokens.peek().startsWith('^')
      ? this.#terms.reference('^', this.#labels)
      : this.#enclosing.findLast((region) => word === 'yield' || region.form === 'loop');
    if (!target) return tokens.fail(`there is nothing here to ${word}`);
    return word === 'continue' ? new Jump(word, target, this.#valuesOnLine()) : exit(target, this.#valuesOnLine());
  }
}

function exit(target: Region, values: Value[]): Jump {
  const jump = new Jump('exit', target, values);
  target.exits.push(jump);
  return jump;
}
