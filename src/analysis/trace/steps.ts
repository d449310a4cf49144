/** The sites that trace an invocation: one where each line starts, and one for each value that gets a name or a place. */
import type { Span } from '../../base/source.ts';
import type { EntryPoint, Module } from '../../ir/module.ts';
import type { Block, Func, Node, Operation, Parameter, Value } from '../../ir/nodes.ts';
import { isOp } from '../../ir/nodes.ts';
import type { Phrase, Site } from '../../ir/printing.ts';
import { show } from '../../ir/printing.ts';
import { voidType } from '../../ir/types.ts';
import { functionsCalledBy } from '../../ir/walk.ts';
import { describeAddressed } from './addresses.ts';
import { nameOfPlace } from './places.ts';

export function findSteps(module: Module, entryPoint: EntryPoint): Site[] {
  // An OpenCL entry point only calls the kernel proper, and a probe does nothing.
  const isAuthors = (func: Func) => !func.probe && !(entryPoint.signature && func === entryPoint.func);
  return [...functionsCalledBy([entryPoint.func])]
    .filter(isAuthors)
    .flatMap((func) => new StepFinder(module, func).sites);
}

const lineOf = (span: Span | undefined) => span && `${span.source.name}:${span.source.position(span.start).line}`;

/** A name for a pointer gives no new value. */
function naming(name: string | undefined, value: Value): Phrase[] {
  return name && value.type.kind !== 'pointer' && value.type.kind !== 'handle' ? [[`${name} = `, show(value)]] : [];
}

class StepFinder {
  readonly sites: Site[] = [];
  readonly #module: Module;
  readonly #func: Func;
  /** Values whose names are shown where their aliases stand. */
  readonly #aliased = new Set<Value>();

  constructor(module: Module, func: Func) {
    this.#module = module;
    this.#func = func;
    // C stores each parameter in a variable, which is where its sign is known.
    const parameters = module.addressType ? [] : func.parameters;
    this.#add(func.body, func.span, [...(func.span ? [[]] : []), ...parameters.flatMap((it) => naming(it.name, it))]);
    this.#findAliased(func.body);
    this.#visit(func.body);
  }

  #findAliased({ aliases = [], nodes }: Block): void {
    for (const { name, value } of aliases) if ('name' in value && value.name === name) this.#aliased.add(value);
    for (const node of nodes) if (node.kind === 'region') for (const body of node.bodies) this.#findAliased(body);
  }

  #ownName(value: Operation | Parameter): Phrase[] {
    return this.#aliased.has(value) ? [] : naming(value.name, value);
  }

  #add(anchor: Site['anchor'], span: Span | undefined, phrases: readonly Phrase[]): void {
    for (const phrase of phrases) this.sites.push({ kind: 'step', anchor, span, phrase });
  }

  #visit(block: Block): void {
    const aliases = [...(block.aliases ?? [])].reverse();
    let anchor: Site['anchor'] = block;
    /** The line that the trace is known to be showing. */
    let line: string | undefined;
    const addAliases = (position: number): void => {
      for (let alias = aliases.at(-1); alias?.position === position; aliases.pop(), alias = aliases.at(-1)) {
        this.#add(anchor, alias.span, [[], ...naming(alias.name, alias.value)]);
        line = lineOf(alias.span);
      }
    };
    block.nodes.forEach((node, position) => {
      addAliases(position);
      // SPIR-V's regions are not the author's, and a condition has instructions of its own.
      if (node.kind === 'operation' && node.span && lineOf(node.span) !== line) {
        this.#add(anchor, node.span, [[]]);
        line = lineOf(node.span);
      }
      if (node.kind === 'region') for (const body of node.bodies) this.#visit(body);
      if (node.kind === 'region' || node.op === 'call') line = undefined;
      this.#add((anchor = node), node.span ?? this.#func.span, this.#givenBy(node));
    });
    addAliases(block.nodes.length);
  }

  #givenBy(node: Node): Phrase[] {
    if (node.kind === 'region') return node.results.flatMap((result) => this.#ownName(result));
    const [first, second] = node.operands;
    switch (node.op) {
      case 'variable':
        return node.operands.flatMap((initial) => (isShownAs(initial, node.name) ? [] : naming(node.name, initial)));
      case 'store':
        if (first.kind === 'variable' && isShownAs(second, first.name)) return [];
        return assigning(nameOfPlace(first), ' = ', second);
      case 'storeAt':
        return describeAddressed(this.#module, first, ' = ', second);
      default:
        return [...this.#effectOf(node), ...this.#ownName(node)];
    }
  }

  #effectOf(node: Operation): Phrase[] {
    if (isOp(node, 'input')) return naming(node.attribute.name, node);
    if (isOp(node, 'call') && node.type !== voidType && !node.name && !this.#module.addressType)
      return naming(`${node.attribute.name}()`, node);
    if (!isOp(node, 'atomic') && !isOp(node, 'atomicAt')) return [];
    // Other invocations may change it at any time, so only what this one saw can be told.
    const [target, stored] = node.operands;
    const [verb, value] = node.attribute === 'store' ? [' = ', stored] : [' was ', node];
    if (node.op === 'atomic') return assigning(nameOfPlace(target), verb, value);
    return describeAddressed(this.#module, target, verb, value);
  }
}

/** SPIR-V copies a parameter or an input into a variable of the same name. */
function isShownAs(value: Value, name: string | undefined): boolean {
  return isOp(value, 'input') ? value.attribute.name === name : value.kind === 'parameter' && value.name === name;
}

function assigning(place: Phrase | undefined, verb: string, value: Value): Phrase[] {
  return place ? [[...place, verb, show(value)]] : [];
}
