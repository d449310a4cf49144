/** What the sanitiser reports. */
import { diagnostic } from './diagnostics.ts';
import type { Span } from './source.ts';

export type FindingKind = 'out-of-bounds' | 'race' | 'divergent-barrier' | 'not-finite';

/** `atomic` is any atomic operation, a load or a store too. */
export type AccessKind = 'read' | 'write' | 'atomic';

/** As in a `Diagnostic`. */
export interface FindingPlace {
  /** The source's name. In a graph, that names the node. */
  readonly file?: string;
  /** From 1. Both are 0 in a shader that records no lines. */
  readonly line: number;
  readonly column: number;
  readonly offset?: number;
  readonly length?: number;
  readonly sourceLine?: string;
}

/** A place in the shader, and an invocation that was there. */
export interface FindingSide extends FindingPlace {
  /** The global invocation id. */
  readonly invocation: readonly [number, number, number];
  readonly access?: AccessKind;
  /** Under `map`, the element that the invocation computed. */
  readonly element?: number;
}

/** The first occurrence of a fault, which stands for all that have its kind, variable and lines. */
export interface Finding extends FindingSide {
  readonly kind: FindingKind;
  /** The variable's name in the source, the barrier's, or for `not-finite` the operation's. */
  readonly variable: string;
  /** One sentence, which leaves out the finding's own line. */
  readonly message: string;
  /** The index that is out of range, or of the element that is raced for. A texel has one for each coordinate. */
  readonly index?: number | readonly number[];
  /** How often it happened. */
  readonly count: number;
  /** The earlier access of a race. */
  readonly other?: FindingSide;
}

/** Told once, when a dispatch that found something has ended, in the order of first occurrence. */
export type FindingsListener = (findings: readonly Finding[]) => void;

export function placeOf(span: Span | undefined): FindingPlace {
  if (!span) return { line: 0, column: 0 };
  const file = span.source.name;
  if (span.source.text === '') return { file, line: 0, column: 0 };
  const { line, column, offset, length, sourceLine = '' } = diagnostic('error', '', span);
  return { file, line, column, offset, length, sourceLine };
}

/** Keeps the first of each fault, and adds up the counts. */
export function foldFindings(findings: Iterable<Finding>): Finding[] {
  const folded = new Map<string, Finding>();
  for (const finding of findings) {
    const { kind, variable, other = finding, count } = finding;
    // The shaders of one render pass may all have the same name.
    const places = [finding, other].map(({ file, line, sourceLine }) => [file, line, sourceLine].join());
    const key = [kind, variable, ...places.sort()].join();
    const first = folded.get(key);
    folded.set(key, first ? { ...first, count: first.count + count } : finding);
  }
  return [...folded.values()];
}
