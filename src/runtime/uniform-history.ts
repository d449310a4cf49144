/** Which of a kernel's uniforms have stayed put, and how much work each combination of their values has had. */
import type { DispatchFacts, UniformSource } from '../analysis/dispatch-facts.ts';
import { uniformValue } from '../analysis/dispatch-facts.ts';
import type { InlinedUniforms } from '../analysis/uniforms.ts';

/** The work done, without a variant of their own, under one combination of values. */
export interface Account {
  readonly uniforms: InlinedUniforms;
  dispatches: number;
  milliseconds: number;
}

/** A few values are the layers of a network that share a pipeline. More are a counter. */
const MOST_VALUES = 4;
const MOST_ACCOUNTS = 64;

export class UniformHistory {
  #candidates: { readonly source: UniformSource; readonly values: number[] }[];
  #mostValues = MOST_VALUES;
  readonly #accounts = new Map<string, Account>();

  /** Best first. */
  constructor(sources: readonly UniformSource[]) {
    this.#candidates = sources.map((source) => ({ source, values: [] }));
  }

  /** Whether the uniforms that are still candidates have never changed. */
  get steady(): boolean {
    return this.#accounts.size === 1;
  }

  /** Notes the values of a dispatch and gives their account, unless no candidate is left. */
  observe(facts: DispatchFacts): Account | undefined {
    for (const { source, values } of this.#candidates) {
      const value = uniformValue(source, facts);
      if (!values.includes(value)) values.push(value);
    }
    this.#dropRestless();
    if (this.#candidates.length === 0) return undefined;
    const uniforms = this.#candidates.map(({ source }) => ({ source, value: uniformValue(source, facts) }));
    const key = uniforms.map(({ value }) => value).join();
    let account = this.#accounts.get(key);
    if (!account) {
      if (this.#accounts.size === MOST_ACCOUNTS) this.keepOnlyConstant();
      this.#accounts.set(key, (account = { uniforms, dispatches: 0, milliseconds: 0 }));
    }
    account.dispatches++;
    return account;
  }

  /** From the next dispatch on, a uniform that has ever changed is no candidate. */
  keepOnlyConstant(): void {
    this.#mostValues = 1;
  }

  #dropRestless(): void {
    if (this.#candidates.every(({ values }) => values.length <= this.#mostValues)) return;
    this.#candidates = this.#candidates.filter(({ values }) => values.length <= this.#mostValues);
    this.#accounts.clear();
  }
}
