/** The author's names, made legal and unique. No name hides another, so code may move between scopes. */
import type { StructType } from '../../ir/types.ts';

const LONGEST_NAME = 100;

/** Every target takes ASCII words with no underscore at the start or beside another. SPIR-V's names are any text. */
function legalise(hint: string): string {
  const unmangled = hint.replace(/(?<=.)\(.*/s, '').slice(0, LONGEST_NAME);
  const word = unmangled
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]|[>\]]+$/g, '')
    .replace(/[^A-Za-z0-9]+/g, '_')
    .replace(/^_/, '');
  return /^[A-Za-z]/.test(word) ? word : `v${word}`;
}

export interface NameRules {
  readonly isReserved: (name: string) => boolean;
  /** For members, which may share a builtin's name in some languages. */
  readonly isKeyword?: (name: string) => boolean;
  /** For a language that takes more than plain ASCII words. */
  readonly isIdentifier?: (hint: string) => boolean;
}

export class Names {
  readonly #rules: NameRules;
  readonly #taken = new Set<string>();
  /** The next number to try after each stem, so that many equal hints take linear time. */
  readonly #suffixes = new Map<string, number>();
  readonly #globals = new Set<string>();
  /** The first number after each stem that no global has, so that each function need not pass them all again. */
  readonly #pastGlobals = new Map<string, number>();
  readonly #given = new Map<object, string>();
  readonly #members = new Map<StructType, string[]>();
  /** The current function's names whose scopes have ended. */
  readonly #ended = new Set<string>();
  readonly #scopes: string[][] = [];

  constructor(rules: NameRules) {
    this.#rules = rules;
  }

  /** The name of anything at the module's scope. The first to ask for a name gets it. */
  of(thing: object & { readonly name?: string | undefined }, hint = thing.name ?? 'value'): string {
    let name = this.#given.get(thing);
    if (name === undefined) this.#given.set(thing, (name = this.global(hint)));
    return name;
  }

  /** A new name at the module's scope. */
  global(hint: string): string {
    const name = this.#claim(hint);
    this.#globals.add(name);
    return name;
  }

  /** A new name, which is free again when the current scope ends. */
  local(hint: string): string {
    const name = this.#claim(hint);
    this.#scopes.at(-1)?.push(name);
    return name;
  }

  /** Frees the latest name of the current scope early. */
  release(name: string): void {
    if (this.#scopes.at(-1)?.at(-1) !== name) return;
    this.#scopes.at(-1)?.pop();
    this.#end(name);
  }

  /** A local name that no scope has had, for code that is added once the scopes have ended. */
  unique(hint: string): string {
    let name = this.local(hint);
    while (this.#ended.has(name)) name = this.local(hint);
    return name;
  }

  /** How many scopes are open. */
  get depth(): number {
    return this.#scopes.length;
  }

  scoped<Result>(fill: () => Result): Result {
    this.#scopes.push([]);
    const result = fill();
    for (const name of this.#scopes.pop() ?? []) this.#end(name);
    if (this.#scopes.length === 0) {
      this.#suffixes.clear();
      this.#ended.clear();
    }
    return result;
  }

  member(struct: StructType, index: number): string {
    let names = this.#members.get(struct);
    if (!names) this.#members.set(struct, (names = this.apart(struct.members.map(({ name }) => name))));
    return names[index];
  }

  /** Names in a space of their own, such as the members of a struct. */
  apart(hints: readonly string[]): string[] {
    const space = new Names({ ...this.#rules, isReserved: this.#rules.isKeyword ?? this.#rules.isReserved });
    return hints.map((hint) => space.global(hint));
  }

  #claim(hint: string): string {
    let name = this.#rules.isIdentifier?.(hint) ? hint : legalise(hint);
    if (!this.#isFree(name)) name = this.#numbered(name.replace(/_$/, ''));
    this.#taken.add(name);
    return name;
  }

  #end(name: string): void {
    this.#taken.delete(name);
    this.#ended.add(name);
  }

  #isFree(name: string): boolean {
    return !this.#taken.has(name) && !this.#rules.isReserved(name);
  }

  #numbered(stem: string): string {
    // A target may reserve all that starts in some way, as GLSL does `gl_`, and then no number helps.
    if (this.#rules.isReserved(`${stem}_1`) && this.#rules.isReserved(`${stem}_1000`))
      return this.#numbered(`my_${stem}`);
    let number = this.#suffixes.get(stem) ?? this.#numberPastGlobals(stem);
    while (!this.#isFree(`${stem}_${number}`)) number++;
    this.#suffixes.set(stem, number + 1);
    return `${stem}_${number}`;
  }

  #numberPastGlobals(stem: string): number {
    let number = this.#pastGlobals.get(stem) ?? 1;
    while (this.#globals.has(`${stem}_${number}`)) number++;
    this.#pastGlobals.set(stem, number);
    return number;
  }
}
