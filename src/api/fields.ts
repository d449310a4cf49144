/** Checks on the fields of an object that describes a binding. */
import { HeddleError } from '../base/diagnostics.ts';
import { describe } from '../compiler/wording.ts';
import { isCount } from './arguments.ts';

/** Each getter gives `undefined` for a field that is left out. */
export class Fields {
  readonly #owner: string;
  readonly #given: Readonly<Record<string, unknown>>;

  /** An object of any class will do, such as an `ImageData`. */
  constructor(owner: string, given: unknown, known: readonly string[]) {
    this.#owner = owner;
    if (typeof given !== 'object' || given === null || Array.isArray(given) || ArrayBuffer.isView(given))
      throw this.fault(`must be an object with fields among ${known.join(', ')}, not ${describe(given)}`);
    this.#given = given as Record<string, unknown>;
    const unknown = Object.keys(given).find((key) => !known.includes(key) && this.#given[key] !== undefined);
    if (unknown !== undefined) throw this.fault(`has no field '${unknown}'; it has ${known.join(', ')}`);
  }

  fault(problem: string): HeddleError {
    return new HeddleError('invalid-binding', `${this.#owner} ${problem}`);
  }

  needs(field: string, expected: string): HeddleError {
    return this.fault(`needs '${field}' to be ${expected}, not ${describe(this.#given[field])}`);
  }

  value(field: string): unknown {
    return this.#given[field];
  }

  choice<Choice>(field: string, choices: readonly Choice[]): Choice | undefined {
    const value = this.#given[field] as Choice | undefined;
    if (value === undefined || choices.includes(value)) return value;
    throw this.needs(field, `one of ${choices.join(', ')}`);
  }

  number(field: string, least: number): number | undefined {
    const value = this.#given[field];
    if (value === undefined || (typeof value === 'number' && Number.isFinite(value) && value >= least)) return value;
    throw this.needs(field, `a number of at least ${least}`);
  }

  count(field: string, most = Infinity): number | undefined {
    const value = this.#given[field];
    if (value === undefined || (isCount(value) && value >= 1 && value <= most)) return value;
    throw this.needs(field, most === 1 ? '1' : `a whole number from 1${most < Infinity ? ` to ${most}` : ' up'}`);
  }
}
