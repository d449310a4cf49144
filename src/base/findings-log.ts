/** How the doors gather the sanitiser's findings, and show them. */
import type { Diagnostic, Severity } from './diagnostics.ts';
import { HeddleError } from './diagnostics.ts';
import type { Finding, FindingSide, FindingsListener } from './findings.ts';
import { foldFindings } from './findings.ts';

/** The sanitiser found something in work that ran to its end, and whose results have been written. */
export class FindingsError extends HeddleError {
  readonly findings: readonly Finding[];

  constructor(findings: readonly Finding[]) {
    super('findings', findings.flatMap(diagnosticsOf));
    this.findings = findings;
  }
}

/** The findings of any number of dispatches. */
export class FindingsLog {
  #findings: readonly Finding[] = [];

  readonly add: FindingsListener = (findings) => {
    this.#findings = foldFindings([...this.#findings, ...findings]);
  };

  get findings(): readonly Finding[] {
    return this.#findings;
  }

  /** If there are any, the listener is told of them. With no listener they are thrown. */
  deliver(listener: FindingsListener = throwFindings): void {
    if (this.#findings.length > 0) listener(this.#findings);
  }
}

export function throwFindings(findings: readonly Finding[] = []): void {
  if (findings.length > 0) throw new FindingsError(findings);
}

function diagnosticsOf(finding: Finding): Diagnostic[] {
  const { kind, message, count, other } = finding;
  const first = diagnosticAt(finding, 'error', `${kind}: ${message}${count > 1 ? ` (${count} times)` : ''}`);
  if (!other) return [first];
  const addsNothing = other.file === finding.file && other.offset === finding.offset && other.element === undefined;
  return addsNothing ? [first] : [first, diagnosticAt(other, 'info', 'the other access is here')];
}

function diagnosticAt(side: FindingSide, severity: Severity, text: string): Diagnostic {
  const { file, line, column, offset = 0, length = 0, sourceLine, element } = side;
  const message = element === undefined ? text : `element ${element}: ${text}`;
  const position = { severity, line, column, offset, length };
  if (file === undefined) return { ...position, message };
  if (sourceLine === undefined) return { ...position, file, message: `${file}: ${message}` };
  return { ...position, file, message, sourceLine };
}
