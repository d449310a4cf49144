/** The names that SPIR-V's numbers stand for. Each table is unpacked when it is first needed. */
import { GRAMMAR } from './grammar-tables.ts';

export type Enumeration = keyof typeof GRAMMAR;

export interface Enumerant {
  readonly name: string;
  /** For an instruction whose length is fixed: the words after its first. */
  readonly operandCount: number | undefined;
}

const tables: Partial<Record<Enumeration, Map<number, Enumerant>>> = {};

function unpack(text: string): Map<number, Enumerant> {
  const table = new Map<number, Enumerant>();
  let number = 0;
  for (const word of text.trim().split(/\s/)) {
    const [name, count] = word.split('/');
    if (/^\d/.test(name)) number = Number(name);
    else table.set(number++, { name, operandCount: count ? Number(count) : undefined });
  }
  return table;
}

const tableOf = (enumeration: Enumeration) => (tables[enumeration] ??= unpack(GRAMMAR[enumeration]));

/** A number that the grammar lacks is named by its digits. */
export function enumerant(enumeration: Enumeration, number: number): Enumerant {
  return tableOf(enumeration).get(number) ?? { name: `#${number}`, operandCount: undefined };
}

const numbers = new Map<Enumeration, Map<string, number>>();

export function numberOf(enumeration: Enumeration, name: string): number {
  let table = numbers.get(enumeration);
  if (!table) numbers.set(enumeration, (table = invert(tableOf(enumeration))));
  const number = table.get(name);
  if (number === undefined) throw new Error(`SPIR-V has no ${enumeration} '${name}'`);
  return number;
}

function invert(table: ReadonlyMap<number, Enumerant>): Map<string, number> {
  // An object's keys are interned, so a look-up by a literal compares no characters.
  return new Map(Object.entries(Object.fromEntries([...table].map(([number, { name }]) => [name, number]))));
}
