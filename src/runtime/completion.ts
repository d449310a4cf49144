/** The end of some work, which costs a promise only if it comes after the call that started the work. */
export class Completion {
  #outcome: 'pending' | 'done' | 'failed' = 'pending';
  #failure: unknown;
  #settle: (() => void) | undefined;

  succeed(): void {
    this.#outcome = 'done';
    this.#settle?.();
  }

  fail(failure: unknown): void {
    this.#outcome = 'failed';
    this.#failure = failure;
    this.#settle?.();
  }

  /** Call once, when the work has been started. */
  result(): Promise<void> | undefined {
    if (this.#outcome === 'pending') return this.#later();
    this.#throwFailure();
    return undefined;
  }

  async #later(): Promise<void> {
    await new Promise<void>((resolve) => (this.#settle = resolve));
    this.#throwFailure();
  }

  #throwFailure(): void {
    if (this.#outcome === 'failed') throw this.#failure;
  }
}
