/** What the sanitiser finds in a device's work, and the assertions that fail in it, gathered for one submission at a time. */
import type { FindingsListener } from '../base/findings.ts';
import { FindingsError, FindingsLog } from '../base/findings-log.ts';
import type { AssertionListener } from '../runtime/request.ts';
import type { Failure } from './errors.ts';

/** A pipeline or a pass. Messages name it, since the sources of shader modules have no names of their own. */
interface Culprit {
  readonly name: string;
}

export class SubmissionFindings {
  readonly #logs = new Map<Culprit, FindingsLog>();
  #assertion: string | undefined;

  listenerFor(culprit: Culprit): FindingsListener {
    return (findings) => {
      const log = this.#logs.get(culprit) ?? new FindingsLog();
      this.#logs.set(culprit, log);
      log.add(findings);
    };
  }

  /** Only the first is kept, as later ones may follow from it. */
  assertionListenerFor({ name }: Culprit): AssertionListener {
    return ({ message }) => (this.#assertion ??= `an assertion failed in ${name}:\n${message}`);
  }

  /** All that was found since the last time, as one error, because a scope keeps only its first. */
  take(): Failure | undefined {
    const parts = Array.from(
      this.#logs,
      ([{ name }, { findings }]) => `the sanitiser found faults in ${name}:\n${new FindingsError(findings).message}`,
    );
    if (this.#assertion) parts.unshift(this.#assertion);
    this.#logs.clear();
    this.#assertion = undefined;
    return parts.length > 0 ? { filter: 'validation', message: `submit: ${parts.join('\n')}` } : undefined;
  }
}
