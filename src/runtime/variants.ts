/**
 * Which code runs a dispatch. Quick code runs until optimised code has earned its compile time, and that until a
 * variant for the values of the uniforms has. Earning means that the time spent without it, together with what the
 * dispatch at hand is expected to take, would have paid for compiling it. So at worst about half the time is wasted.
 */
import type { DispatchFacts, UniformSource } from '../analysis/dispatch-facts.ts';
import { uniformValue } from '../analysis/dispatch-facts.ts';
import type { InlinedUniforms } from '../analysis/uniforms.ts';
import type { VariantOptions } from '../compiler/kernel-compiler.ts';
import { now } from '../host/clock.ts';
import type { Settings } from './settings.ts';
import type { Account } from './uniform-history.ts';
import { UniformHistory } from './uniform-history.ts';

export interface VariantMaker<Variant> {
  /** A guess at the milliseconds that optimised code takes to compile. */
  readonly compileMilliseconds: number;
  /** It is a stage of drawing: dispatched very often, and for very little each time. */
  readonly isDrawn?: boolean;
  compile(options: VariantOptions): Variant;
  /** Gives the variant only if that costs next to nothing. */
  recall(options: VariantOptions): Variant | undefined;
  /** Best first. */
  rankUniforms(): UniformSource[];
}

export interface Choice<Variant> {
  readonly variant: Variant;
  /** Tells how long the dispatch took. */
  readonly record: (milliseconds: number) => void;
}

/** With the quick and the general code, that makes eight. */
const MOST_SPECIALIZED = 6;
/** The rest are kept for the uniforms that never change. */
const MOST_SPECIALIZED_ON_CHANGING = 4;
/** Values may never come again, so the dispatch at hand counts for only this much towards their variant. */
const TRUST_IN_VALUES = 0.25;
/** Draws are watched only once they have taken this much of the price of optimised code. */
const SHARE_BEFORE_WATCHING_DRAWS = 0.5;
const FULL_TO_QUICK_COMPILE_TIME = 3;
const LEAST_COMPILE_MILLISECONDS = 2;

const ignore = (): void => undefined;

/** The variants of a kernel for bindings that are aliased, or for those that are not. */
export class Variants<Variant> {
  readonly #maker: VariantMaker<Variant>;
  readonly #aliased: boolean;
  readonly #effort: Settings['effort'];
  readonly #specialize: boolean;
  #quick: Variant | undefined;
  #full: Variant | undefined;
  readonly #specialized: { readonly uniforms: InlinedUniforms; readonly choice: Choice<Variant> }[] = [];
  #history: UniformHistory | undefined;
  #price: number;
  #quickMilliseconds = 0;

  constructor(maker: VariantMaker<Variant>, settings: Pick<Settings, 'effort' | 'specialize'>, aliased: boolean) {
    this.#maker = maker;
    this.#aliased = aliased;
    this.#effort = settings.effort;
    // A uniform that overlaps a writable binding may change while the kernel runs.
    this.#specialize = settings.specialize && !aliased && settings.effort !== 'quick';
    this.#price = maker.compileMilliseconds;
  }

  /** `expected` is a guess at the milliseconds that the dispatch takes. */
  choose(facts: DispatchFacts, expected: number): Choice<Variant> {
    for (const { uniforms, choice } of this.#specialized)
      if (uniforms.every(({ source, value }) => uniformValue(source, facts) === value)) return choice;
    const account = this.#observe(facts, expected);
    const wantsFull = !this.#full && this.#hasEarnedFull(expected);
    if (account && this.#hasEarnedVariant(account, expected, wantsFull)) return this.#specializeOn(account.uniforms);
    if (wantsFull) this.#full = this.#compile({ effort: 'full', aliased: this.#aliased });
    const variant = this.#general();
    const record = (milliseconds: number): void => {
      if (account) account.milliseconds += milliseconds;
      this.#quickMilliseconds += milliseconds;
    };
    return { variant, record };
  }

  #general(): Variant {
    const aliased = this.#aliased;
    if (!this.#quick && this.#effort === 'auto') this.#full ??= this.#maker.recall({ effort: 'full', aliased });
    return this.#full ?? (this.#quick ??= this.#compile({ effort: 'quick', aliased }));
  }

  #observe(facts: DispatchFacts, expected: number): Account | undefined {
    if (!this.#specialize || this.#specialized.length === MOST_SPECIALIZED) return undefined;
    // Most kernels that run once are small, and their cold start should not pay for the ranking.
    const isEarly = this.#maker.isDrawn
      ? this.#quickMilliseconds < this.#price * SHARE_BEFORE_WATCHING_DRAWS
      : !this.#quick && !this.#full;
    const isSmall = this.#effort !== 'specialized' && expected * TRUST_IN_VALUES < this.#price;
    if (!this.#history && isEarly && isSmall) return undefined;
    this.#history ??= new UniformHistory(this.#maker.rankUniforms());
    return this.#history.observe(facts);
  }

  #hasEarnedFull(expected: number): boolean {
    return this.#effort === 'auto' ? this.#quickMilliseconds + expected >= this.#price : this.#effort !== 'quick';
  }

  #hasEarnedVariant(account: Account, expected: number, wantsFull: boolean): boolean {
    if (this.#effort === 'specialized') return true;
    // If something has to be compiled and the values have held so far, general code would only be a detour.
    if (wantsFull && account.dispatches > 1 && this.#history?.steady) return true;
    return account.milliseconds + expected * TRUST_IN_VALUES >= this.#price;
  }

  #specializeOn(uniforms: InlinedUniforms): Choice<Variant> {
    const choice = { variant: this.#compile({ effort: 'full', aliased: false, uniforms }), record: ignore };
    this.#specialized.push({ uniforms, choice });
    if (this.#specialized.length === MOST_SPECIALIZED_ON_CHANGING) this.#history?.keepOnlyConstant();
    return choice;
  }

  #compile(options: VariantOptions): Variant {
    const start = now();
    const variant = this.#maker.compile(options);
    const factor = options.effort === 'quick' ? FULL_TO_QUICK_COMPILE_TIME : 1;
    this.#price = Math.max(LEAST_COMPILE_MILLISECONDS, (now() - start) * factor);
    return variant;
  }
}
