/** Functions, and their regions as structured blocks. `simplifyExits` has left only the jumps that SPIR-V allows. */
import type { Block, Func, Jump, Node, Region, SwitchCase } from '../../ir/nodes.ts';
import { isOp } from '../../ir/nodes.ts';
import { scalarOf, voidType } from '../../ir/types.ts';
import { walkOperations } from '../../ir/walk.ts';
import { wordsOf } from './constants.ts';
import { Emitter, NO_CONTROL } from './emitter.ts';
import type { Globals } from './globals.ts';
import { writeOperation } from './instructions/index.ts';

/** Where a region's jumps go. */
interface Destination {
  readonly merge: number;
  /** For each result, the operands of its phi. */
  readonly incoming: number[][];
  /** In a loop: where `continue` goes. */
  readonly next: number;
}

class FunctionWriter extends Emitter {
  readonly #destinations = new Map<Region | undefined, Destination>();

  write(func: Func): void {
    const { assembly, types } = this;
    const { functions } = assembly;
    walkOperations(func.body, ({ op, operands }) => {
      if (op === 'extract' && operands[1].kind !== 'constant' && operands[0].type.kind !== 'vector')
        this.indexed.add(operands[0]);
    });
    const result = types.of(func.resultTypes.at(0) ?? voidType);
    const parameterTypes = func.parameters.map(({ type }) => types.of(type));
    const id = assembly.newId();
    this.globals.functions.set(func, id);
    assembly.name(id, func.name);
    functions.addResult('Function', result, id, [NO_CONTROL, types.func(result, parameterTypes)]);
    func.parameters.forEach((parameter, index) => {
      const [base, { type }] = [assembly.newId(), parameter];
      functions.addResult('FunctionParameter', parameterTypes[index], base, []);
      assembly.name(base, parameter.name);
      if (type.kind === 'handle')
        this.define(parameter, { storage: 'UniformConstant', base, indices: [], handle: type.handle });
      else this.define(parameter, type.kind === 'pointer' ? { storage: 'Function', base, indices: [] } : base);
    });
    functions.add('Label', [(this.label = assembly.newId())]);
    this.#block(func.body);
    functions.append(this.variables);
    functions.append(this.code);
    functions.add('FunctionEnd', []);
  }

  #block({ nodes, end }: Pick<Block, 'nodes' | 'end'>): void {
    if (this.#nodes(nodes)) this.#jump(end);
  }

  /** Gives false if the invocation ends among them. */
  #nodes(nodes: readonly Node[]): boolean {
    for (const node of nodes) {
      if (node.kind === 'region') this.#region(node);
      else if (isOp(node, 'discard') && node.attribute === 'terminate') {
        this.code.add('Kill', []);
        return false;
      } else writeOperation(this, node);
    }
    return true;
  }

  #jump({ form, target, operands }: Jump): void {
    if (form === 'unreachable') return this.code.add('Unreachable', []);
    if (form === 'return') return this.code.add(operands.length > 0 ? 'ReturnValue' : 'Return', this.ids(operands));
    const { merge, incoming, next } = this.#destinations.get(target) as Destination;
    operands.forEach((value, index) => incoming[index].push(this.id(value), this.label));
    this.code.add('Branch', [form === 'exit' ? merge : next]);
  }

  #region(region: Region): void {
    const merge = this.assembly.newId();
    const next = region.form === 'loop' ? this.assembly.newId() : merge;
    const incoming = region.results.map((): number[] => []);
    this.#destinations.set(region, { merge, incoming, next });
    if (region.form === 'loop') this.#loop(region, merge, next);
    else this.#selection(region, merge);
    this.begin(merge);
    if (region.exits.length === 0) return;
    region.results.forEach((result, index) => this.define(result, this.emit('Phi', result.type, incoming[index])));
  }

  #selection(region: Region, merge: number): void {
    const { bodies, cases } = region;
    const isIdle = ({ nodes, end }: Block) => nodes.length === 0 && end.target === region && end.operands.length === 0;
    // An `if` needs its two ways to differ.
    const labels = bodies.map((body, index) => (index > 0 && isIdle(body) ? merge : this.assembly.newId()));
    const selector = this.id(region.operands[0]);
    this.code.add('SelectionMerge', [merge, NO_CONTROL]);
    if (cases)
      this.code.add('Switch', [selector, ...switchTargets(cases, labels, scalarOf(region.operands[0].type).bits)]);
    else this.code.add('BranchConditional', [selector, ...labels]);
    bodies.forEach((body, index) => {
      if (labels[index] === merge) return;
      this.begin(labels[index]);
      this.#block(body);
    });
  }

  #loop(loop: Region, merge: number, next: number): void {
    const [header, first] = [this.assembly.newId(), this.assembly.newId()];
    const [{ nodes, end }] = loop.bodies;
    this.code.add('Branch', [header]);
    this.begin(header);
    this.code.add('LoopMerge', [merge, next, NO_CONTROL]);
    this.code.add('Branch', [first]);
    this.begin(first);
    const split = nodes.findIndex((node) => node.kind === 'region' && node.precedesContinuing);
    if (split < 0) this.#block({ nodes, end });
    else {
      const rest = nodes[split] as Region;
      this.#destinations.set(rest, { merge: next, incoming: [], next });
      this.#block({ nodes: [...nodes.slice(0, split), ...rest.bodies[0].nodes], end: rest.bodies[0].end });
    }
    this.begin(next);
    this.#continuing(split < 0 ? [] : nodes.slice(split + 1), loop, header, merge);
  }

  /** It may leave the loop only by the branch that also goes back. */
  #continuing(nodes: readonly Node[], loop: Region, header: number, merge: number): void {
    const last = nodes.at(-1);
    const leaves = ({ end }: Block) => end.form === 'exit' && end.target === loop;
    if (last?.kind === 'region' && last.bodies.some(leaves)) {
      this.#nodes(nodes.slice(0, -1));
      this.code.add('BranchConditional', [
        this.id(last.operands[0]),
        ...last.bodies.map((body) => (leaves(body) ? merge : header)),
      ]);
    } else {
      this.#nodes(nodes);
      this.code.add('Branch', [header]);
    }
  }
}

/** The default's label, and then each value with its own. */
function switchTargets(cases: readonly SwitchCase[], labels: readonly number[], width: number): number[] {
  const listed = cases.flatMap(({ values }, index) =>
    values.flatMap((value) => [...wordsOf(value, width), labels[index]]),
  );
  return [labels[cases.findIndex(({ isDefault }) => isDefault)], ...listed];
}

/** Its callees must have been written. */
export function writeFunction(globals: Globals, func: Func): void {
  new FunctionWriter(globals).write(func);
}
