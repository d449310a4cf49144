/** The uniformity rules for expressions and calls. */

import type { Severity } from '../../../base/diagnostics.ts';
import type { Span } from '../../../base/source.ts';
import { findBuiltin } from '../builtins/table.ts';
import {
  type BuiltinCall,
  type Expression,
  foldChain,
  type FunctionCall,
  type Let,
  type Parameter,
  type Root,
  rootOf,
  RUNTIME,
  type UserFunction,
} from '../tree.ts';
import type { ViewType } from '../types.ts';
import { Contents, Node, nonUniform } from './graph.ts';

export interface Requirement {
  readonly node: Node;
  readonly severity: Severity;
  readonly message: string;
  readonly span: Span;
}

/** What a caller supplies to a function: control flow, arguments, and what pointer arguments point to. */
export interface Inputs {
  readonly start: Node;
  readonly parameters: readonly Node[];
  readonly pointees: readonly Node[];
}

/** A function's graph reduced to its inputs and to origins of non-uniformity. */
export interface Summary {
  readonly inputs: Inputs;
  readonly requirements: readonly Requirement[];
  readonly result: readonly Node[];
  /** For each parameter that points into `function` memory, what that memory depends on afterwards. */
  readonly pointees: readonly (readonly Node[] | undefined)[];
}

function givesNonUniform({ name, args }: BuiltinCall): boolean {
  const kind = findBuiltin(name)?.kind;
  if (kind === 'derivative' || kind === 'subgroup' || kind === 'effect') return true;
  return name === 'textureLoad' && args[0].type.kind === 'texture' && args[0].type.access === 'read_write';
}

const UNIFORM_ARGUMENTS: Record<string, number | undefined> = {
  workgroupUniformLoad: 0,
  subgroupShuffleDown: 1,
  subgroupShuffleUp: 1,
  subgroupShuffleXor: 1,
};

/** Builds the nodes of one function's expressions. That of a pointer or a reference stands for the address alone. */
export class ValueAnalysis {
  readonly requirements: Requirement[] = [];
  readonly names = new Map<Let | Parameter, Node>();
  contents = new Contents();
  /** What the target of the assignment being analysed holds. */
  #previous: Node | undefined;
  /** The pointers to a whole variable. */
  readonly #whole = new Set<Let>();
  readonly #summaries: ReadonlyMap<UserFunction, Summary>;

  constructor(summaries: ReadonlyMap<UserFunction, Summary>) {
    this.#summaries = summaries;
  }

  value(root: Expression, flow: Node): Node {
    if (root.phase !== RUNTIME) return flow;
    const values = (nodes: readonly Expression[]) => nodes.map((node) => this.value(node, flow));
    return foldChain(
      root,
      (node) => this.#node(node, values(node.args), flow),
      (node, first) =>
        node.kind === 'builtin'
          ? this.#builtin(node, [first, ...values(node.args.slice(1))], flow)
          : this.value(node.args[1], first),
    );
  }

  declare(name: Let, flow: Node): void {
    this.names.set(name, this.value(name.initializer, flow));
    if (this.#coversVariable(name.initializer)) this.#whole.add(name);
  }

  #coversVariable(view: Expression): boolean {
    if (view.kind === 'view') return this.#coversVariable(view.args[0]);
    return view.kind === 'name' && (view.symbol.kind !== 'let' || this.#whole.has(view.symbol));
  }

  assign(target: Expression, source: Expression, flow: Node): void {
    const address = this.value(target, flow);
    this.#previous = new Node([address, this.#pointee(target)]);
    this.#store(target, [address, this.value(source, flow)]);
  }

  #store(view: Expression, dependencies: Node[]): void {
    if ((view.type as ViewType).space !== 'function') return;
    if (!this.#coversVariable(view)) dependencies.push(this.#pointee(view));
    this.contents.set(rootOf(view), new Node(dependencies));
  }

  #pointee(view: Expression): Node {
    const { space, access } = view.type as ViewType;
    const root: Root = rootOf(view);
    if (space === 'function') return this.contents.get(root) as Node;
    return access === 'read'
      ? new Node()
      : nonUniform(`what is read from '${root.name}', which is writable,`, view.span);
  }

  #node(node: Expression, args: Node[], flow: Node): Node {
    switch (node.kind) {
      case 'name': {
        const named = this.names.get(node.symbol as Let | Parameter);
        return named ? new Node([flow, named]) : flow;
      }
      case 'load':
        return new Node([args[0], this.#pointee(node.args[0])]);
      case 'previous':
        return this.#previous as Node;
      case 'builtin':
        return this.#builtin(node, args, flow);
      case 'call':
        return this.#call(node, args, flow);
      default:
        return args.length > 1 ? new Node(args) : (args[0] ?? flow);
    }
  }

  #builtin(call: BuiltinCall, args: Node[], flow: Node): Node {
    const { name, severity, span } = call;
    if (severity) {
      this.requirements.push({
        node: flow,
        severity,
        message: `'${name}' must be called in uniform control flow`,
        span,
      });
      const index = UNIFORM_ARGUMENTS[name];
      if (index !== undefined) {
        const message = `this argument of '${name}' must be uniform`;
        this.requirements.push({ node: args[index], severity, message, span: call.args[index].span });
      }
    }
    return call.phase === RUNTIME && givesNonUniform(call)
      ? nonUniform(`the result of '${name}'`, span)
      : new Node(args);
  }

  #call({ callee, args: sources }: FunctionCall, args: Node[], flow: Node): Node {
    const { inputs, requirements, result, pointees } = this.#summaries.get(callee) as Summary;
    const supplied = new Map([[inputs.start, flow]]);
    sources.forEach((source, i) => {
      supplied.set(inputs.parameters[i], args[i]);
      if (pointees[i]) supplied.set(inputs.pointees[i], new Node([args[i], this.#pointee(source)]));
    });
    const inCaller = (node: Node) => supplied.get(node) ?? node;
    for (const requirement of requirements)
      this.requirements.push({ ...requirement, node: inCaller(requirement.node) });
    pointees.forEach((leaves, i) => leaves && this.#store(sources[i], [args[i], ...leaves.map(inCaller)]));
    return new Node([flow, ...result.map(inCaller)]);
  }
}
