/** A part of a graph's JSON, for messages, and the checks on the shape of what is found there. */
import type { ErrorCode } from '../../base/diagnostics.ts';
import { HeddleError } from '../../base/diagnostics.ts';

export type Fields = Readonly<Record<string, unknown>>;

const NOTES = ['description', 'editor'];
const MOST_LISTED = 12;

export function isRecord(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !ArrayBuffer.isView(value);
}

export function quoted(names: Iterable<string>): string {
  const all = [...names];
  const listed = all.slice(0, MOST_LISTED).map((name) => `'${name}'`);
  return all.length > MOST_LISTED ? `${listed.join(', ')} and ${all.length - MOST_LISTED} more` : listed.join(', ');
}

function describe(value: unknown): string {
  if (Array.isArray(value)) return `an array of ${value.length}`;
  if (typeof value === 'string') return `'${value}'`;
  if (typeof value === 'number' || typeof value === 'boolean' || value === null) return `${value}`;
  return value === undefined ? 'nothing' : `${typeof value === 'object' ? 'an' : 'a'} ${typeof value}`;
}

export class Place {
  readonly label: string;

  constructor(label: string) {
    this.label = label;
  }

  /** The part of this kind and name, such as the node `'sum'`. */
  at(kind: string, name: string): Place {
    return new Place(`${this.label}, ${kind} '${name}'`);
  }

  fail(problem: string, code: ErrorCode = 'invalid-shader'): never {
    throw new HeddleError(code, `${this.label}: ${problem}`);
  }

  expected(wanted: string, found: unknown): never {
    this.fail(`expected ${wanted}, found ${describe(found)}`);
  }

  unknown(kind: string, name: string, known: Iterable<string>, owner = 'it'): never {
    this.fail(`there is no ${kind} '${name}'; ${owner} has ${quoted(known) || 'none'}`);
  }

  /** An object with no fields but these. */
  exactly(value: unknown, known: readonly string[]): Fields {
    if (!isRecord(value)) this.expected('an object', value);
    const stranger = Object.keys(value).find((key) => !known.includes(key));
    if (stranger !== undefined) this.fail(`unknown field '${stranger}'; the fields are ${quoted(known)}`);
    return value;
  }

  /** An object with no fields but these and the notes. */
  annotated(value: unknown, known: readonly string[]): Fields {
    const fields = this.exactly(value, [...known, ...NOTES]);
    if (fields.description !== undefined) this.text(fields, 'description');
    return fields;
  }

  text(fields: Fields, field: string): string {
    const value = fields[field];
    return typeof value === 'string' ? value : this.at('field', field).expected('a string', value);
  }

  /** An optional field that holds things by name. A map, so that no name is mistaken for a property of all objects. */
  named(fields: Fields, field: string): Map<string, unknown> {
    const value = fields[field];
    if (value === undefined) return new Map();
    return isRecord(value) ? new Map(Object.entries(value)) : this.at('field', field).expected('an object', value);
  }

  choice<Choice extends string>(value: unknown, choices: readonly Choice[]): Choice {
    return choices.find((choice) => choice === value) ?? this.expected(`one of ${quoted(choices)}`, value);
  }
}
