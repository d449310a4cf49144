/** What the loop analysis says of each loop in the source. */
import { uniformSourceOf } from '../analysis/dispatch-facts.ts';
import type { Induction } from '../analysis/induction.ts';
import type { Loop } from '../analysis/loops.ts';
import { LoopNest } from '../analysis/loops.ts';
import { factorsOf } from '../analysis/polynomials.ts';
import type { Range } from '../analysis/ranges.ts';
import { hull, point } from '../analysis/ranges.ts';
import type { Knowledge } from '../analysis/valuation.ts';
import { Valuation } from '../analysis/valuation.ts';
import type { Source, Span } from '../base/source.ts';
import type { Kernel } from '../ir/module.ts';
import type { Func, Region } from '../ir/nodes.ts';
import { isOp } from '../ir/nodes.ts';
import { functionsOf, loopsOf, someNode, walkOperations } from '../ir/walk.ts';
import type { SourceText } from './source-text.ts';
import { symbolOf } from './source-text.ts';

export interface InductionVariableReport {
  readonly name: string;
  readonly init: string;
  /** `+`, `-`, `*`, `/`, `<<` or `>>`. An integer that counts down adds a negative step. */
  readonly operation: string;
  readonly step: string;
}

export interface Place {
  /** 0 where the shader has no debug lines. */
  readonly line: number;
  /** Only where it is not the entry point's own file. */
  readonly file?: string;
}

export interface LoopReport extends Place {
  /** Those whose start and step are made of constants and uniforms. */
  readonly inductionVariables: InductionVariableReport[];
  /** Those whose start or step depends on more, such as an id or an outer loop's counter. */
  readonly varyingInductionVariables: InductionVariableReport[];
  /** `null` unless it is known, and the same for every invocation and every call. */
  readonly tripCount: number | null;
  /** `null` if no bound is known short of the counter's type. */
  readonly maxTripCount: number | null;
  readonly unrolled: boolean;
}

/** Nobody waits on a dispatch here, so a counter with no closed form is followed further. */
const PATIENCE = 100_000;
/** A bound this large says only that the counter has 32 bits. */
const MOST_TELLING_TRIPS = 2 ** 24;

export function placeOf(span: Span | undefined, main: Source | undefined): Place {
  if (!span) return { line: 0 };
  const { source, start } = span;
  return { line: source.position(start).line, ...(source !== main && { file: source.name }) };
}

/** The regions of one loop in the source, and of its copies after any pass, all have the same span. */
export class LoopExplainer {
  readonly #text: SourceText;
  readonly #nest: LoopNest;
  readonly #valuation: Valuation;
  readonly #sourceLoops: Region[] = [];
  /** Where the author multiplies or divides. Folding may have made a shift of it. */
  readonly #scalings = new Set<Span | undefined>();

  /** `kernel` is lowered from `entry`, with its variables promoted. */
  constructor(entry: Func, kernel: Kernel, text: SourceText, knowledge: Knowledge) {
    this.#text = text;
    this.#nest = new LoopNest(functionsOf(kernel));
    this.#valuation = new Valuation(this.#nest, { ...knowledge, patience: PATIENCE });
    const reached = new Set([entry]);
    for (const func of reached) {
      loopsOf(func.body, this.#sourceLoops);
      walkOperations(func.body, (operation) => {
        if (isOp(operation, 'call')) reached.add(operation.attribute);
        if (operation.op === 'mul' || operation.op === 'div') this.#scalings.add(operation.span);
      });
    }
  }

  /** `optimised` is the kernel as it will be vectorised, and `main` the entry point's file. */
  explain(optimised: Kernel, main: Source | undefined): LoopReport[] {
    const remaining = new Set(functionsOf(optimised).flatMap((func) => loopsOf(func.body).map((loop) => loop.span)));
    const copies = new Map(this.#sourceLoops.map(({ span }) => [span, [] as Loop[]]));
    for (const loop of this.#nest.loops) copies.get(loop.region.span)?.push(loop);
    const inOrder = this.#sourceLoops.toSorted((a, b) => (a.span?.start ?? 0) - (b.span?.start ?? 0));
    return inOrder.map((source) => {
      const loops = copies.get(source.span) ?? [];
      const trips = loops.length > 0 ? loops.map((loop) => this.#tripsOf(source, loop)).reduce(hull) : point(0);
      const inductions = [...(loops.at(0)?.inductions.values() ?? [])];
      const reports = (uniform: boolean) =>
        inductions.filter((each) => this.#isUniform(each) === uniform).map((each) => this.#describe(each));
      const tripCount = trips.least === trips.greatest && trips.least < Infinity ? trips.least : null;
      return {
        ...placeOf(source.span, main),
        inductionVariables: reports(true),
        varyingInductionVariables: reports(false),
        tripCount,
        maxTripCount: tripCount ?? (trips.greatest < MOST_TELLING_TRIPS ? trips.greatest : null),
        unrolled: loops.length > 0 && !remaining.has(source.span) && trips.greatest < Infinity,
      };
    });
  }

  /** The iteration that leaves counts as a trip if it does something first, as one that ends in `break if` does. */
  #tripsOf(source: Region, loop: Loop): Range {
    if (!loop.repeats) {
      const isSkipped = loop.block.nodes.length === 0 && source.bodies[0].end.form === 'continue';
      return isSkipped ? point(0) : { least: 0, greatest: 1 };
    }
    const { least, greatest, limit } = this.#valuation.trips(loop);
    const extra = limit && actsBefore(source, limit.region?.span) ? 1 : 0;
    return { least: least + extra, greatest: greatest + extra };
  }

  #isUniform(induction: Induction): boolean {
    const step = induction.op === 'stride' ? factorsOf(induction.stride) : [induction.step];
    const origins = this.#nest.originsOf([induction.start, ...step]);
    return origins?.loops.size === 0 && origins.leaves.every((leaf) => uniformSourceOf(leaf));
  }

  #describe(induction: Induction): InductionVariableReport {
    const named = { name: induction.parameter.name ?? '', init: this.#text.of(induction.start) };
    if (induction.op === 'stride') return { ...named, operation: '+', step: this.#text.ofPolynomial(induction.stride) };
    const { op, step, span } = induction;
    if ((op === 'shl' || op === 'shr') && step.kind === 'constant' && this.#scalings.has(span))
      return { ...named, operation: op === 'shl' ? '*' : '/', step: `${2 ** step.value}` };
    return { ...named, operation: symbolOf(op), step: this.#text.of(step) };
  }
}

/** Does a statement with an effect come before the branch, in a loop of the source? */
function actsBefore(loop: Region, branch: Span | undefined): boolean {
  let acts = false;
  someNode(loop.bodies[0], (node) => {
    acts = node.kind === 'operation' && node.type.kind === 'void';
    return acts || (node.kind === 'region' && node.span === branch);
  });
  return acts;
}
