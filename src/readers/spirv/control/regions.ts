/** Builds the regions that the placement calls for. It recurses on their nesting, and loops over a sequence. */
import type { Builder } from '../../../ir/builder.ts';
import { naturalLayout } from '../../../ir/layout.ts';
import type { Block, Parameter, Region, Value } from '../../../ir/nodes.ts';
import { Operation } from '../../../ir/nodes.ts';
import type { Type } from '../../../ir/types.ts';
import { bool, pointer, u32 } from '../../../ir/types.ts';
import { constant } from '../../../ir/values.ts';
import type { Edge, Fail, Vertex } from './graph.ts';
import { checkNesting } from './graph.ts';
import type { Placement } from './placement.ts';

/** Each follower of a construct nests it one deeper. More than this many are tested for in turn instead. */
const MOST_NESTED_FOLLOWERS = 16;
/** From this depth on, an `else if` jumps straight to the end of its chain. */
const MOST_NESTED_CLAUSES = 48;

type Way = Pick<Edge, 'target' | 'assignments'>;

/** Takes the jump to a vertex, with the values of its parameters. */
type Landing = (values: Value[]) => void;

/** Builds a construct. With a follower, it is a region that the follower's edges leave, and this gives its results. */
type Construct = (follower: Vertex | undefined) => Value[];

export class RegionBuilder {
  /** What stands for each phi. */
  readonly replacements = new Map<Value, Value>();
  /** For the phis that no jump can carry. They belong at the start of the function. */
  readonly variables = new Map<Parameter, Operation>();
  readonly #builder: Builder;
  readonly #placements: readonly Placement[];
  readonly #fail: Fail;
  readonly #landings = new Map<Vertex, Landing>();
  /** Where the edges to an empty vertex go instead. */
  readonly #shortcuts = new Map<Vertex, Way>();
  /** The innermost one. */
  #loop: { readonly header: Vertex; readonly body: Block } | undefined;
  #depth = 0;

  constructor(builder: Builder, placements: readonly Placement[], fail: Fail) {
    this.#builder = builder;
    this.#placements = placements;
    this.#fail = fail;
  }

  build(order: readonly Vertex[]): void {
    for (const vertex of order) {
      if (vertex.isDispatched) this.#keepInVariables(vertex.phis);
      // A loop cannot carry a large value, and a small one comes back out of memory later.
      else if (vertex.loopEnd !== undefined) this.#keepInVariables(vertex.phis.filter(({ type }) => isAggregate(type)));
    }
    this.#sequence(order[0]);
  }

