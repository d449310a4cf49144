/** The kinds of setting: what is fixed in a node when the graph is read. Each has its check and its schema together. */
import type { Callable, Library, List } from './interface.ts';
import type { Place } from './place.ts';
import { ARRAY_LENGTHS, isFloat32 } from './sockets.ts';

export type Schema = Readonly<Record<string, unknown>>;

export interface Setting<Value = unknown> {
  readonly schema: Schema;
  /** Without one, the setting must be given. */
  readonly default?: Value;
  read(json: unknown, place: Place, library: Library): Value;
}

export type OptionalSetting<Value> = Setting<Value> & { readonly default: Value };

/** The first choice is the default. */
export function choice<const Choice extends string>(...choices: Choice[]): OptionalSetting<Choice> {
  return { schema: { enum: choices }, default: choices[0], read: (json, place) => place.choice(json, choices) };
}

/** The minimum is the default. */
export function wholeNumber(minimum: number, maximum: number): OptionalSetting<number> {
  return {
    schema: { type: 'integer', minimum, maximum },
    default: minimum,
    read: (json, place) =>
      typeof json === 'number' && Number.isInteger(json) && json >= minimum && json <= maximum
        ? json
        : place.expected(`a whole number from ${minimum} to ${maximum}`, json),
  };
}

function reference<Value>(kind: string, among: (library: Library) => ReadonlyMap<string, Value>): Setting<Value> {
  return {
    schema: { type: 'string' },
    read(json, place, library) {
      if (typeof json !== 'string') return place.expected(`the name of a ${kind}`, json);
      return among(library).get(json) ?? place.fail(`the graph has no ${kind} '${json}'`);
    },
  };
}

export const list = (): Setting<List> => reference('list', (library) => library.lists);

export const definition = (): Setting<Callable> => reference('definition', (library) => library.definitions);

export interface Stop {
  readonly position: number;
  readonly color: readonly [number, number, number, number];
}

export function numbersSchema(length: number): Schema {
  return { type: 'array', items: { type: 'number' }, minItems: length, maxItems: length };
}

function readStop(json: unknown, place: Place): Stop {
  const { position, color } = place.exactly(json, ['position', 'color']);
  if (!isFloat32(position)) return place.expected('a finite number as the position', position);
  if (!Array.isArray(color) || color.length !== ARRAY_LENGTHS.color || !Array.from(color).every(isFloat32))
    return place.expected('four finite numbers as the color', color);
  return { position, color: color as unknown as Stop['color'] };
}

/** In any order; those at one position keep theirs. */
export function stops(): Setting<readonly Stop[]> {
  const properties = { position: { type: 'number' }, color: numbersSchema(ARRAY_LENGTHS.color) };
  const items = { type: 'object', properties, required: Object.keys(properties), additionalProperties: false };
  return {
    schema: { type: 'array', items, minItems: 1 },
    read(json, place) {
      if (!Array.isArray(json) || json.length === 0) return place.expected('an array of at least one stop', json);
      const all = Array.from(json, (stop, index) => readStop(stop, place.at('stop', `${index}`)));
      return all.sort((a, b) => a.position - b.position);
    },
  };
}
