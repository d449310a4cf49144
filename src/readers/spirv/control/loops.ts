/**
 * Finds the loops, and gives each a single header.
 *
 * A loop is a strongly connected component, and the loops inside it are the components of what is left without its
 * header. One that is entered at several vertices gets a dispatcher: a new header that every edge to an entry goes
 * through, with that entry's number. Nothing is copied, and whatever dominated a block still does.
 */
import { Parameter } from '../../../ir/nodes.ts';
import { u32 } from '../../../ir/types.ts';
import { constant } from '../../../ir/values.ts';
import type { Fail } from './graph.ts';
import { checkNesting, Vertex } from './graph.ts';

/** Gives the vertices, dispatchers included, in the order of their `index`. */
export function orderByLoops(vertices: readonly Vertex[], fail: Fail): Vertex[] {
  const order: Vertex[] = [];
  const append = (vertex: Vertex) => (vertex.index = order.push(vertex) - 1);
  const appendAll = (members: readonly Vertex[], depth: number) => {
    for (const component of componentsOf(members)) {
      const [first] = component;
      if (component.length === 1 && !first.edges.some(({ target }) => target === first)) {
        append(first);
        continue;
      }
      checkNesting(depth + 1, first, fail);
      const header = headerOf(component);
      const body = component.filter((vertex) => vertex !== header);
      append(header);
      appendAll(body, depth + 1);
      header.loopEnd = order.length;
    }
  };
  appendAll(vertices, 0);
  return order;
}

function headerOf(component: readonly Vertex[]): Vertex {
  const members = new Set(component);
  const entries = component.filter(({ incoming }) => incoming.some(({ source }) => !members.has(source)));
  return entries.length === 1 ? entries[0] : dispatcherFor(entries);
}

function dispatcherFor(entries: readonly Vertex[]): Vertex {
  const dispatcher = new Vertex(entries[0].block, true);
  const selector = new Parameter(u32, 'entry');
  dispatcher.phis = [selector];
  dispatcher.operand = selector;
  entries.forEach((entry, index) => {
    const number = constant(u32, index);
    for (const edge of entry.incoming) {
      edge.target = dispatcher;
      edge.assignments.set(selector, number);
      dispatcher.incoming.push(edge);
    }
    entry.incoming = [];
    dispatcher.connect(entry, index === entries.length - 1 ? [] : [number.bits]);
  });
  return dispatcher;
}

interface Visit {
  readonly vertex: Vertex;
  /** Its position on the stack of vertices that have no component yet. */
  readonly position: number;
  /** The least position that it is known to reach, or infinity once it has a component. */
  lowest: number;
  edgesLeft: number;
}

/** Tarjan's algorithm, on the edges between these vertices. An edge never goes to an earlier component. */
function componentsOf(members: readonly Vertex[]): Vertex[][] {
  const unvisited = new Set(members);
  const visits = new Map<Vertex, Visit>();
  const components: Vertex[][] = [];
  const stack: Visit[] = [];
  const path: Visit[] = [];
  const enter = (vertex: Vertex) => {
    const visit = { vertex, position: stack.length, lowest: stack.length, edgesLeft: vertex.edges.length };
    unvisited.delete(vertex);
    visits.set(vertex, visit);
    stack.push(visit);
    path.push(visit);
  };
  for (const root of unvisited) {
    enter(root);
    for (let visit = path.at(-1); visit; visit = path.at(-1)) {
      // Taking the last edge first leaves the components in the author's order.
      const target = visit.edgesLeft > 0 ? visit.vertex.edges[visit.edgesLeft - 1].target : undefined;
      if (target && unvisited.has(target)) enter(target);
      else if (target) {
        visit.lowest = Math.min(visit.lowest, visits.get(target)?.lowest ?? Infinity);
        visit.edgesLeft--;
      } else {
        path.pop();
        if (visit.lowest < visit.position) continue;
        const finished = stack.splice(visit.position);
        for (const each of finished) each.lowest = Infinity;
        components.push(finished.map(({ vertex }) => vertex));
      }
    }
  }
  return components.reverse();
}
