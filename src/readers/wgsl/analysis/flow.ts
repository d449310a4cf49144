/** The uniformity rules for statements. Each takes the node of the control flow before it, and gives the one after. */

import {
  behaviorOf,
  type Block,
  CONTINUE,
  type If,
  type Loop,
  NEXT,
  RETURN,
  type Root,
  type Statement,
  type Switch,
} from '../tree.ts';
import { Contents, Meeting, Node } from './graph.ts';
import type { ValueAnalysis } from './values.ts';

interface Targets {
  readonly break?: Meeting;
  readonly continue?: Meeting;
}

export class FlowAnalysis {
  readonly result = new Node();
  /** For each parameter that points into `function` memory, what that holds when the function returns. */
  readonly finalPointees = new Map<Root, Node>();
  readonly #values: ValueAnalysis;

  constructor(values: ValueAnalysis) {
    this.#values = values;
  }

  analyzeBody(body: Block, start: Node): void {
    this.#block(body, start, {});
    if (body.behavior & NEXT) this.#leave();
  }

  #leave(): void {
    for (const [parameter, final] of this.finalPointees)
      final.dependencies.push(this.#values.contents.get(parameter) as Node);
  }

  #arrive(meeting: Meeting): void {
    meeting.arrive(this.#values.contents);
  }

  #resume({ base, joined }: Meeting, contents = base): void {
    this.#values.contents = this.#values.contents.revertTo(contents);
    for (const [variable, node] of joined) contents.set(variable, node);
  }

  #block({ statements }: Block, start: Node, targets: Targets): Node {
    let flow = start;
    for (const statement of statements) {
      flow = this.#statement(statement, flow, targets);
      if (!(behaviorOf(statement) & NEXT)) break;
    }
    return flow;
  }

  /** A block that runs on some paths only, and goes on at `next`. */
  #branch(block: Block, start: Node, targets: Targets, next: Meeting): Node {
    const { contents } = this.#values;
    this.#values.contents = new Contents(contents);
    const flow = this.#block(block, start, targets);
    if (block.behavior & NEXT) this.#arrive(next);
    this.#values.contents = this.#values.contents.revertTo(contents);
    return flow;
  }

  #statement(statement: Statement, flow: Node, targets: Targets): Node {
    const values = this.#values;
    switch (statement.kind) {
      case 'block':
        return this.#block(statement, flow, targets);
      case 'if':
        return this.#if(statement, flow, targets);
      case 'switch':
        return this.#switch(statement, flow, targets);
      case 'loop':
        return this.#loop(statement, flow);
      case 'var':
        values.contents.set(statement, statement.initializer ? values.value(statement.initializer, flow) : flow);
        break;
      case 'let':
        values.declare(statement, flow);
        break;
      case 'assign':
        values.assign(statement.target, statement.value, flow);
        break;
      case 'evaluate':
        values.value(statement.value, flow);
        break;
      case 'return':
        if (statement.value) this.result.dependencies.push(values.value(statement.value, flow));
        this.#leave();
        break;
      case 'break':
      case 'continue':
        this.#arrive(targets[statement.kind] as Meeting);
        break;
      case 'discard':
        break;
    }
    return flow;
  }

  /** An `else if` counts as an `if` inside an `else`, and flow rejoins after each of those that can only go on. */
  #if({ clauses, otherwise }: If, start: Node, targets: Targets): Node {
    const next = new Meeting(this.#values.contents);
    this.#values.contents = new Contents(next.base);
    let flow = start;
    const analyzed = clauses.map(({ condition, body }) => {
      const before = flow;
      flow = this.#values.value(condition, before);
      return { before, after: this.#branch(body, flow, targets, next), body };
    });
    let end = this.#branch(otherwise, flow, targets, next);
    let { behavior } = otherwise;
    for (const { before, after, body } of analyzed.reverse()) {
      behavior |= body.behavior;
      end = behavior === NEXT ? before : new Node([after, end]);
    }
    this.#resume(next);
    return end;
  }

  #switch({ selector, clauses, behavior }: Switch, start: Node, targets: Targets): Node {
    const chosen = this.#values.value(selector, start);
    const next = new Meeting(this.#values.contents);
    const ends = clauses.map(({ body }) => this.#branch(body, chosen, { ...targets, break: next }, next));
    this.#resume(next);
    return behavior === NEXT ? start : new Node(ends);
  }

  #loop({ body, continuing, breakIf, behavior }: Loop, start: Node): Node {
    const values = this.#values;
    const outer = values.contents;
    const head = new Contents(outer, true);
    const exit = new Meeting(head);
    const next = new Meeting((values.contents = new Contents(head)));
    const iteration = new Node([start]);
    let flow = this.#branch(body, iteration, { break: exit, continue: next }, next);
    if (body.behavior & (NEXT | CONTINUE)) {
      this.#resume(next);
      flow = this.#block(continuing, flow, {});
      if (breakIf) {
        flow = values.value(breakIf, flow);
        this.#arrive(exit);
      }
      iteration.dependencies.push(flow);
      for (const [variable, node] of values.contents.assigned) {
        const atHead = head.get(variable);
        atHead?.dependencies.push(node);
        if (atHead) outer.set(variable, atHead);
      }
    }
    this.#resume(exit, outer);
    return behavior & RETURN ? flow : start;
  }
}