  #keepInVariables(phis: readonly Parameter[]): void {
    for (const phi of phis) {
      const type = pointer('function', naturalLayout(phi.type));
      if (!this.variables.has(phi)) this.variables.set(phi, new Operation('variable', type, [], undefined, undefined));
    }
  }

  #parametersOf(vertex: Vertex | undefined): Parameter[] {
    return vertex?.phis.filter((phi) => !this.variables.has(phi)) ?? [];
  }

  #typesOf(vertex: Vertex | undefined): Type[] {
    return this.#parametersOf(vertex).map(({ type }) => type);
  }

  #receive(vertex: Vertex, values: readonly Value[]): Vertex {
    this.#parametersOf(vertex).forEach((phi, index) => {
      this.replacements.set(phi, this.replacements.get(values[index]) ?? values[index]);
    });
    return vertex;
  }

  #leaveFor(vertex: Vertex | undefined, region: Region): void {
    if (vertex) this.#landings.set(vertex, (values) => this.#builder.exit(region, values));
  }

  #nested(vertex: Vertex, fill: () => void): void {
    checkNesting(++this.#depth, vertex, this.#fail);
    fill();
    this.#depth--;
  }

  /** Fills the current block to its end. */
  #sequence(first: Vertex | undefined): void {
    for (let vertex = first; vertex;)
      vertex = vertex.loopEnd === undefined ? this.#block(vertex) : this.#wholeLoop(vertex);
  }

  /** Like the other steps, this gives the vertex that comes next in the current block, if that has not ended. */
  #wholeLoop(header: Vertex): Vertex | undefined {
    const builder = this.#builder;
    const followers = this.#placements[header.index].loop?.item.followers ?? [];
    return this.#follow(header, followers, (follower) => {
      const initial = this.#parametersOf(header).map((phi) => this.replacements.get(phi) as Value);
      builder.span = header.block.span;
      return builder.loop(initial, this.#typesOf(follower), (region) => {
        const outer = this.#loop;
        this.#loop = { header, body: builder.current };
        this.#leaveFor(follower, region);
        this.#landings.set(header, (values) => builder.continue(region, values));
        this.#nested(header, () => this.#sequence(this.#block(this.#receive(header, region.parameters))));
        this.#loop = outer;
      });
    });
  }

  #block(vertex: Vertex): Vertex | undefined {
    const builder = this.#builder;
    builder.span = vertex.block.span;
    for (const phi of vertex.phis) {
      const variable = this.variables.get(phi);
      if (variable) this.replacements.set(phi, builder.emit('load', phi.type, [variable]));
    }
    for (const node of vertex.code.nodes) builder.current.nodes.push(node);
    if (vertex.edges.length === 0) {
      builder.return(vertex.operand ? [vertex.operand] : []);
      return undefined;
    }
    const followers = this.#withoutEmpty(this.#placements[vertex.index].branch.item.followers);
    if (followers.length > 0) return this.#follow(vertex, followers, (follower) => this.#branch(vertex, follower));
    const main = this.#mainEdge(vertex);
    if (vertex.edges.length > 1) this.#branch(vertex, undefined, main);
    return this.#take(main);
  }

  /** The edge whose code comes after the branch: one that can repeat the loop, or else the one with the most code. */
  #mainEdge({ edges }: Vertex): Edge {
    const repeating = edges.filter(({ target }) => this.#loop?.header.loopHolds(target));
    const weightOf = ({ source, target }: Edge) => {
      const { isInline, weight } = this.#placements[target.index];
      return isInline && target.index > source.index ? weight : 0;
    };
    return (repeating.length > 0 ? repeating : edges).reduce((a, b) => (weightOf(a) > weightOf(b) ? a : b));
  }

  /** The arm of `main` is left empty. */
  #branch(vertex: Vertex, follower: Vertex | undefined, main?: Edge): Value[] {
    const builder = this.#builder;
    const { edges } = vertex;
    const operand = vertex.operand as Value;
    const types = this.#typesOf(follower);
    const arms = edges.map((edge) => (region: Region) => {
      this.#leaveFor(follower, region);
      if (edge !== main) this.#nested(vertex, () => this.#sequence(this.#take(edge)));
    });
    builder.span = vertex.block.span;
    if (edges.length === 1) return builder.block(types, arms[0]);
    if (operand.type !== bool) {
      const cases = edges.map(({ cases: values }) => ({ values, isDefault: values.length === 0 }));
      return builder.switch(operand, types, cases, arms);
    }
    if (main === edges[0]) return builder.if(builder.not(operand), types, arms[1], arms[0]);
    return builder.if(operand, types, arms[0], arms[1]);
  }

  #take(edge: Edge): Vertex | undefined {
    const { target, assignments } = this.#shorten(edge);
    for (const [phi, value] of assignments) {
      const variable = this.variables.get(phi);
      if (variable) this.#builder.perform('store', [variable, value]);
    }
    const values = this.#parametersOf(target).map((phi) => assignments.get(phi) as Value);
    const landing = this.#landings.get(target);
    if (!landing) return this.#receive(target, values);
    landing(values);
    return undefined;
  }

  #shorten(way: Way): Way {
    const onward = this.#shortcuts.get(way.target);
    if (!onward) return way;
    const assignments = new Map<Parameter, Value>();
    for (const [phi, value] of onward.assignments)
      assignments.set(phi, way.assignments.get(value as Parameter) ?? value);
    return { target: onward.target, assignments };
  }

  /** Each clause of an `else if` chain has a merge block that only leads to the one before. */
  #withoutEmpty(followers: readonly Vertex[]): readonly Vertex[] {
    if (this.#depth < MOST_NESTED_CLAUSES || followers.length !== 1) return followers;
    const [follower] = followers;
    if (follower.code.nodes.length > 0 || follower.edges.length !== 1) return followers;
    // It must dominate nothing, so that its phis have no other use.
    const [edge] = follower.edges;
    if (follower.loopEnd !== undefined || this.#placements[edge.target.index].predecessorCount === 1) return followers;
    this.#shortcuts.set(follower, this.#shorten(edge));
    return [];
  }

  /** Builds a construct, and all its followers but the last. */
  #follow(owner: Vertex, followers: readonly Vertex[], construct: Construct): Vertex | undefined {
    if (followers.length > MOST_NESTED_FOLLOWERS) return this.#followInTurn(owner, followers, construct);
    const last = followers.at(-1);
    const isContinuing = last !== undefined && this.#isContinuing(last);
    if (followers.length <= 1 && !isContinuing) {
      const results = construct(last);
      return last && this.#receive(last, results);
    }
    const results = this.#builder.block(this.#typesOf(last), (region) => {
      region.precedesContinuing = isContinuing;
      this.#leaveFor(last, region);
      this.#nested(owner, () => this.#sequence(this.#follow(owner, followers.slice(0, -1), construct)));
    });
    return last && this.#receive(last, results);
  }

  #isContinuing({ block }: Vertex): boolean {
    return this.#loop?.body === this.#builder.current && this.#loop.header.block.continuing === block.label;
  }

  /** `next = block { construct }; next = if (next == 0) { first follower } else { next }; …` */
  #followInTurn(owner: Vertex, followers: readonly Vertex[], construct: Construct): Vertex | undefined {
    const builder = this.#builder;
    let section: Region;
    followers.forEach((follower, number) => {
      this.#keepInVariables(follower.phis);
      this.#landings.set(follower, () => builder.exit(section, [constant(u32, number)]));
    });
    const sectionOf = (fill: () => void) => (region: Region) => {
      section = region;
      this.#nested(owner, fill);
    };
    let [next] = builder.block(
      [u32],
      sectionOf(() => construct(undefined)),
    );
    followers.slice(0, -1).forEach((follower, number) => {
      const run = sectionOf(() => this.#sequence(follower));
      [next] = builder.if(builder.compare('eq', next, number), [u32], run, () => [next]);
    });
    return followers.at(-1);
  }
}

function isAggregate({ kind }: Type): boolean {
  return kind === 'array' || kind === 'struct';
}
