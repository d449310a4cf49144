/** A function's statements, as a tree that a dialect turns into lines. */
import type { Expression } from './expression.ts';

export type Statement = Simple | Lines | Jump | If | Switch | Loop;

/** One that may stand in the head of a `for`. Its text has no semicolon. */
export interface Simple {
  readonly kind: 'simple';
  readonly text: string;
  /** The name of the variable that it declares. */
  readonly declares?: string;
  /** The place that it assigns to. */
  readonly assigns?: string;
  /** The depth of the innermost scope whose names it uses. */
  readonly reach: number;
}

export interface Lines {
  readonly kind: 'lines';
  readonly lines: readonly string[];
}

export interface Jump {
  readonly kind: 'break' | 'continue';
}

export interface If {
  readonly kind: 'if';
  readonly condition: Expression;
  /** As a simple statement's, for the condition. */
  readonly reach: number;
  readonly then: readonly Statement[];
  readonly otherwise: readonly Statement[];
}

interface Case {
  readonly labels: readonly string[];
  readonly isDefault: boolean;
  readonly body: readonly Statement[];
  /** Control can reach the end of the body. */
  readonly isOpen: boolean;
}

export interface Switch {
  readonly kind: 'switch';
  readonly selector: Expression;
  readonly cases: readonly Case[];
}

/** Runs `head`, `body` and `continuing` for ever. A `continue` stands only in `body`, and goes to `continuing`. */
export interface Loop {
  readonly kind: 'loop';
  /** Declarations here are visible in `continuing`. */
  readonly head: readonly Statement[];
  readonly body: readonly Statement[];
  readonly continuing: readonly Statement[];
  /** The depth of the loop's own scope. */
  readonly depth: number;
  /** The declaration of a variable that only the loop uses. */
  readonly start?: Simple | undefined;
}

export function indent(lines: readonly string[]): string[] {
  return lines.map((line) => line && `  ${line}`);
}

/** `opening {`, the lines, and `}` with what follows it. */
export function braced(opening: string, lines: readonly string[], closing = ''): string[] {
  return lines.length === 0 ? [`${opening} {}${closing}`] : [`${opening} {`, ...indent(lines), `}${closing}`];
}
